package io.penstock.spi.format.schema;

import io.penstock.spi.failure.BadRowException;
import io.penstock.spi.row.Value;
import io.penstock.spi.row.ValueKind;
import io.penstock.spi.type.DataType;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.time.Duration;
import java.util.BitSet;

/**
 * What a schema says that a plain number, text or byte string stands for.
 *
 * @param scale a decimal's fraction digits
 */
public record LogicalType(Encoding encoding, DataType declared, int scale) {
  /** No store holds longer decimals, and their digits take more than linear time to count. */
  private static final int MAX_DECIMAL_BYTES = 1 << 16;

  // Debezium writes these counts, whatever their unit, for PostgreSQL's infinite timestamps.
  static final long DEBEZIUM_INFINITY = 9223372036825200000L;
  static final long DEBEZIUM_MINUS_INFINITY = -9223372036832400000L;

  // And these for infinite dates. Both lie millions of years before any date of PostgreSQL's.
  static final int DEBEZIUM_INFINITE_DAYS = -2147472692;
  static final int DEBEZIUM_MINUS_INFINITE_DAYS = -2147472691;

  private static final long THOUSAND = 1_000;
  private static final long MILLION = 1_000_000;
  private static final long BILLION = 1_000_000_000;

  /** How the plain value is to be read. */
  public enum Encoding {
    /** Text that conversion reads as it would any other. */
    TEXT,
    JSON,
    /** A wall-clock date or time that was written with a Z at its end. */
    LOCAL_TEXT,
    /** A long whose sign bit counts as 2 to the 63rd. */
    UNSIGNED,
    /** Little-endian bytes, which may lack their leading zeros. */
    BITS,
    DAYS,
    TIME_MILLIS,
    TIME_MICROS,
    TIME_NANOS,
    TIMESTAMP_MILLIS,
    TIMESTAMP_MICROS,
    TIMESTAMP_NANOS,
    INSTANT_MILLIS,
    INSTANT_MICROS,
    INSTANT_NANOS,
    INTERVAL_MICROS,
    INTERVAL_NANOS,
    /** Months, days and milliseconds, as unsigned little-endian ints. */
    INTERVAL_BYTES,
    UUID_BYTES,
    /** The unscaled number, in big-endian two's complement. */
    DECIMAL_BYTES,
    /** A record of the scale and then the unscaled bytes. */
    DECIMAL_RECORD,
    /** Bytes that hold, in Avro's encoding, the unscaled bytes and then the scale. */
    DECIMAL_AVRO
  }

  public static LogicalType of(Encoding encoding, DataType declared) {
    return new LogicalType(encoding, declared, 0);
  }

  /** A decimal in bytes, whose precision may be {@link DataType#UNBOUNDED}. */
  public static LogicalType decimal(int precision, int scale) {
    boolean fitsSql = precision > 0 && scale >= 0 && scale <= precision;
    DataType declared = fitsSql ? DataType.decimal(precision, scale) : DataType.ANY_DECIMAL;
    return new LogicalType(Encoding.DECIMAL_BYTES, declared, scale);
  }

  /** Sets a decimal from a slice of unscaled bytes, which may be the same value. */
  public static void setDecimal(Value unscaled, int scale, Value into) {
    if (unscaled.length() > MAX_DECIMAL_BYTES) {
      throw new BadRowException("a decimal is longer than " + MAX_DECIMAL_BYTES + " bytes");
    }
    into.setDecimal(unscaled.bytes(), unscaled.offset(), unscaled.length(), scale);
  }

  /** How long a value of this type is even if its message spends no byte on it. */
  public int paddedBytes() {
    return encoding == Encoding.BITS ? declared.size() : 0;
  }

