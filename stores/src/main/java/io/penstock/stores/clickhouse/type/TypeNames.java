package io.penstock.stores.clickhouse.type;

import io.penstock.spi.store.InferredMark;
import io.penstock.spi.type.DataType;
import io.penstock.spi.type.Field;
import io.penstock.spi.type.TypeKind;
import io.penstock.stores.clickhouse.ClickHouseSql;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** The columns that are created for logical types. */
public final class TypeNames {
  // Comments that say what the type cannot: String is all of text, bytes and lossless JSON.
  public static final String BYTES_HINT = "penstock:bytes";
  static final String JSON_HINT = "penstock:json";
  static final String WALL_CLOCK_HINT = "penstock:timestamp";

  private static final int MAX_PRECISION = 76;

  /** What a decimal of no declared size becomes. */
  public static final DataType USUAL_DECIMAL = DataType.decimal(MAX_PRECISION, 38);

  private TypeNames() {}

  /** A column's definition. */
  public static String define(Field field, boolean nullable) {
    String hint =
        field.inferred() ? InferredMark.addTo(hintFor(field.type())) : hintFor(field.type());
    return ClickHouseSql.quote(field.name())
        + " "
        + spell(field.type(), nullable)
        + (hint == null ? "" : " COMMENT " + ClickHouseSql.literal(hint));
  }

  public static String spell(DataType type, boolean nullable) {
    if (type.kind() == TypeKind.LIST) {
      return "Array(" + spell(type.element(), true) + ")";
    }
    if (hasTextKeys(type)) {
      return "Map(String, " + spell(type.fields().get(1).type(), true) + ")";
    }
    String name = nullable ? "Nullable(" + scalar(type) + ")" : scalar(type);
    return type.kind() == TypeKind.ENUM ? "LowCardinality(" + name + ")" : name;
  }

  private static String scalar(DataType type) {
    return switch (type.kind()) {
      case BOOLEAN -> "Bool";
      case INT -> "Int" + type.size();
      case UINT -> "UInt" + type.size();
      case FLOAT32 -> "Float32";
      case FLOAT64 -> "Float64";
      case DECIMAL -> decimal(type);
      case DATE -> "Date32";
      case TIME -> "Time64(" + type.scale() + ")";
      case TIMESTAMP, INSTANT -> "DateTime64(" + type.scale() + ", 'UTC')";
      case UUID -> "UUID";
      case TEXT, BYTES, INTERVAL, JSON, ENUM, LIST, ARRAY, MAP, STRUCT -> "String";
    };
  }

  private static String decimal(DataType type) {
    if (type.size() == DataType.UNBOUNDED) {
      return decimal(USUAL_DECIMAL);
    }
    int scale = Math.max(0, type.scale());
    int precision = Math.max(0, type.size() - type.scale()) + scale;
    return precision > MAX_PRECISION ? "String" : "Decimal(" + precision + ", " + scale + ")";
  }

  private static @Nullable String hintFor(DataType type) {
    return switch (type.kind()) {
      case BYTES -> BYTES_HINT;
      case TIMESTAMP -> WALL_CLOCK_HINT;
      case JSON, STRUCT, ARRAY -> JSON_HINT;
      case LIST -> hintFor(type.element());
      case MAP -> hasTextKeys(type) ? hintFor(type.fields().get(1).type()) : JSON_HINT;
      default -> null;
    };
  }

  private static boolean hasTextKeys(DataType type) {
    return type.kind() == TypeKind.MAP && type.fields().get(0).type().kind() == TypeKind.TEXT;
  }
}
