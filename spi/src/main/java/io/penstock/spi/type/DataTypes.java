package io.penstock.spi.type;

import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads the portable type names of {@code column.<name>.type} hints. */
public final class DataTypes {
  private static final int MAX_PRECISION = 1000;
  private static final int MICROS = 6;
  private static final int NANOS = 9;
  private static final Pattern SPELLING =
      Pattern.compile("(\\w+) *(?:\\( *(\\d{1,9}) *(?:, *(-?\\d{1,9}) *)?\\))? *(\\[])?");

  private DataTypes() {}

  /**
   * The type of a name such as {@code bigint}, {@code decimal(12,2)} or {@code text[]}.
   *
   * @throws IllegalArgumentException with the reason
   */
  public static DataType parse(String text) {
    Matcher parts = SPELLING.matcher(text.strip().toLowerCase(Locale.ROOT));
    if (!parts.matches()) {
      throw unknown(text);
    }
    String name = parts.group(1);
    DataType type;
    if (parts.group(2) == null) {
      type = plain(name);
    } else if (name.equals("decimal")) {
      int scale = parts.group(3) == null ? 0 : Integer.parseInt(parts.group(3));
      type =
          DataType.decimal(
              within("precision", Integer.parseInt(parts.group(2)), 1, MAX_PRECISION),
              within("scale", scale, -MAX_PRECISION, MAX_PRECISION));
    } else if (parts.group(3) == null) {
      type = sized(name, Integer.parseInt(parts.group(2)));
    } else {
      throw new IllegalArgumentException("only decimal takes two numbers");
    }
    return parts.group(4) == null ? type : DataType.list(type, true);
  }

  private static DataType plain(String name) {
    return switch (name) {
      case "boolean" -> DataType.BOOLEAN;
      case "tinyint" -> DataType.INT8;
      case "smallint", "int16" -> DataType.INT16;
      case "int", "integer", "int32" -> DataType.INT32;
      case "bigint", "int64" -> DataType.INT64;
      case "real", "float32" -> DataType.FLOAT32;
      case "double", "float64" -> DataType.FLOAT64;
      case "decimal" -> DataType.ANY_DECIMAL;
      case "text", "varchar" -> DataType.TEXT;
      case "bytes" -> DataType.BYTES;
      case "date" -> DataType.DATE;
      case "time", "timestamp", "timestamptz" -> sized(name, MICROS);
      case "interval" -> DataType.interval(MICROS);
      case "uuid" -> DataType.UUID;
      case "json" -> DataType.JSON;
      case "int8" ->
          throw new IllegalArgumentException(
              "int8 is 8 bits in some databases and 64 in others: write tinyint or bigint");
      case "float" ->
          throw new IllegalArgumentException(
              "float is 32 bits in some databases and 64 in others: write real or double");
      default -> throw unknown(name);
    };
  }

  private static DataType sized(String name, int size) {
    return switch (name) {
      case "varchar" -> DataType.text(within("length", size, 1, Integer.MAX_VALUE));
      case "time" -> DataType.time(within("precision", size, 0, NANOS));
      case "timestamp" -> DataType.timestamp(within("precision", size, 0, NANOS));
      case "timestamptz" -> DataType.instant(within("precision", size, 0, NANOS));
      default -> throw unknown(name + "(" + size + ")");
    };
  }

  private static int within(String what, int number, int least, int most) {
    if (number < least || number > most) {
      throw new IllegalArgumentException("the " + what + " must be from " + least + " to " + most);
    }
    return number;
  }

  private static IllegalArgumentException unknown(String text) {
    return new IllegalArgumentException(
        "\""
            + text
            + "\" is not a type: write boolean, tinyint, smallint, int, bigint, real, double,"
            + " decimal, decimal(p,s), text, varchar(n), bytes, date, time, timestamp,"
            + " timestamptz, interval, uuid or json, with [] after it for a list");
  }
}