  /** Rewrites the plain value, which is not null, as what it stands for. */
  public void apply(Value value) {
    long count = value.asLong();
    switch (encoding) {
      case LOCAL_TEXT -> dropZone(value);
      case UNSIGNED -> value.setUnsigned(count);
      case BITS -> spellBits(value);
      case DAYS -> setDate(value, count);
      case TIME_MILLIS -> setTime(value, count, MILLION);
      case TIME_MICROS -> setTime(value, count, THOUSAND);
      case TIME_NANOS -> value.setTime(count);
      case TIMESTAMP_MILLIS -> setTicks(value, ValueKind.TIMESTAMP, THOUSAND);
      case TIMESTAMP_MICROS -> setTicks(value, ValueKind.TIMESTAMP, MILLION);
      case TIMESTAMP_NANOS -> setTicks(value, ValueKind.TIMESTAMP, BILLION);
      case INSTANT_MILLIS -> setTicks(value, ValueKind.INSTANT, THOUSAND);
      case INSTANT_MICROS -> setTicks(value, ValueKind.INSTANT, MILLION);
      case INSTANT_NANOS -> setTicks(value, ValueKind.INSTANT, BILLION);
      case INTERVAL_MICROS -> value.setInterval(0, 0, count);
      case INTERVAL_NANOS -> value.setText(Duration.ofNanos(count).toString());
      case INTERVAL_BYTES -> setInterval(value);
      case UUID_BYTES -> setUuid(value);
      case DECIMAL_BYTES -> setDecimal(value, scale, value);
      case DECIMAL_RECORD -> setVariableDecimal(value);
      case JSON -> value.setSlice(ValueKind.JSON, value.bytes(), value.offset(), value.length());
      case TEXT, DECIMAL_AVRO -> {}
    }
  }

  private static void dropZone(Value text) {
    if (text.length() > 0 && text.bytes()[text.offset() + text.length() - 1] == 'Z') {
      text.setSlice(ValueKind.TEXT, text.bytes(), text.offset(), text.length() - 1);
    }
  }

  private void spellBits(Value value) {
    BitSet bits = BitSet.valueOf(slice(value));
    byte[] digits = new byte[Math.max(1, Math.max(declared.size(), bits.length()))];
    for (int bit = 0; bit < digits.length; bit++) {
      digits[digits.length - 1 - bit] = (byte) (bits.get(bit) ? '1' : '0');
    }
    value.setSlice(ValueKind.TEXT, digits);
  }

  private static void setDate(Value value, long days) {
    if (days == DEBEZIUM_INFINITE_DAYS || days == DEBEZIUM_MINUS_INFINITE_DAYS) {
      value.setDate(days == DEBEZIUM_INFINITE_DAYS ? Value.INFINITY : Value.MINUS_INFINITY);
    } else {
      value.setDate(days);
    }
  }

  private static void setTicks(Value value, ValueKind kind, long perSecond) {
    long count = value.asLong();
    // Debezium 3.7 also writes the extremes of a long, but in nanoseconds those are real times.
    boolean isExtreme =
        (count == Long.MAX_VALUE || count == Long.MIN_VALUE) && perSecond <= 1_000_000;
    if (isExtreme || count == DEBEZIUM_INFINITY || count == DEBEZIUM_MINUS_INFINITY) {
      value.setTicks(kind, count > 0 ? Value.INFINITY : Value.MINUS_INFINITY, 1);
    } else {
      value.setTicks(kind, count, perSecond);
    }
  }

  private static void setTime(Value value, long count, long nanosEach) {
    try {
      value.setTime(Math.multiplyExact(count, nanosEach));
    } catch (ArithmeticException e) {
      throw new BadRowException("the time of day is out of range");
    }
  }

  private static void setInterval(Value value) {
    ByteBuffer parts = slice(value).order(ByteOrder.LITTLE_ENDIAN);
    int months = parts.getInt();
    int days = parts.getInt();
    if (months < 0 || days < 0) {
      throw new BadRowException("the duration has too many months or days");
    }
    value.setInterval(months, days, Integer.toUnsignedLong(parts.getInt()) * THOUSAND);
  }

  private static void setUuid(Value value) {
    ByteBuffer halves = slice(value);
    value.setUuid(halves.getLong(), halves.getLong());
  }

  private static void setVariableDecimal(Value record) {
    Value scale = record.child(1);
    Value unscaled = record.child(3);
    if (scale.kind() != ValueKind.LONG || unscaled.kind() != ValueKind.BYTES) {
      throw new BadRowException("a variable-scale decimal lacks its scale or its value");
    }
    setDecimal(unscaled, (int) scale.asLong(), record);
  }

  private static ByteBuffer slice(Value value) {
    return ByteBuffer.wrap(value.bytes(), value.offset(), value.length());
  }
}
