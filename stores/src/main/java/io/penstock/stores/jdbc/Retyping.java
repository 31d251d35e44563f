package io.penstock.stores.jdbc;

import io.penstock.spi.store.Column;
import io.penstock.spi.type.DataType;
import io.penstock.spi.type.TypeKind;
import io.penstock.stores.sql.InferredSql;
import io.penstock.stores.sql.Sql;
import java.util.List;

/** The statements that give a column a wider type, to be run in one transaction. */
final class Retyping {
  private static final String SPARE = Sql.quote("penstock_widened");

  private Retyping() {}

  static List<String> statements(JdbcTable table, int index, DataType type, String typeName) {
    Column column = table.columns().get(index);
    String quoted = table.quotedColumns().get(index);
    if (table.product() == Product.SQLITE) {
      return replaceColumn(table.quotedName(), quoted, column.type(), typeName);
    }
    String alter =
        "ALTER TABLE %s ALTER COLUMN %s SET DATA TYPE %s"
            .formatted(table.quotedName(), quoted, typeName);
    if (!column.inferred() || type.kind() != TypeKind.TEXT) {
      return List.of(alter);
    }
    // H2 would write a DECFLOAT of 10 as 1E+1.
    if (table.product() == Product.H2 && column.type().kind() == TypeKind.DECIMAL) {
      String padded = "CAST(CAST(" + quoted + " AS NUMERIC(2000, 1000)) AS VARCHAR)";
      return List.of(alter + " USING " + InferredSql.withoutPadding(padded));
    }
    return List.of(alter + InferredSql.using(quoted, column.type(), type));
  }

  /** SQLite cannot change a type. Its wider types both hold text, so the values move to one. */
  private static List<String> replaceColumn(
      String table, String column, DataType from, String typeName) {
    String text =
        switch (from.kind()) {
          case BOOLEAN -> "CASE %s WHEN 1 THEN 'true' WHEN 0 THEN 'false' END";
          case FLOAT64 -> "nullif(quote(%s), 'NULL')";
          case TIMESTAMP -> "replace(%s, ' ', 'T')";
          case INSTANT -> "replace(%s, ' ', 'T') || 'Z'";
          default -> "CAST(%s AS TEXT)";
        };
    return List.of(
        "ALTER TABLE " + table + " ADD " + SPARE + " " + typeName,
        "UPDATE " + table + " SET " + SPARE + " = " + text.formatted(column),
        "ALTER TABLE " + table + " DROP COLUMN " + column,
        "ALTER TABLE " + table + " RENAME COLUMN " + SPARE + " TO " + column);
  }
}
