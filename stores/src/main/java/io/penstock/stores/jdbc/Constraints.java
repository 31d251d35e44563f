package io.penstock.stores.jdbc;

import io.penstock.spi.failure.FatalException;
import io.penstock.spi.store.TableName;
import io.penstock.stores.jdbc.JdbcDialect.Trait;
import io.penstock.stores.sql.SqlConnection;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** Reads what a table's constraints mean for its changes. */
final class Constraints {
  record IndexColumn(String index, String column) {}

  private final JdbcSession session;
  private final SqlConnection connection;

  Constraints(JdbcSession session) {
    this.session = session;
    this.connection = session.connection();
  }

  /** The columns of each unique index that takes nulls for equal. */
  Set<Set<String>> keysWithEqualNulls(TableName table) {
    return Set.copyOf(
        session.dialect().indexesWithEqualNulls(connection, table).stream()
            .collect(
                Collectors.groupingBy(
                    IndexColumn::index,
                    Collectors.mapping(IndexColumn::column, Collectors.toSet())))
            .values());
  }

  /** Admits one writer at a time to a table, unless a unique index guards the key after all. */
  void excludeWriters(JdbcTable table, List<Integer> key) {
    String exclusion = session.dialect().excludeWritersQuery();
    if (session.dialect().has(Trait.ONE_WRITER) || (exclusion == null && session.hasOneTask())) {
      return;
    }
    List<String> columns = key.stream().map(column -> table.columns().get(column).name()).toList();
    if (connection.call(jdbc -> hasUniqueIndexWithin(jdbc, table.description().name(), columns))) {
      return;
    }
    if (exclusion == null) {
      throw new FatalException(
          "Table %s has no unique index on %s, so two tasks could both add one key. Create one, or set tasks.max=1."
              .formatted(table.name(), columns));
    }
    connection.query(exclusion, row -> true, table.quotedName());
  }

  static boolean hasForeignKeys(Connection jdbc, TableName table) throws SQLException {
    DatabaseMetaData database = jdbc.getMetaData();
    try (ResultSet own =
        database.getImportedKeys(jdbc.getCatalog(), table.schema(), table.name())) {
      if (own.next()) {
        return true;
      }
    }
    try (ResultSet others =
        database.getExportedKeys(jdbc.getCatalog(), table.schema(), table.name())) {
      return others.next();
    }
  }

  private static boolean hasUniqueIndexWithin(Connection jdbc, TableName table, List<String> key)
      throws SQLException {
    Map<String, Boolean> isWithinKey = new HashMap<>();
    try (ResultSet row =
        jdbc.getMetaData()
            .getIndexInfo(jdbc.getCatalog(), table.schema(), table.name(), true, true)) {
      while (row.next()) {
        String index = row.getString("INDEX_NAME");
        String column = String.valueOf(row.getString("COLUMN_NAME"));
        // A row with no index holds the table's statistics.
        if (index != null) {
          isWithinKey.merge(
              index,
              key.contains(column) && row.getString("FILTER_CONDITION") == null,
              Boolean::logicalAnd);
        }
      }
    }
    return isWithinKey.containsValue(true);
  }
}
