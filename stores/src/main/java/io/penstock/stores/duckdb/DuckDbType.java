package io.penstock.stores.duckdb;

import io.penstock.spi.type.DataType;
import io.penstock.stores.sql.Sql;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * A column type.
 *
 * @param appendedAs the SQL type of a column that takes this slot from the appender
 * @param parts a list's element, a map's key and value, or a struct's fields
 */
record DuckDbType(DataType logical, Slot slot, String appendedAs, List<DuckDbType> parts) {
  /** Which of the appender's calls takes the value. */
  enum Slot {
    BOOLEAN,
    INT8,
    INT16,
    INT32,
    INT64,
    INT128,
    FLOAT,
    DOUBLE,
    DECIMAL16,
    DECIMAL32,
    DECIMAL64,
    DECIMAL128,
    BYTES,
    LABEL,
    DATE,
    TIME,
    SECONDS,
    MILLIS,
    MICROS,
    NANOS,
    UUID,
    /** None does, so its text form is staged and DuckDB casts it. */
    TEXT_FORM
  }

  static DuckDbType textForm(DataType logical, List<DuckDbType> parts) {
    return new DuckDbType(logical, Slot.TEXT_FORM, "VARCHAR", parts);
  }

  /**
   * Reads a staged column. Cast straight to a list of JSON, text would be taken for one document,
   * so a nested value is split into plain text first.
   */
  String selectStaged(String column) {
    String split = shape("VARCHAR");
    String typed = shape("JSON");
    return parts.isEmpty() || typed.equals(split) ? column : column + "::" + split + "::" + typed;
  }

  /** This type with {@code json} for each JSON scalar in it, and text for the other scalars. */
  private String shape(String json) {
    List<String> shapes = parts.stream().map(part -> part.shape(json)).toList();
    return switch (logical.kind()) {
      case LIST -> shapes.get(0) + "[]";
      case MAP -> "MAP(" + String.join(", ", shapes) + ")";
      case STRUCT ->
          IntStream.range(0, shapes.size())
              .mapToObj(i -> Sql.quote(logical.fields().get(i).name()) + " " + shapes.get(i))
              .collect(Collectors.joining(", ", "STRUCT(", ")"));
      case JSON -> json;
      default -> "VARCHAR";
    };
  }
}
