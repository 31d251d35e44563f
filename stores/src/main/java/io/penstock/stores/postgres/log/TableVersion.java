package io.penstock.stores.postgres.log;

import io.penstock.spi.log.LogTable;
import io.penstock.stores.sql.SqlConnection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.postgresql.core.Oid;

/**
 * What the catalog shows of the statements that give a table values without logging them: adding a
 * column with a default, rewriting a column, and attaching a partition that has rows.
 *
 * @param file the table's file, or that of its oldest partition. A rewrite or a truncate replaces
 *     it.
 * @param columns it changes with the definition of any column
 * @param lastFilled the number of the last column that was added with a constant default
 * @param attachments the transactions that created or attached its partitions
 * @param key the columns of its primary key, in the order of their numbers
 * @param heaps by oid, the storage of its partitions, or else of the table. A table that the
 *     publication names is left out, because the server refuses to make it unlogged.
 */
record TableVersion(
    long file,
    long columns,
    int lastFilled,
    Set<String> attachments,
    List<KeyColumn> key,
    Map<Long, Heap> heaps) {
  /**
   * Where a table keeps its rows.
   *
   * @param toast the oid of its TOAST table, or 0 if it needs none
   * @param attachment the transactions that made it a partition, or empty if it is the table itself
   * @param isAsAttached whether its definition and its file are unchanged since it was attached
   */
  record Heap(long file, long toast, String attachment, boolean isAsAttached) {
    /** A partition as it joined the table. A new one's file is named after its oid. */
    Heap atFirst(long oid) {
      return isAsAttached ? this : new Heap(oid, 0, attachment, true);
    }

    /**
     * The catalog keeps no record of SET UNLOGGED and back, except that it replaces both the file
     * and the TOAST table. TRUNCATE and VACUUM FULL keep the latter, so only in a table that has
     * none are they mistaken for it.
     */
    boolean mayHaveBeenUnloggedSince(Heap earlier) {
      return file != earlier.file && (toast == 0 || toast != earlier.toast);
    }
  }

  /**
   * A column of the primary key.
   *
   * @param altered the transaction that last changed its definition
   */
  record KeyColumn(int number, int type, long altered) {
    private static final List<Integer> INTEGERS = List.of(Oid.INT2, Oid.INT4, Oid.INT8);

    static KeyColumn parse(String text) {
      String[] parts = text.split(":", -1);
      return new KeyColumn(
          Integer.parseInt(parts[0]), Integer.parseUnsignedInt(parts[1]), Long.parseLong(parts[2]));
    }

    /** An integer that has only been widened is taken to have kept its values. */
    boolean keepsValuesOf(KeyColumn earlier) {
      return equals(earlier)
          || (number == earlier.number
              && INTEGERS.contains(earlier.type)
              && INTEGERS.indexOf(type) > INTEGERS.indexOf(earlier.type));
    }
  }

  /**
   * That of table c, whose partitions are summed up in parts, and whose entry in a publication is
   * r.
   */
  static final String SQL =
      """
      pg_catalog.concat_ws('/',
        (SELECT relfilenode FROM pg_catalog.pg_class WHERE oid = coalesce(parts.oldest, c.oid)),
        (SELECT coalesce(sum(xmin::text::int8), 0) FROM pg_catalog.pg_attribute WHERE attrelid = c.oid AND attnum > 0),
        (SELECT coalesce(max(attnum), 0) FROM pg_catalog.pg_attribute
         WHERE attrelid = coalesce(parts.oldest, c.oid) AND atthasmissing),
        coalesce(parts.attachments, ''),
        (SELECT coalesce(string_agg(attnum || ':' || atttypid || ':' || a.xmin::text, ',' ORDER BY attnum), '')
         FROM pg_catalog.pg_attribute a JOIN pg_catalog.pg_constraint ON conrelid = attrelid
         WHERE attrelid = c.oid AND contype = 'p' AND attnum = ANY (conkey)),
        CASE WHEN r.oid IS NULL AND c.relkind = 'r' THEN c.oid || ':' || c.relfilenode || ':' || c.reltoastrelid || '::0'
             ELSE coalesce(parts.heaps, '') END)
      """;

  /**
   * For each partition that these transactions added to a table, a query for a row that it had by
   * then. Such rows come first in its file. The query names the parent, which has the grants.
   */
  private static final String EARLIER_ROWS =
      """
      SELECT pg_catalog.format(
        'SELECT FROM (SELECT xmin FROM %s WHERE %s LIMIT 1000) first WHERE %s', wanted::regclass,
        coalesce(pg_catalog.pg_get_partition_constraintdef(inhrelid), 'true'),
        pg_catalog.format(
          CASE WHEN i.xmin = created.xmin THEN 'xmin = %L'
               ELSE 'pg_catalog.age(xmin) NOT BETWEEN 0 AND pg_catalog.age(%L::xid) - 1' END, i.xmin))
      FROM (VALUES (?::oid)) AS whole(wanted), pg_catalog.pg_inherits i
        JOIN pg_catalog.pg_type created ON typrelid = inhrelid
      WHERE i.xmin::text = ANY (?) AND wanted IN (SELECT pg_catalog.pg_partition_ancestors(inhrelid))
      """;

  static TableVersion parse(String text) {
    String[] parts = text.split("/", -1);
    return new TableVersion(
        Long.parseLong(parts[0]),
        Long.parseLong(parts[1]),
        Integer.parseInt(parts[2]),
        Set.of(parts[3].split(",", -1)),
        parts[4].isEmpty()
            ? List.of()
            : Stream.of(parts[4].split(",", -1)).map(KeyColumn::parse).toList(),
        parseHeaps(parts[5]));
  }

  private static Map<Long, Heap> parseHeaps(String text) {
    return Stream.of(text.split(",", -1))
        .filter(heap -> !heap.isEmpty())
        .map(heap -> heap.split(":", -1))
        .collect(
            Collectors.toMap(
                parts -> Long.parseLong(parts[0]),
                parts ->
                    new Heap(
                        Long.parseLong(parts[1]),
                        Long.parseLong(parts[2]),
                        parts[3],
                        parts[4].equals("1"))));
  }

  /** Only a rewrite can give the rows other keys. Outside the primary key, any rewrite may have. */
  boolean hasUnloggedKeys(TableVersion earlier, boolean isWithinPrimaryKey) {
    return file != earlier.file
        && (!isWithinPrimaryKey
            || key.size() != earlier.key.size()
            || IntStream.range(0, key.size())
                .anyMatch(i -> !key.get(i).keepsValuesOf(earlier.key.get(i))));
  }

  /** In doubt it says yes, as when a column is altered and the table is then truncated. */
  boolean hasUnloggedChanges(TableVersion earlier, LogTable table, Server server) {
    if (lastFilled > earlier.lastFilled || (file != earlier.file && columns != earlier.columns)) {
      return true;
    }
    String[] added =
        attachments.stream()
            .filter(each -> !earlier.attachments.contains(each))
            .toArray(String[]::new);
    SqlConnection catalog = server.catalog();
    return added.length > 0
        && catalog.query(EARLIER_ROWS, row -> row.getString(1), table.id(), added).stream()
            .anyMatch(query -> catalog.call(jdbc -> catalog.findsAny(query)));
  }
}
