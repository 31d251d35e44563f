package io.penstock.stores.jdbc;

import io.penstock.spi.failure.FatalException;
import io.penstock.spi.store.ForeignKeys;
import io.penstock.spi.store.TableName;
import io.penstock.stores.sql.PostgresRows;
import io.penstock.stores.sql.ReplicaRole;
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
  private static final String POSTGRES_NULLS_EQUAL =
      """
      SELECT indexrelid::text, attname FROM pg_catalog.pg_index i JOIN pg_catalog.pg_attribute
        ON attrelid = indrelid AND attnum = ANY ((indkey::int2[])[0 : indnkeyatts - 1])
      WHERE indrelid = pg_catalog.to_regclass(quote_ident(?) || '.' || quote_ident(?))
        AND indexprs IS NULL AND indpred IS NULL
        AND (pg_catalog.to_jsonb(i) ->> 'indnullsnotdistinct')::bool
      """;

  private static final String H2_INDEXES =
      """
      SELECT c.COLUMN_NAME AS INDEXED, i.* FROM INFORMATION_SCHEMA.INDEXES i
      JOIN INFORMATION_SCHEMA.INDEX_COLUMNS c ON c.INDEX_SCHEMA = i.INDEX_SCHEMA AND c.INDEX_NAME = i.INDEX_NAME
      WHERE i.TABLE_SCHEMA = ? AND i.TABLE_NAME = ? AND c.IS_UNIQUE
      """;

  private static final String SQLITE_KEYS_HAVE_ACTIONS =
      """
      SELECT on_delete NOT IN ('NO ACTION', 'RESTRICT') OR on_update NOT IN ('NO ACTION', 'RESTRICT')
      FROM sqlite_master t, pragma_foreign_key_list(t.name) k
      WHERE t.type = 'table' AND (t.name = ? OR k."table" = ? COLLATE NOCASE)
      """;

  private record IndexPart(String index, String column, boolean nullsEqual) {}

  private final JdbcSession session;
  private final SqlConnection connection;
  private final ReplicaRole replicaRole;

  Constraints(JdbcSession session) {
    this.session = session;
    this.connection = session.connection();
    this.replicaRole = new ReplicaRole(connection);
  }

  /**
   * What becomes of a mirror's foreign keys. Only PostgreSQL can suspend them for one transaction.
   */
  ForeignKeys suspendFor(TableName table) {
    if (session.product() == Product.POSTGRESQL) {
      return replicaRole.suspendFor(table);
    }
    if (session.product() == Product.SQLITE) {
      return requireOffInSqlite(table);
    }
    if (connection.call(jdbc -> hasForeignKeys(jdbc, table))) {
      throw ForeignKeys.notSuspendable(
          table, "Penstock cannot suspend it in this database, so drop the foreign keys.");
    }
    return ForeignKeys.ACTIVE;
  }

  /** The columns of each unique index that takes nulls for equal. JDBC itself does not tell. */
  Set<Set<String>> keysWithEqualNulls(TableName table) {
    List<IndexPart> parts =
        switch (session.product()) {
          case POSTGRESQL ->
              connection.query(
                  POSTGRES_NULLS_EQUAL,
                  row -> new IndexPart(row.getString(1), row.getString(2), true),
                  table.schema(),
                  table.name());
          case H2 ->
              connection.query(H2_INDEXES, Constraints::readH2Index, table.schema(), table.name());
          case SQLITE, OTHER -> List.of();
        };
    return Set.copyOf(
        parts.stream()
            .filter(IndexPart::nullsEqual)
            .collect(
                Collectors.groupingBy(
                    IndexPart::index, Collectors.mapping(IndexPart::column, Collectors.toSet())))
            .values());
  }

  /** Admits one writer at a time to a table, unless a unique index guards the key after all. */
  void excludeWriters(JdbcTable table, List<Integer> key) {
    Product product = session.product();
    if (product == Product.SQLITE || (product != Product.POSTGRESQL && session.hasOneTask())) {
      return;
    }
    List<String> columns = key.stream().map(column -> table.columns().get(column).name()).toList();
    if (connection.call(jdbc -> hasUniqueIndexWithin(jdbc, table.description().name(), columns))) {
      return;
    }
    if (product != Product.POSTGRESQL) {
      throw new FatalException(
          "Table %s has no unique index on %s, so two tasks could both add one key. Create one, or set tasks.max=1."
              .formatted(table.name(), columns));
    }
    connection.query(
        "SELECT " + PostgresRows.excludeWriters("pg_catalog.to_regclass(?)::oid"),
        row -> true,
        table.quotedName());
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

  /** Older releases have no NULLS_DISTINCT column. */
  private static IndexPart readH2Index(ResultSet row) throws SQLException {
    boolean nullsEqual = false;
    for (int i = 1; i <= row.getMetaData().getColumnCount(); i++) {
      nullsEqual |=
          row.getMetaData().getColumnName(i).equalsIgnoreCase("NULLS_DISTINCT")
              && "NO".equals(row.getString(i));
    }
    return new IndexPart(row.getString("INDEX_NAME"), row.getString("INDEXED"), nullsEqual);
  }

  private static boolean hasForeignKeys(Connection jdbc, TableName table) throws SQLException {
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

  /** They are off unless the URL turns them on, and cannot be switched inside a transaction. */
  private ForeignKeys requireOffInSqlite(TableName table) {
    List<Boolean> haveActions =
        connection.query(
            SQLITE_KEYS_HAVE_ACTIONS, row -> row.getBoolean(1), table.name(), table.name());
    if (haveActions.isEmpty()) {
      return ForeignKeys.ACTIVE;
    }
    if (connection.query("PRAGMA foreign_keys", row -> row.getBoolean(1)).get(0)) {
      throw ForeignKeys.notSuspendable(table, "To suspend it, remove foreign_keys from the URL.");
    }
    return ForeignKeys.suspended(haveActions.contains(true));
  }
}
