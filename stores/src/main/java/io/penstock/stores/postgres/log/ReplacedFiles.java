package io.penstock.stores.postgres.log;

import io.penstock.spi.log.LogTable;
import io.penstock.spi.log.Omissions;
import io.penstock.stores.postgres.log.TableVersion.Heap;
import io.penstock.stores.sql.SqlConnection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/**
 * Works out what became of the rows in those files of a table that have gone or been replaced. The
 * log has nothing of a partition that is dropped, detached, truncated or unlogged. In doubt, rows
 * are taken to have changed.
 */
final class ReplacedFiles {
  /**
   * A query for a row of a partition that was written before the horizon. VACUUM FULL, CLUSTER and
   * SET TABLESPACE keep a row's transaction id, which no TRUNCATE or SET UNLOGGED does. A frozen
   * row can be so old that its age has wrapped around to below zero.
   *
   * <p>The user may have grants only on the parent. There is then no query for a hash partition,
   * since it would scan the others too. Nor is there one if the horizon has wrapped around.
   */
  private static final String SURVIVOR =
      """
      SELECT pg_catalog.format(
        'SELECT FROM (SELECT xmin FROM %s WHERE %s LIMIT 1000) first WHERE pg_catalog.age(xmin) NOT BETWEEN 0 AND pg_catalog.age(%L::xid)',
        CASE WHEN is_granted THEN 'ONLY ' || part::regclass::text ELSE whole::regclass::text END,
        CASE WHEN is_granted THEN 'true' ELSE coalesce(bounds, 'true') END, horizon % 4294967296)
      FROM (VALUES (?::oid, ?::oid, ?::int8)) AS given(whole, part, horizon),
        pg_catalog.pg_get_partition_constraintdef(part) AS bounds,
        LATERAL (SELECT pg_catalog.has_table_privilege(oid, 'SELECT')
                          AND pg_catalog.has_schema_privilege(relnamespace, 'USAGE')
                 FROM pg_catalog.pg_class WHERE oid = part) AS access(is_granted)
      WHERE (is_granted OR coalesce(bounds, '') !~ 'satisfies_hash_partition')
        AND pg_catalog.pg_snapshot_xmax(pg_catalog.pg_current_snapshot())::text::int8 - horizon < 2000000000
      """;

  /** Asking for the size would wait for such a lock, which a reload can hold for hours. */
  private static final String CONTENT =
      """
      SELECT CASE
        WHEN EXISTS (SELECT FROM pg_catalog.pg_locks JOIN pg_catalog.pg_database d ON d.oid = database
                     WHERE datname = pg_catalog.current_database() AND relation = part
                       AND mode = 'AccessExclusiveLock') THEN 'LOCKED'
        WHEN pg_catalog.pg_relation_size(part) > 0 THEN 'FILLED' ELSE 'EMPTY' END
      FROM (VALUES (?::oid)) AS given(part)
      """;

  private enum Content {
    EMPTY,
    FILLED,
    LOCKED
  }

  private final SqlConnection catalog;
  private final LogTable table;
  private final Map<Long, Heap> heaps;
  private final long horizon;
  private final Runnable keepAlive;

  ReplacedFiles(Server server, LogTable table, long horizon, Runnable keepAlive) {
    catalog = server.catalog();
    this.table = table;
    heaps = TableVersion.parse(table.version()).heaps();
    this.horizon = horizon;
    this.keepAlive = keepAlive;
  }

  Omissions since(TableVersion earlier, List<Long> removedEarlier) {
    Set<Long> removed = new TreeSet<>(removedEarlier);
    earlier.heaps().keySet().stream().filter(id -> !heaps.containsKey(id)).forEach(removed::add);
    for (Map.Entry<Long, Heap> entry : heaps.entrySet()) {
      long id = entry.getKey();
      Heap now = entry.getValue();
      Heap then = earlier.heaps().getOrDefault(id, now.atFirst(id));
      boolean wasDetached = !now.attachment().equals(then.attachment());
      if (!wasDetached && (now.file() == then.file() || hasKeptItsRows(id))) {
        continue;
      }
      boolean isPartition = id != table.id();
      // An empty partition is as good as truncated, unless it is known to have lost its TOAST
      // table.
      boolean hasLostToast = then.toast() != 0 && now.toast() != then.toast();
      boolean isTruncated = isPartition && !hasLostToast && content(id) == Content.EMPTY;
      if (!isTruncated && now.mayHaveBeenUnloggedSince(then)) {
        return new Omissions(true, false, List.of());
      }
      if (isPartition) {
        removed.add(id);
      }
    }
    return judge(removed, earlier);
  }

  private Omissions judge(Set<Long> removed, TableVersion earlier) {
    List<Long> emptied = removed.stream().filter(heaps::containsKey).toList();
    // So it is after a TRUNCATE of the whole table, which leaves little to be read again.
    boolean areAllEmptied = !emptied.isEmpty() && removed.containsAll(earlier.heaps().keySet());
    return new Omissions(
        false,
        areAllEmptied || emptied.stream().anyMatch(id -> content(id) == Content.FILLED),
        Stream.concat(
                emptied.stream(), removed.stream().filter(id -> !heaps.containsKey(id)).limit(1))
            .toList());
  }

  private boolean hasKeptItsRows(long id) {
    return content(id) == Content.FILLED
        && catalog.query(SURVIVOR, row -> row.getString(1), table.id(), id, horizon).stream()
            .anyMatch(query -> catalog.call(jdbc -> catalog.findsAny(query)));
  }

  private Content content(long id) {
    keepAlive.run();
    return catalog.query(CONTENT, row -> Content.valueOf(row.getString(1)), id).get(0);
  }
}
