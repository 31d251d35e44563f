package io.penstock.stores.postgres.log;

import io.penstock.spi.failure.FatalException;
import io.penstock.spi.log.LogChange;
import io.penstock.spi.log.LogChange.Before;
import io.penstock.spi.row.ValueKind;
import io.penstock.stores.postgres.PostgresErrors;
import io.penstock.stores.postgres.export.BinaryReader;
import io.penstock.stores.sql.Sql;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the large values that an update left unchanged, which the log omits from its new row. Most
 * consumers still have them. But if the key changed, they delete the only row that did.
 */
final class LargeValues {

  /** The table or a column is gone, or a column has another type by now. */
  private static final List<String> ALTERED =
      List.of("42P01", "42703", "42883", "42846", "22P02", "3F000");

  private final Server server;
  private final ServerValues values;
  private final Tuples tuples;

  LargeValues(Server server, ServerValues values, Tuples tuples) {
    this.server = server;
    this.values = values;
    this.tuples = tuples;
  }

  /** Takes them from the old row, or else, if consumers may lack them, from the table. */
  void complete(StreamedTable table, LogChange change) {
    for (int column = 0; column < table.types.length; column++) {
      if (change.after().value(column).kind() == ValueKind.ABSENT) {
        tuples.takeFromOld(change, column);
      }
    }
    if ((table.followed.wholeRows() || keyChanged(table, change))
        && !fetch(table, change)
        && change.beforeHolds() == Before.NONE) {
      // A consumer may refuse an incomplete update of a row that it has never seen.
      change.start(table.relation, LogChange.Kind.INSERT, Before.NONE, change.position());
    }
  }

  /** A partition's old key passes for a whole row if its parent alone has a full identity. */
  private boolean keyChanged(StreamedTable table, LogChange change) {
    return change.beforeHolds() != Before.NONE
        && IntStream.range(0, table.types.length)
            .anyMatch(
                column -> {
                  byte[] old = tuples.binary(true, column);
                  return old != null && !Arrays.equals(old, tuples.binary(false, column));
                });
  }

  /**
   * Tells whether the row is whole now. One that is no longer there has a later change in the log.
   * Each column has its own query, since another may have been dropped.
   */
  private boolean fetch(StreamedTable table, LogChange change) {
    List<Integer> absent = new ArrayList<>();
    List<Integer> keyColumns = new ArrayList<>();
    List<ServerValues.Parameter> key = new ArrayList<>();
    for (int i = 0; i < table.types.length; i++) {
      LogRelation.Column column = table.relation.columns().get(i);
      byte[] binary = table.relation.key().contains(column.name()) ? tuples.binary(false, i) : null;
      if (binary != null) {
        keyColumns.add(i);
        key.add(new ServerValues.Parameter(column.oid(), binary));
      } else if (change.after().value(i).kind() == ValueKind.ABSENT) {
        absent.add(i);
      }
    }
    if (key.isEmpty() || key.size() < table.relation.key().size()) {
      return absent.isEmpty();
    }
    boolean whole = true;
    for (int i : absent) {
      server.awaitVisible(change.transactionId());
      BinaryReader row = select(table, table.relation.names(), i, keyColumns, key);
      if (row == null) {
        whole = false;
      } else {
        ServerValues.read(row, table.types[i], change.after().value(i));
      }
    }
    return whole;
  }

  /** The names are those of all columns of the change. */
  private @Nullable BinaryReader select(
      StreamedTable table,
      List<String> names,
      int column,
      List<Integer> keyColumns,
      List<ServerValues.Parameter> key) {
    // Its partitions count, but not the tables that inherit from it.
    String rest =
        "FROM %s WHERE %s AND coalesce(pg_catalog.pg_partition_root(tableoid), tableoid) IN (%3$s::oid, pg_catalog.pg_partition_root(%3$s::oid))"
            .formatted(
                Sql.quote(table.followed.name()),
                keyColumns.stream()
                    .map(each -> Sql.quote(names.get(each)) + " = ?")
                    .collect(Collectors.joining(" AND ")),
                table.followed.id());
    try {
      return values.select(
          List.of(Sql.quote(names.get(column)) + "::" + table.types[column].stagedAs()), rest, key);
    } catch (FatalException e) {
      if (ALTERED.stream().noneMatch(code -> PostgresErrors.hasCode(e, code))) {
        throw e;
      }
      List<String> present = presentNames(table);
      return present.equals(names) ? null : select(table, present, column, keyColumns, key);
    }
  }

  /**
   * What the change's columns are called now. The log does not number them, so a new name is found
   * by its place, which is certain only up to the first column that the log may have left out.
   */
  private List<String> presentNames(StreamedTable table) {
    List<String> leading =
        server
            .catalog()
            .query(
                """
                SELECT attname::text FROM pg_catalog.pg_attribute a
                WHERE attrelid = ?::oid AND attnum > 0 AND NOT EXISTS (
                  SELECT FROM pg_catalog.pg_attribute WHERE attrelid = a.attrelid
                    AND attnum <= a.attnum AND (attisdropped OR attgenerated <> ''))
                ORDER BY attnum
                """,
                row -> row.getString(1),
                table.followed.id());
    List<String> logged = table.relation.names();
    return IntStream.range(0, logged.size())
        .mapToObj(i -> (i < leading.size() ? leading : logged).get(i))
        .toList();
  }
}
