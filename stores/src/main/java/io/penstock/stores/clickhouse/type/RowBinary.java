package io.penstock.stores.clickhouse.type;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.penstock.spi.bytes.ByteSink;
import java.math.BigInteger;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;

/** The primitives of the RowBinary formats, which are little-endian. */
public final class RowBinary {
  private RowBinary() {}

  public static void putLength(ByteSink out, long length) {
    long rest = length;
    for (; rest >= 0x80; rest >>>= 7) {
      out.putByte((int) rest | 0x80);
    }
    out.putByte((int) rest);
  }

  public static void putString(ByteSink out, String text) {
    byte[] bytes = text.getBytes(UTF_8);
    putLength(out, bytes.length);
    out.put(bytes);
  }

  public static void putInteger(ByteSink out, long value, int width) {
    switch (width) {
      case 1 -> out.putByte((int) value);
      case 2 -> out.putShort(Short.reverseBytes((short) value));
      case 4 -> out.putInt(Integer.reverseBytes((int) value));
      default -> {
        out.putLong(Long.reverseBytes(value));
        for (int written = Long.BYTES; written < width; written += Long.BYTES) {
          out.putLong(value >> 63);
        }
      }
    }
  }

  public static void putInteger(ByteSink out, BigInteger value, int width) {
    byte[] bigEndian = value.toByteArray();
    for (int i = 1; i <= width; i++) {
      out.putByte(i <= bigEndian.length ? bigEndian[bigEndian.length - i] : value.signum() >> 1);
    }
  }

  public static long getLength(ByteBuffer in) {
    long length = 0;
    for (int shift = 0; ; shift += 7) {
      byte next = in.get();
      length |= (next & 0x7FL) << shift;
      if (next >= 0) {
        return length;
      }
    }
  }

  /** Moves past so many bytes, and returns where they start. */
  static int skip(ByteBuffer in, long count) {
    int start = in.position();
    if (count > in.remaining()) {
      throw new BufferUnderflowException();
    }
    in.position(start + (int) count);
    return start;
  }

  public static String getString(ByteBuffer in) {
    long length = getLength(in);
    return UTF_8.decode(in.slice(skip(in, length), (int) length)).toString();
  }

  /** Reads up to eight bytes. */
  static long getInteger(ByteBuffer in, int width) {
    return switch (width) {
      case 1 -> in.get();
      case 2 -> in.getShort();
      case 4 -> in.getInt();
      default -> in.getLong();
    };
  }

  static BigInteger getBigInteger(ByteBuffer in, int width, boolean signed) {
    byte[] bigEndian = new byte[width];
    for (int i = width - 1; i >= 0; i--) {
      bigEndian[i] = in.get();
    }
    return signed ? new BigInteger(bigEndian) : new BigInteger(1, bigEndian);
  }
}
