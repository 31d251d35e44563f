package io.penstock.stores.duckdb;

import io.penstock.spi.type.DataType;
import io.penstock.spi.type.Field;
import io.penstock.spi.type.TypeKind;
import io.penstock.stores.sql.Sql;
import java.util.List;
import java.util.stream.Collectors;

/** The types of the columns that Penstock creates. */
final class TypeNames {
  private static final int MAX_PRECISION = 38;
  private static final int MICROS = 6;

  /** What a decimal of no declared size becomes. */
  static final DataType USUAL_DECIMAL = DataType.decimal(MAX_PRECISION, 18);

  private TypeNames() {}

  static String of(DataType type) {
    return switch (type.kind()) {
      case BOOLEAN -> "BOOLEAN";
      case INT, UINT -> integer(type);
      case FLOAT32 -> "FLOAT";
      case FLOAT64 -> "DOUBLE";
      case DECIMAL -> decimal(type);
      case TEXT, ENUM -> "VARCHAR";
      case BYTES -> "BLOB";
      case DATE -> "DATE";
      case TIME -> type.scale() > MICROS ? "TIME_NS" : "TIME";
      case TIMESTAMP -> type.scale() > MICROS ? "TIMESTAMP_NS" : "TIMESTAMP";
      case INSTANT -> type.scale() > MICROS ? "TIMESTAMPTZ_NS" : "TIMESTAMPTZ";
      case INTERVAL -> "INTERVAL";
      case UUID -> "UUID";
      case JSON -> "JSON";
      case LIST, ARRAY -> of(type.element()) + "[]";
      case MAP ->
          "MAP(" + of(type.fields().get(0).type()) + ", " + of(type.fields().get(1).type()) + ")";
      case STRUCT -> struct(type.fields());
    };
  }

  private static String integer(DataType type) {
    String sign = type.kind() == TypeKind.UINT ? "U" : "";
    return switch (type.size()) {
      case 8 -> sign + "TINYINT";
      case 16 -> sign + "SMALLINT";
      case 32 -> sign + "INTEGER";
      case 64 -> sign + "BIGINT";
      case 128 -> sign + "HUGEINT";
      default -> "BIGNUM";
    };
  }

  /** A declared decimal that is too wide for DuckDB is kept as text, which loses nothing. */
  private static String decimal(DataType type) {
    if (type.size() == DataType.UNBOUNDED) {
      return decimal(USUAL_DECIMAL);
    }
    int scale = Math.max(0, type.scale());
    long precision = Math.max(0L, (long) type.size() - type.scale()) + scale;
    return precision > MAX_PRECISION ? "VARCHAR" : "DECIMAL(" + precision + "," + scale + ")";
  }

  private static String struct(List<Field> fields) {
    long usableNames =
        fields.stream()
            .map(Field::name)
            .filter(Sql::isName)
            .map(DuckDbCatalog::fold)
            .distinct()
            .count();
    if (fields.isEmpty() || usableNames < fields.size()) {
      return "JSON";
    }
    return fields.stream()
        .map(field -> Sql.quote(field.name()) + " " + of(field.type()))
        .collect(Collectors.joining(", ", "STRUCT(", ")"));
  }
}
