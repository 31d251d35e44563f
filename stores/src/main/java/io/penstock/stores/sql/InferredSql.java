package io.penstock.stores.sql;

import io.penstock.spi.store.InferredMark;
import io.penstock.spi.type.DataType;
import io.penstock.spi.type.Field;
import io.penstock.spi.type.TypeKind;
import java.util.List;
import java.util.stream.Collectors;

/** The SQL for inferred columns that PostgreSQL, DuckDB and H2 have in common. */
public final class InferredSql {
  private InferredSql() {}

  /**
   * The statements that mark those of the new columns that are inferred, each after a semicolon.
   */
  public static String marks(String quotedTable, List<Field> fields) {
    return fields.stream()
        .filter(Field::inferred)
        .map(
            field ->
                "; COMMENT ON COLUMN %s.%s IS '%s'"
                    .formatted(quotedTable, Sql.quote(field.name()), InferredMark.WORD))
        .collect(Collectors.joining());
  }

  /** The clause that spells a column's values as JSON messages do, when it is widened. */
  public static String using(String quotedColumn, DataType from, DataType to) {
    return switch (to.kind()) {
      case JSON -> " USING to_json(" + quotedColumn + ")";
      case TEXT -> " USING " + asText(quotedColumn, from);
      default -> "";
    };
  }

  /** Takes the padding off a decimal's text, which must have a point. */
  public static String withoutPadding(String text) {
    return "RTRIM(RTRIM(" + text + ", '0'), '.')";
  }

  private static String asText(String column, DataType type) {
    String text =
        "CAST(%s%s AS VARCHAR)"
            .formatted(column, type.kind() == TypeKind.INSTANT ? " AT TIME ZONE 'UTC'" : "");
    return switch (type.kind()) {
      case BOOLEAN -> "LOWER(" + text + ")";
      case DECIMAL -> type.scale() > 0 ? withoutPadding(text) : text;
      case TIMESTAMP -> "REPLACE(" + text + ", ' ', 'T')";
      case INSTANT -> "REPLACE(REPLACE(" + text + ", ' ', 'T'), '+00', '') || 'Z'";
      default -> text;
    };
  }
}
