package io.penstock.stores.mariadb;

import static java.util.stream.Collectors.joining;

import io.penstock.spi.store.InferredMark;
import io.penstock.spi.store.TableName;
import io.penstock.spi.type.DataType;
import io.penstock.spi.type.Field;
import io.penstock.spi.type.TypeKind;
import java.util.List;
import java.util.StringJoiner;

/** The statements that create and alter tables. All columns but the key are nullable. */
final class TableDefinitions {
  static final int MAX_DIGITS = 65;
  private static final int MAX_SCALE = 30;

  /** What a decimal of no declared size becomes. */
  static final DataType USUAL_DECIMAL = DataType.decimal(MAX_DIGITS, MAX_SCALE);

  private static final int MAX_FRACTION_DIGITS = 6;
  private static final int MAX_KEY_BYTES = 3072;

  /** No key column but a text or a binary is longer than the text of a UUID. */
  private static final int FIXED_KEY_BYTES = 36;

  private static final int BYTES_PER_CHARACTER = 4;

  /** All of a row's VARCHARs share 64 kB. */
  private static final int LONGEST_VARCHAR = 255;

  private TableDefinitions() {}

  /**
   * A key's collation keeps apart all that differs, and its texts share the room that an index has.
   */
  static String create(
      TableName table, List<Field> fields, List<String> key, String exactCollation) {
    int stretchy =
        (int)
            fields.stream()
                .filter(field -> key.contains(field.name()) && isLong(field.type()))
                .count();
    int keyBytes =
        (MAX_KEY_BYTES - FIXED_KEY_BYTES * (key.size() - stretchy)) / Math.max(1, stretchy);
    StringJoiner definitions =
        new StringJoiner(
            ", ",
            "CREATE TABLE IF NOT EXISTS " + MariaDbSql.quote(table) + " (",
            ") ENGINE=InnoDB ROW_FORMAT=DYNAMIC");
    for (Field field : fields) {
      definitions.add(
          key.contains(field.name()) && isLong(field.type())
              ? MariaDbSql.quote(field.name())
                  + " "
                  + keyType(field.type(), keyBytes, exactCollation)
              : column(field));
    }
    if (!key.isEmpty()) {
      definitions.add(
          key.stream().map(MariaDbSql::quote).collect(joining(", ", "PRIMARY KEY (", ")")));
    }
    return definitions.toString();
  }

  static String addColumns(TableName table, List<Field> fields) {
    return fields.stream()
        .map(field -> "ADD COLUMN " + column(field))
        .collect(joining(", ", "ALTER TABLE " + MariaDbSql.quote(table) + " ", ""));
  }

  /** MODIFY forgets whatever it is not told again, so it gets the column's other options too. */
  static String widen(MariaDbTable table, int column, DataType type, String options) {
    DataType old = table.columns().get(column).type();
    DataType wider = type;
    if (type.kind() == TypeKind.DECIMAL && old.kind() == TypeKind.DECIMAL && !isDeclarable(type)) {
      int scale = Math.max(old.scale(), Math.min(MAX_SCALE, MAX_DIGITS - old.size() + old.scale()));
      wider = DataType.decimal(MAX_DIGITS, scale);
    }
    return "ALTER TABLE "
        + table.quotedName()
        + " MODIFY "
        + table.quotedColumn(column)
        + " "
        + nameFor(wider)
        + options;
  }

  private static String column(Field field) {
    String name = nameFor(field.type());
    String options =
        switch (field.type().kind()) {
          case TEXT, ENUM, INTERVAL -> " CHARACTER SET utf8mb4";
          case UUID -> " CHARACTER SET ascii";

          default -> "";
        };
    String hint = field.type().kind() == TypeKind.INSTANT ? MariaDbType.INSTANT_COMMENT : null;
    String comment = field.inferred() ? InferredMark.addTo(hint) : hint;
    return MariaDbSql.quote(field.name())
        + " "
        + name
        + options
        + (comment == null ? "" : " COMMENT '" + comment + "'");
  }

  private static boolean isLong(DataType type) {
    return nameFor(type).matches("VARCHAR.*|LONG.*|JSON");
  }

  private static String keyType(DataType type, int bytes, String exactCollation) {
    if (type.kind() == TypeKind.BYTES) {
      return "VARBINARY(" + bytes + ")";
    }
    int room = bytes / BYTES_PER_CHARACTER;
    int characters = type.size() == DataType.UNBOUNDED ? room : Math.min(room, type.size());
    return "VARCHAR(" + characters + ") CHARACTER SET utf8mb4 COLLATE " + exactCollation;
  }

  private static String nameFor(DataType type) {
    String fraction = "(" + Math.min(type.scale(), MAX_FRACTION_DIGITS) + ")";
    return switch (type.kind()) {
      case BOOLEAN -> "BOOLEAN";
      case INT -> integer(type.size(), "");
      case UINT -> integer(type.size(), " UNSIGNED");
      case FLOAT32 -> "FLOAT";
      case FLOAT64 -> "DOUBLE";
      case DECIMAL -> decimal(type);
      case TEXT, ENUM, INTERVAL ->
          type.size() == DataType.UNBOUNDED || type.size() > LONGEST_VARCHAR
              ? "LONGTEXT"
              : "VARCHAR(" + type.size() + ")";
      case BYTES -> "LONGBLOB";
      case DATE -> "DATE";
      case TIME -> "TIME" + fraction;
      case TIMESTAMP, INSTANT -> "DATETIME" + fraction;
      // MySQL has no type for it, and MariaDB's refuses some.
      case UUID -> "CHAR(36)";
      case JSON, LIST, ARRAY, MAP, STRUCT -> "JSON";
    };
  }

  private static String integer(int bits, String sign) {
    if (bits > Long.SIZE) {
      return "DECIMAL(" + MAX_DIGITS + ",0)";
    }
    return (bits <= 8 ? "TINYINT" : bits <= 16 ? "SMALLINT" : bits <= 32 ? "INT" : "BIGINT") + sign;
  }

  private static String decimal(DataType type) {
    if (isDeclarable(type)) {
      return "DECIMAL(" + type.size() + "," + type.scale() + ")";
    }
    int scale =
        type.size() == DataType.UNBOUNDED
            ? MAX_SCALE
            : Math.max(0, Math.min(type.scale(), MAX_SCALE));
    return "DECIMAL(" + MAX_DIGITS + "," + scale + ")";
  }

  private static boolean isDeclarable(DataType decimal) {
    return decimal.size() != DataType.UNBOUNDED
        && decimal.size() <= MAX_DIGITS
        && decimal.scale() >= 0
        && decimal.scale() <= Math.min(MAX_SCALE, decimal.size());
  }
}
