package io.penstock.spi.row;

import io.penstock.spi.bytes.ByteSink;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;

/**
 * Keeps values as bytes, in memory only. Two converted values of one column have the same bytes
 * exactly if they are identical.
 */
@SuppressWarnings("EnumOrdinal") // The bytes never outlive the process.
public final class ValueCodec {
  private static final ValueKind[] KINDS = ValueKind.values();

  private ValueCodec() {}

  public static void write(Value value, ByteSink out) {
    ValueKind kind = value.kind();
    if (kind == ValueKind.BIG_DECIMAL) {
      writeBig(value.asBigDecimal(), out);
      return;
    }
    out.putByte(kind.ordinal());
    switch (kind) {
      case ABSENT, NULL, BIG_DECIMAL -> {}
      case BOOLEAN, LONG, FLOAT, DOUBLE, DATE, TIME -> out.putLong(value.asLong());
      case DECIMAL, TIMESTAMP, INSTANT, INTERVAL, UUID -> {
        out.putLong(value.asLong());
        out.putLong(value.high());
      }
      case NUMBER, TEXT, BYTES, JSON -> {
        out.putInt(value.length());
        out.put(value.bytes(), value.offset(), value.length());
      }
      case LIST, MAP -> {
        out.putInt(value.size());
        for (int i = 0; i < value.size(); i++) {
          write(value.child(i), out);
        }
      }
    }
  }

  /** Reads the next value. Its slices point into the buffer's array. */
  public static void read(ByteBuffer in, Value into) {
    ValueKind kind = KINDS[in.get()];
    switch (kind) {
      case ABSENT, NULL -> into.set(kind, 0, 0);
      case BOOLEAN, LONG, FLOAT, DOUBLE, DATE, TIME -> into.set(kind, in.getLong(), 0);
      case DECIMAL, TIMESTAMP, INSTANT, INTERVAL, UUID ->
          into.set(kind, in.getLong(), in.getLong());
      case NUMBER, TEXT, BYTES, JSON -> {
        int length = in.getInt();
        into.setSlice(kind, in.array(), in.arrayOffset() + in.position(), length);
        in.position(in.position() + length);
      }
      case BIG_DECIMAL -> {
        byte[] digits = new byte[in.getInt()];
        in.get(digits);
        into.setDecimal(new BigDecimal(new BigInteger(digits), in.getInt()));
      }
      case LIST, MAP -> {
        into.setNested(kind);
        for (int left = in.getInt(); left > 0; left--) {
          read(in, into.addChild());
        }
      }
    }
  }

  /** A number of 19 digits can come as either kind of decimal. */
  private static void writeBig(BigDecimal number, ByteSink out) {
    BigInteger unscaled = number.unscaledValue();
    if (unscaled.bitLength() < Long.SIZE) {
      out.putByte(ValueKind.DECIMAL.ordinal());
      out.putLong(unscaled.longValue());
      out.putLong(number.scale());
      return;
    }
    byte[] digits = unscaled.toByteArray();
    out.putByte(ValueKind.BIG_DECIMAL.ordinal());
    out.putInt(digits.length);
    out.put(digits);
    out.putInt(number.scale());
  }
}
