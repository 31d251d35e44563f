package io.penstock.storage.parquet;

import io.penstock.spi.bytes.Words;
import io.penstock.spi.failure.BadRowException;
import io.penstock.spi.failure.Reason;
import io.penstock.spi.row.Value;
import io.penstock.spi.row.ValueKind;
import io.penstock.spi.type.Field;
import io.penstock.spi.type.TypeKind;
import java.math.BigInteger;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Packs one field for {@link RowEncoder}, into room that has been made for it. */
final class FieldEncoder {
  private static final long NANOS_PER_SECOND = 1_000_000_000;

  private final boolean nullable;
  private final TypeKind kind;
  private final int width;
  private final long ticksPerSecond;
  private final int nanosPerTick;
  private final FieldEncoder[] parts;

  /** The kind of value whose bits go into the file as they are, if there is one. */
  private final @Nullable ValueKind numberKind;

  FieldEncoder(Field field) {
    nullable = field.nullable();
    kind = field.type().kind();
    width = StoredTypes.widthOf(field.type());
    ticksPerSecond = StoredTypes.ticksPerSecond(field.type());
    nanosPerTick = (int) (NANOS_PER_SECOND / ticksPerSecond);
    parts = field.type().fields().stream().map(FieldEncoder::new).toArray(FieldEncoder[]::new);
    numberKind =
        switch (kind) {
          case INT, UINT -> ValueKind.LONG;
          case FLOAT64 -> ValueKind.DOUBLE;
          case BOOLEAN -> ValueKind.BOOLEAN;
          case DECIMAL -> width <= Long.BYTES ? ValueKind.DECIMAL : null;
          default -> null;
        };
  }

  /** The room that any value may need. A number is always stored as eight bytes and then cut. */
  int fixedBytes() {
    return 1 + Math.max(width, Long.BYTES);
  }

  boolean varies() {
    return width == 0;
  }

  /** The room that this value needs beyond that. */
  long moreBytes(Value value) {
    if (!varies() || value.isMissing()) {
      return 0;
    }
    return parts.length == 0 ? value.length() : bytesOfParts(value);
  }

  boolean isNumber(Value value) {
    return value.kind() == numberKind;
  }

  boolean isSlice(Value value) {
    return varies() && parts.length == 0 && !value.isMissing();
  }

  /** Returns where the value ends, as do the methods that put a part of it. */
  int encode(Value value, byte[] out, int from) {
    if (value.isMissing()) {
      return putNull(out, from);
    }
    int at = putPresent(out, from);
    return switch (kind) {
      case INT, FLOAT64, BOOLEAN -> putNumber(value.asLong(), out, at);
      case TEXT, ENUM, JSON, BYTES ->
          varies() ? putSlice(value, out, at) : putFixed(value, out, at);
      case TIMESTAMP, INSTANT -> putNumber(ticksOf(value), out, at);
      case UINT, DECIMAL ->
          width <= Long.BYTES && value.kind() != ValueKind.BIG_DECIMAL
              ? putNumber(value.asLong(), out, at)
              : putWide(value, out, at);
      default -> putRarer(value, out, at);
    };
  }

  int putPresent(byte[] out, int at) {
    out[at] = 1;
    return nullable ? at + 1 : at;
  }

  int putNumber(long bits, byte[] out, int at) {
    Words.set(out, at, bits);
    return at + width;
  }

  static int putSlice(Value value, byte[] out, int at) {
    Words.setInt(out, at, value.length());
    System.arraycopy(value.bytes(), value.offset(), out, at + Integer.BYTES, value.length());
    return at + Integer.BYTES + value.length();
  }

  private long bytesOfParts(Value value) {
    long bytes = 0;
    for (int entry = 0; entry < value.size(); entry += parts.length) {
      for (int i = 0; i < parts.length; i++) {
        bytes += parts[i].fixedBytes() + parts[i].moreBytes(value.child(entry + i));
      }
    }
    return bytes;
  }

  private int putNull(byte[] out, int at) {
    if (!nullable) {
      throw new BadRowException("the value is null, and the column is NOT NULL");
    }
    out[at] = 0;
    return at + 1;
  }

  private int putFixed(Value value, byte[] out, int at) {
    if (value.length() != width) {
      throw new BadRowException(Reason.plain("the column takes exactly " + width + " bytes"));
    }
    System.arraycopy(value.bytes(), value.offset(), out, at, width);
    return at + width;
  }

  private int putWide(Value value, byte[] out, int at) {
    BigInteger unscaled =
        value.kind() == ValueKind.BIG_DECIMAL
            ? value.asBigDecimal().unscaledValue()
            : BigInteger.valueOf(value.asLong());
    if (width <= Long.BYTES) {
      return putNumber(unscaled.longValue(), out, at);
    }
    byte[] digits = unscaled.toByteArray();
    int start = at + width - digits.length;
    Arrays.fill(out, at, start, (byte) (digits[0] < 0 ? -1 : 0));
    System.arraycopy(digits, 0, out, start, digits.length);
    return at + width;
  }

  private int putRarer(Value value, byte[] out, int at) {
    return switch (kind) {
      case FLOAT32 -> putNumber(Float.floatToIntBits((float) value.asDouble()), out, at);
      case TIME -> putNumber(value.asLong() / nanosPerTick, out, at);
      case DATE -> {
        if (value.asLong() != (int) value.asLong()) {
          throw new BadRowException("the date is outside the range of Parquet's dates");
        }
        yield putNumber(value.asLong(), out, at);
      }
      case UUID -> {
        Words.set(out, at + Long.BYTES, Long.reverseBytes(value.asLong()));
        yield putNumber(Long.reverseBytes(value.high()), out, at);
      }
      case STRUCT -> putParts(value, out, at);
      default -> {
        Words.setInt(out, at, value.size() / parts.length);
        yield putParts(value, out, at + Integer.BYTES);
      }
    };
  }

  private int putParts(Value value, byte[] out, int from) {
    int at = from;
    for (int entry = 0; entry < value.size(); entry += parts.length) {
      for (int i = 0; i < parts.length; i++) {
        at = parts[i].encode(value.child(entry + i), out, at);
      }
    }
    return at;
  }

  private long ticksOf(Value time) {
    try {
      return Math.addExact(
          Math.multiplyExact(time.asLong(), ticksPerSecond), time.nanos() / nanosPerTick);
    } catch (ArithmeticException e) {
      throw new BadRowException(
          Reason.plain(
              "the time is outside the range of Parquet's timestamps"
                  + (nanosPerTick == 1 ? ", which with nanoseconds is 1677 to 2262" : "")));
    }
  }
}
