package io.penstock.stores.postgres.export;

import io.penstock.spi.failure.BadRowException;
import io.penstock.spi.failure.FatalException;
import io.penstock.spi.row.Value;
import io.penstock.spi.row.ValueKind;
import io.penstock.spi.type.TypeKind;
import io.penstock.stores.postgres.BinaryNumerics;
import io.penstock.stores.postgres.BinaryTimes;
import io.penstock.stores.postgres.PostgresType;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.UUID;

/** Reads values in PostgreSQL's binary format. Slices point into the message. */
public final class BinaryReader {
  private static final VarHandle SHORT =
      MethodHandles.byteArrayViewVarHandle(short[].class, ByteOrder.BIG_ENDIAN);
  private static final VarHandle INT =
      MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.BIG_ENDIAN);
  private static final VarHandle LONG =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.BIG_ENDIAN);
  private static final long MICROS = 1_000_000;
  private static final long EPOCH_SECOND = BinaryTimes.EPOCH_DAY * BinaryTimes.SECONDS_PER_DAY;
  private static final int GROUP_DIGITS = BinaryNumerics.GROUP_DIGITS;
  private static final int GROUPS_IN_LONG = 4;

  private byte[] bytes = {};
  private int at;

  public void open(byte[] message, int from) {
    bytes = message;
    at = from;
  }

  /** Where in the message the next read begins. */
  public int offset() {
    return at;
  }

  public byte readByte() {
    return bytes[at++];
  }

  /** Reads text that a zero byte ends. */
  public String readName() {
    int from = at;
    while (bytes[at] != 0) {
      at++;
    }
    return new String(bytes, from, at++ - from, StandardCharsets.UTF_8);
  }

  public void skip(int count) {
    at += count;
  }

  public short readShort() {
    at += Short.BYTES;
    return (short) SHORT.get(bytes, at - Short.BYTES);
  }

  public int readInt() {
    at += Integer.BYTES;
    return (int) INT.get(bytes, at - Integer.BYTES);
  }

  /** Reads a value after its length. */
  public void read(PostgresType type, Value into) {
    int length = readInt();
    if (length < 0) {
      into.setNull();
      return;
    }
    int end = at + length;
    switch (type.wire()) {
      case BOOL -> into.setBoolean(bytes[at] != 0);
      case INT2 -> into.setLong(readShort());
      case INT4 -> into.setLong(readInt());
      case INT8 -> into.setLong(readLong());
      case FLOAT4 -> into.setFloat(Float.intBitsToFloat(readInt()));
      case FLOAT8 -> into.setDouble(Double.longBitsToDouble(readLong()));
      case NUMERIC -> readNumeric(into);
      case CHAR -> into.setText(oneByteText(bytes[at]));
      case RAW, TEXT_FORM, NAME ->
          into.setSlice(sliceKind(type.logical().kind()), bytes, at, length);
      case JSONB -> into.setSlice(ValueKind.JSON, bytes, at + 1, length - 1);
      case DATE -> readDate(into);
      case TIME -> into.setTime(readLong() * 1000);
      case TIMESTAMP -> readTimestamp(type.logical().kind(), into);
      case INTERVAL, FINITE_INTERVAL -> {
        long micros = readLong();
        int days = readInt();
        into.setInterval(readInt(), days, micros);
      }
      case UUID -> into.setUuid(readLong(), readLong());
      case ARRAY -> readArray(type.element(), into);
    }
    at = end;
  }

  public long readLong() {
    at += Long.BYTES;
    return (long) LONG.get(bytes, at - Long.BYTES);
  }

  /** As the server prints it, since a byte above 127 is not UTF-8. */
  private static String oneByteText(byte character) {
    if (character < 0) {
      return "\\" + Integer.toOctalString(character & 0xFF);
    }
    return character == 0 ? "" : Character.toString(character);
  }

  private static ValueKind sliceKind(TypeKind kind) {
    if (kind == TypeKind.BYTES) {
      return ValueKind.BYTES;
    }
    return kind == TypeKind.JSON ? ValueKind.JSON : ValueKind.TEXT;
  }

  private void readDate(Value into) {
    int day = readInt();
    if (day == Integer.MAX_VALUE || day == Integer.MIN_VALUE) {
      into.setDate(day > 0 ? Value.INFINITY : Value.MINUS_INFINITY);
    } else {
      into.setDate(day + BinaryTimes.EPOCH_DAY);
    }
  }

  private void readTimestamp(TypeKind kind, Value into) {
    long micros = readLong();
    boolean infinite = micros == Value.INFINITY || micros == Value.MINUS_INFINITY;
    long seconds = infinite ? micros : Math.floorDiv(micros, MICROS) + EPOCH_SECOND;
    int nanos = infinite ? 0 : (int) Math.floorMod(micros, MICROS) * 1000;
    if (kind == TypeKind.INSTANT) {
      into.setInstant(seconds, nanos);
    } else {
      into.setTimestamp(seconds, nanos);
    }
  }

  private void readNumeric(Value into) {
    int groups = readShort() & 0xFFFF;
    int weight = readShort();
    int sign = readShort() & 0xFFFF;
    int scale = readShort();
    if (sign == BinaryNumerics.NAN) {
      into.setDouble(Double.NaN);
      return;
    }
    if (sign == BinaryNumerics.INFINITY || sign == BinaryNumerics.MINUS_INFINITY) {
      into.setDouble(
          sign == BinaryNumerics.INFINITY ? Double.POSITIVE_INFINITY : Double.NEGATIVE_INFINITY);
      return;
    }
    int signum = sign == BinaryNumerics.NEGATIVE ? -1 : 1;
    int padding = BinaryNumerics.padding(scale);
    // Groups of zeros at the end are not sent.
    int allGroups = weight + 1 + (scale + padding) / GROUP_DIGITS;
    if (allGroups <= GROUPS_IN_LONG) {
      long digits = 0;
      for (int i = 0; i < allGroups; i++) {
        digits = digits * BinaryNumerics.BASE + (i < groups ? readShort() : 0);
      }
      into.setDecimal(signum * digits / BinaryNumerics.powerOfTen(padding), scale);
      return;
    }
    StringBuilder digits = new StringBuilder(signum < 0 ? "-0" : "0");
    for (int i = 0; i < groups; i++) {
      digits.append(Integer.toString(BinaryNumerics.BASE + readShort()), 1, 1 + GROUP_DIGITS);
    }
    into.setDecimal(
        new BigDecimal(digits.toString())
            .scaleByPowerOfTen((weight + 1 - groups) * GROUP_DIGITS)
            .setScale(scale, RoundingMode.UNNECESSARY));
  }

  private void readArray(PostgresType element, Value into) {
    int dimensions = readInt();
    // The flag for nulls and the element type; then a size and a lower bound for each dimension.
    skip(2 * Integer.BYTES);
    int sizesAt = at;
    for (int i = 0; i < dimensions; i++) {
      skip(Integer.BYTES);
      if (readInt() != 1) {
        throw new BadRowException(
            "an array's subscripts do not start at 1, which a list cannot represent (setting it to its own slice [:] renumbers them)");
      }
    }
    readLevel(element, sizesAt, dimensions, into);
  }

  private void readLevel(PostgresType element, int sizeAt, int dimensions, Value into) {
    into.setList();
    int size = dimensions == 0 ? 0 : (int) INT.get(bytes, sizeAt);
    // An empty array has no dimensions, so each level takes bytes, and a wrong size soon runs out
    // of them.
    if (dimensions != 0 && size <= 0) {
      throw new FatalException("PostgreSQL sent an array with a dimension of " + size + ".");
    }
    for (int i = 0; i < size; i++) {
      if (dimensions == 1) {
        read(element, into.addChild());
      } else {
        readLevel(element, sizeAt + 2 * Integer.BYTES, dimensions - 1, into.addChild());
      }
    }
  }
}
