package io.penstock.stores.jdbc;

import io.penstock.spi.failure.FatalException;
import io.penstock.spi.failure.OutageException;
import io.penstock.spi.store.TableName;
import io.penstock.stores.sql.PostgresDurability;
import io.penstock.stores.sql.Sql;
import io.penstock.stores.sql.SqlConnection;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

/** Refuses what would let offsets outlive their rows, as far as each database shows it. */
final class Durability {
  /** H2 does not show which of its MEMORY tables are also NOT PERSISTENT. */
  private static final String H2_STORAGE =
      "SELECT STORAGE_TYPE FROM INFORMATION_SCHEMA.TABLES WHERE TABLE_SCHEMA = ? AND TABLE_NAME = ? AND TABLE_TYPE <> 'VIEW'"
          + " AND STORAGE_TYPE <> 'CACHED' AND (STORAGE_TYPE <> 'MEMORY' OR DATABASE_PATH() IS NOT NULL)";

  /** H2 names the copy only after a moment, and shows other sessions only to an administrator. */
  private static final List<String> H2_ALTERING =
      List.of(
          "SELECT 'session ' || SESSION_ID FROM INFORMATION_SCHEMA.SESSIONS WHERE SESSION_ID <> SESSION_ID()"
              + " AND REGEXP_LIKE(EXECUTING_STATEMENT, '(?i)^\\s*(ALTER\\s+TABLE|CREATE\\s.*_COPY_\\d)')",
          "SELECT 'table ' || TABLE_NAME FROM INFORMATION_SCHEMA.TABLES WHERE REGEXP_LIKE(TABLE_NAME, '_COPY_\\d+_\\d+$')");

  private final Product product;
  private final SqlConnection connection;

  Durability(JdbcSession session) {
    this.product = session.product();
    this.connection = session.connection();
  }

  /** The table is given with its schema. */
  void requireDurable(TableName table) {
    if (product == Product.POSTGRESQL) {
      if (connection
          .query(
              PostgresDurability.isLossy("pg_catalog.to_regclass(?)::oid"),
              row -> row.getBoolean(1),
              Sql.quote(table))
          .get(0)) {
        throw PostgresDurability.refusal(table);
      }
      return;
    }
    List<String> kinds =
        switch (product) {
          case H2 ->
              connection.query(H2_STORAGE, row -> row.getString(1), table.schema(), table.name());
          case OTHER -> connection.call(jdbc -> temporaryKinds(jdbc, table));
          case POSTGRESQL, SQLITE -> List.of();
        };
    if (!kinds.isEmpty()) {
      throw new FatalException(
          "Table %s is of the kind %s, so its rows may not last as long as their offsets. Make it an ordinary table, or set delivery.guarantee=at_least_once."
              .formatted(table, kinds.get(0)));
    }
  }

  /**
   * H2 alters a table by copying it, and drops the rows that are committed to the old one
   * meanwhile. An ALTER waits for the writers that came before it, so one look just before the
   * commit is enough.
   */
  void requireNoCopying() {
    for (String query : product == Product.H2 ? H2_ALTERING : List.<String>of()) {
      List<String> signs = connection.query(query, row -> row.getString(1));
      if (!signs.isEmpty()) {
        throw new OutageException(
            "H2 is altering a table, as %s shows, and would lose rows that commit meanwhile. If a crash has left a copy of a table behind, drop it"
                .formatted(signs.get(0)));
      }
    }
  }

  private static List<String> temporaryKinds(Connection jdbc, TableName table) throws SQLException {
    List<String> kinds = new ArrayList<>();
    try (ResultSet row =
        jdbc.getMetaData().getTables(jdbc.getCatalog(), table.schema(), table.name(), null)) {
      while (row.next()) {
        boolean isThisTable = table.name().equals(row.getString("TABLE_NAME"));
        String kind = String.valueOf(row.getString("TABLE_TYPE"));
        if (isThisTable && kind.contains("TEMPORARY")) {
          kinds.add(kind);
        }
      }
    }
    return kinds;
  }
}
