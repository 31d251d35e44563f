package io.penstock.spi.format.schema;

import io.penstock.spi.failure.BadRowException;
import io.penstock.spi.failure.Reason;
import io.penstock.spi.row.Value;
import io.penstock.spi.row.ValueKind;
import io.penstock.spi.type.DataType;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.UUID;

/** What carries a column's values, without loss, in the formats that have schemas. */
public enum Carrier {
  BOOLEAN,
  INT8,
  INT16,
  INT32,
  INT64,
  FLOAT32,
  FLOAT64,
  /** With the digits of {@link #precision} and the type's scale. */
  DECIMAL,
  /** The value's bare text. */
  TEXT,
  BYTES,
  /** See {@link #days}. */
  DAYS,
  /** See {@link #count}. */
  COUNT,
  LIST,
  MAP,
  STRUCT;

  private static final long BILLION = 1_000_000_000;

  public static Carrier of(DataType type) {
    return switch (type.kind()) {
      case BOOLEAN -> BOOLEAN;
      case INT -> integer(type.size());
      case UINT -> integer(type.size() + 1);
      case FLOAT32 -> FLOAT32;
      case FLOAT64 -> FLOAT64;
      case DECIMAL ->
          type.size() > 0 && type.scale() >= 0 && type.scale() <= type.size() ? DECIMAL : TEXT;
      case TEXT, ENUM, JSON, UUID, INTERVAL -> TEXT;
      case BYTES -> BYTES;
      case DATE -> DAYS;
      case TIME, TIMESTAMP, INSTANT -> COUNT;
      case LIST, ARRAY -> LIST;
      case MAP -> MAP;
      case STRUCT -> STRUCT;
    };
  }

  /** The digits of a decimal type, or of the largest value of a wide integer type. */
  public static int precision(DataType type) {
    return switch (type.kind()) {
      case INT, UINT -> BigInteger.ONE.shiftLeft(type.size()).toString().length();
      default -> type.size();
    };
  }

  /** The fraction digits of the unit that a time is counted in: 3, 6 or 9. */
  public static int unitDigits(DataType type) {
    return Math.max(3, (type.scale() + 2) / 3 * 3);
  }

  public static BigDecimal decimal(Value value, DataType type) {
    return finiteDecimal(value).setScale(type.scale());
  }

  public static BigDecimal finiteDecimal(Value value) {
    if (value.kind() == ValueKind.DOUBLE) {
      throw new BadRowException(
          Reason.of(
              "this format's decimals cannot be %s",
              new Reason("infinite or NaN", Double.toString(value.asDouble()))));
    }
    return value.asBigDecimal();
  }

  public static int days(Value date) {
    if (date.isInfinite()) {
      throw new BadRowException("this format's dates cannot be infinite");
    }
    return Math.toIntExact(date.asLong());
  }

  /** The same for Debezium's type of dates, which has a number for each infinity. */
  public static int debeziumDays(Value date) {
    if (date.isInfinite()) {
      return date.asLong() > 0
          ? LogicalType.DEBEZIUM_INFINITE_DAYS
          : LogicalType.DEBEZIUM_MINUS_INFINITE_DAYS;
    }
    return days(date);
  }

  /** The units since midnight or 1970. An infinity has the count that Debezium gives it. */
  public static long count(Value value, DataType type) {
    int digits = unitDigits(type);
    long nanosEach = digits == 3 ? 1_000_000 : digits == 6 ? 1000 : 1;
    if (value.kind() == ValueKind.TIME) {
      return value.asLong() / nanosEach;
    }
    if (value.isInfinite()) {
      return value.asLong() > 0
          ? LogicalType.DEBEZIUM_INFINITY
          : LogicalType.DEBEZIUM_MINUS_INFINITY;
    }
    try {
      long count =
          Math.addExact(
              Math.multiplyExact(value.asLong(), BILLION / nanosEach), value.nanos() / nanosEach);
      if (count > LogicalType.DEBEZIUM_MINUS_INFINITY && count < LogicalType.DEBEZIUM_INFINITY) {
        return count;
      }
    } catch (ArithmeticException e) {
      throw outOfRange();
    }
    throw outOfRange();
  }

  private static BadRowException outOfRange() {
    return new BadRowException("the timestamp is too far from 1970 for this format");
  }

  private static Carrier integer(int bits) {
    if (bits <= Short.SIZE) {
      return bits <= Byte.SIZE ? INT8 : INT16;
    }
    if (bits <= Long.SIZE) {
      return bits <= Integer.SIZE ? INT32 : INT64;
    }
    return DECIMAL;
  }
}
