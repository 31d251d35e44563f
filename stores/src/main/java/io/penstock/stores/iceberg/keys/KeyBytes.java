package io.penstock.stores.iceberg.keys;

import io.penstock.spi.bytes.ByteSink;
import io.penstock.spi.row.Value;
import io.penstock.spi.row.ValueKind;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;

/**
 * Encodes keys, so that two have the same bytes exactly if their values are equal. No key's bytes
 * begin with those of another. Integers and times keep their order, so that keys which rise fall
 * into few blocks of the index.
 */
final class KeyBytes {
  /** A longer key is replaced by its SHA-256. */
  static final int MAX_LENGTH = 64;

  private static final int NULL = 0;
  private static final int PRESENT = 1;
  private static final int DIGEST = 2;
  private static final int ZERO = 16;
  private static final int LONG_LENGTH = 255;

  private KeyBytes() {}

  /** Appends the length of the key, in one byte, and the key in these slots. */
  static void write(Value[] values, int[] slots, ByteSink out) {
    int start = out.reserve(1) + 1;
    for (int slot : slots) {
      write(values[slot], out);
    }
    if (out.size() - start > MAX_LENGTH) {
      MessageDigest digest = sha256();
      digest.update(out.array(), start, out.size() - start);
      out.truncate(start);
      out.putByte(DIGEST);
      out.put(digest.digest());
    }
    out.array()[start - 1] = (byte) (out.size() - start);
  }

  private static void write(Value value, ByteSink out) {
    if (value.kind() == ValueKind.LONG) {
      writeInteger(value.asLong(), out);
      return;
    }
    out.putByte(value.isMissing() ? NULL : PRESENT);
    switch (value.kind()) {
      case ABSENT, NULL -> {}
      case BOOLEAN -> out.putByte(value.asBoolean() ? 1 : 0);
      case LONG, DATE, TIME -> out.putLong(value.asLong() ^ Long.MIN_VALUE);
      // The sum makes -0.0 equal to 0.0, and doubleToLongBits has one NaN.
      case FLOAT, DOUBLE -> out.putLong(Double.doubleToLongBits(value.asDouble() + 0.0));
      case TIMESTAMP, INSTANT -> {
        out.putLong(value.asLong() ^ Long.MIN_VALUE);
        out.putInt(value.nanos());
      }
      case UUID, INTERVAL -> {
        out.putLong(value.high());
        out.putLong(value.asLong());
      }
      case DECIMAL, BIG_DECIMAL -> {
        // All values of a column have its scale.
        byte[] digits = value.asBigDecimal().unscaledValue().toByteArray();
        putLength(digits.length, out);
        out.put(digits);
      }
      case NUMBER, TEXT, BYTES, JSON -> {
        putLength(value.length(), out);
        out.put(value.bytes(), value.offset(), value.length());
      }
      case LIST -> {
        putLength(value.size(), out);
        for (int i = 0; i < value.size(); i++) {
          write(value.child(i), out);
        }
      }
      case MAP -> writeSortedEntries(value, out);
    }
  }

  /** The first byte tells the sign and how many bytes follow, which are as few as can be. */
  private static void writeInteger(long number, ByteSink out) {
    int count = Long.BYTES - Long.numberOfLeadingZeros(number < 0 ? ~number : number) / Byte.SIZE;
    out.putByte(number < 0 ? ZERO - 1 - count : ZERO + count);
    for (int shift = (count - 1) * Byte.SIZE; shift >= 0; shift -= Byte.SIZE) {
      out.putByte((int) (number >>> shift));
    }
  }

  private static void writeSortedEntries(Value map, ByteSink out) {
    List<byte[]> entries = new ArrayList<>();
    ByteSink entry = new ByteSink(MAX_LENGTH);
    for (int i = 0; i < map.size(); i += 2) {
      write(map.child(i), entry);
      write(map.child(i + 1), entry);
      entries.add(entry.drain());
    }
    entries.sort(Arrays::compare);
    putLength(entries.size(), out);
    entries.forEach(out::put);
  }

  private static void putLength(int length, ByteSink out) {
    out.putByte(Math.min(length, LONG_LENGTH));
    if (length >= LONG_LENGTH) {
      out.putInt(length);
    }
  }

  private static MessageDigest sha256() {
    try {
      return MessageDigest.getInstance("SHA-256");
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException("Every JVM has SHA-256", e);
    }
  }
}
