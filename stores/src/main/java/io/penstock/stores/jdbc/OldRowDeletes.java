package io.penstock.stores.jdbc;

import io.penstock.spi.failure.BadRowException;
import io.penstock.spi.row.Value;
import io.penstock.spi.store.Change;
import io.penstock.spi.type.TypeKind;
import io.penstock.stores.jdbc.type.JdbcType;
import io.penstock.stores.jdbc.type.PostgresValues;
import io.penstock.stores.sql.KeyConditions;
import io.penstock.stores.sql.PostgresRows;
import io.penstock.stores.sql.RowSql;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Types;
import org.jspecify.annotations.Nullable;

/**
 * Removes one stored row for each old row of a table with no key. Standard SQL has no way to, so
 * each database has its own.
 */
final class OldRowDeletes implements Applier {
  private final Statements statements;
  private final JdbcTable table;
  private final JdbcType[] types;
  private final RowSql.Template delete;

  OldRowDeletes(JdbcTable table, Change change, Statements statements, String url) {
    this.statements = statements;
    this.table = table;
    this.types = table.typesOf(change);
    this.delete = RowSql.Template.of(statement(table.sql(change).keyConditions(), url));
  }

  @Override
  public void add(JdbcTable.Rows rows) throws SQLException {
    for (Value[] row : rows.values()) {
      PreparedStatement statement = statements.open(delete.withParameters());
      statements.bind(statement, delete.values(), types, row);
      if (statements.runAlone(statement) == 0) {
        throw new BadRowException(Change.NO_EQUAL_ROW);
      }
    }
  }

  /** No row waits. */
  @Override
  public void drain() {}

  private String statement(KeyConditions key, String url) {
    String name = table.quotedName();
    if (table.product() == Product.POSTGRESQL) {
      return PostgresRows.deleteOne(
          name,
          key.matching(this::equalInPostgres) + key.identicalFirst(this::identicalInPostgres));
    }
    if (table.product() == Product.SQLITE) {
      return "DELETE FROM %1$s WHERE _rowid_ = (SELECT _rowid_ FROM %1$s WHERE %2$s LIMIT 1)"
          .formatted(
              name,
              key.matching(
                  (column, stored, incoming) -> stored + " = " + incoming + " COLLATE BINARY"));
    }
    String equal =
        key.matching(
            table.product() == Product.H2 ? this::equalInH2 : KeyConditions.Comparison.EQUALS);
    if (url.startsWith("jdbc:sqlserver:")) {
      return "DELETE TOP (1) FROM " + name + " WHERE " + equal;
    }
    return "DELETE FROM "
        + name
        + " WHERE "
        + equal
        + (url.startsWith("jdbc:oracle:") ? " AND ROWNUM = 1" : " FETCH FIRST 1 ROW ONLY");
  }

  private String equalInPostgres(int column, String stored, String incoming) {
    return PostgresValues.isOpaque(typeOf(column)) && !typeOf(column).name().equals("jsonb")
        ? sameText(stored, incoming)
        : stored + " = " + incoming;
  }

  private @Nullable String identicalInPostgres(int column, String stored, String incoming) {
    return PostgresRows.hasSpellings(typeOf(column).logical()) ? sameText(stored, incoming) : null;
  }

  /** COALESCE gives the parameter the type of the column. */
  private static String sameText(String stored, String incoming) {
    return PostgresRows.sameText(stored, "COALESCE(" + incoming + ", " + stored + ")");
  }

  private String equalInH2(int column, String stored, String incoming) {
    if (typeOf(column).logical().kind() == TypeKind.JSON) {
      return stored + " = " + incoming + " FORMAT JSON";
    }
    if (typeOf(column).element() != null) {
      // Its = is unknown if an element is null.
      return stored + " IS NOT DISTINCT FROM " + incoming;
    }
    // A column may ignore case.
    return typeOf(column).code() == Types.VARCHAR
        ? "%1$s = %2$s AND STRINGTOUTF8(%1$s) = STRINGTOUTF8(%2$s)".formatted(stored, incoming)
        : stored + " = " + incoming;
  }

  private JdbcType typeOf(int column) {
    return table.description().attributes().get(column).type();
  }
}
