package io.penstock.stores.postgres;

import io.penstock.spi.bytes.ByteSink;
import io.penstock.spi.failure.BadRowException;
import io.penstock.spi.row.Value;
import io.penstock.spi.row.ValueKind;
import java.math.BigDecimal;

/** Writes numerics: groups of four digits, aligned on the decimal point, highest first. */
public final class BinaryNumerics {
  private static final int POSITIVE = 0x0000;
  public static final int NEGATIVE = 0x4000;
  public static final int NAN = 0xC000;
  public static final int INFINITY = 0xD000;
  public static final int MINUS_INFINITY = 0xF000;
  private static final int MAX_SCALE = 16383;
  private static final int MAX_GROUPS = 0xFFFF;
  public static final int GROUP_DIGITS = 4;
  public static final int BASE = 10_000;
  private static final int[] POWERS_OF_TEN = {1, 10, 100, 1000};

  /** A magnitude below this can be padded to a whole group without overflow. */
  private static final long PADDING_LIMIT = Long.MAX_VALUE / 1000;

  private BinaryNumerics() {}

  /** For an exponent below the digits of a group. */
  public static int powerOfTen(int exponent) {
    return POWERS_OF_TEN[exponent];
  }

  static void write(Value value, ByteSink out) {
    long unscaled = value.asLong();
    if (value.kind() == ValueKind.DECIMAL
        && unscaled > -PADDING_LIMIT
        && unscaled < PADDING_LIMIT) {
      writeSmall(unscaled, value.scale(), out);
    } else if (value.kind() == ValueKind.DOUBLE) {
      double special = value.asDouble();
      writeHeader(0, Double.isNaN(special) ? NAN : special > 0 ? INFINITY : MINUS_INFINITY, 0, out);
    } else {
      writeLarge(value.asBigDecimal(), out);
    }
  }

  private static void writeSmall(long unscaled, int scale, ByteSink out) {
    long lowest = 0;
    int lowGroups = 0;
    long rest = Math.abs(unscaled) * POWERS_OF_TEN[padding(scale)];
    // A long has five groups at most: four are stacked in `lowest`, and the fifth stays in `rest`.
    for (; rest != 0 && lowGroups < 4; lowGroups++) {
      lowest = lowest << 16 | rest % BASE;
      rest /= BASE;
    }
    writeHeader(rest == 0 ? lowGroups : 5, unscaled < 0 ? NEGATIVE : POSITIVE, scale, out);
    if (rest != 0) {
      out.putShort((int) rest);
    }
    for (int i = 0; i < lowGroups; i++) {
      out.putShort((int) lowest);
      lowest >>>= 16;
    }
  }

  private static void writeLarge(BigDecimal number, ByteSink out) {
    String digits = number.unscaledValue().abs() + "0".repeat(padding(number.scale()));
    int groups = (digits.length() + GROUP_DIGITS - 1) / GROUP_DIGITS;
    writeHeader(groups, number.signum() < 0 ? NEGATIVE : POSITIVE, number.scale(), out);
    for (int left = groups - 1; left >= 0; left--) {
      int end = digits.length() - left * GROUP_DIGITS;
      out.putShort(Integer.parseInt(digits, Math.max(0, end - GROUP_DIGITS), end, 10));
    }
  }

  private static void writeHeader(int groups, int sign, int scale, ByteSink out) {
    int weight = groups == 0 ? 0 : groups - 1 - (scale + padding(scale)) / GROUP_DIGITS;
    if (scale > MAX_SCALE || weight > Short.MAX_VALUE || groups > MAX_GROUPS) {
      throw new BadRowException(
          "PostgreSQL's numeric holds 131072 digits before the point and 16383 after it");
    }
    out.putInt((4 + groups) * Short.BYTES);
    out.putInt(groups << 16 | (weight & 0xFFFF));
    out.putInt(sign << 16 | Math.max(scale, 0));
  }

  /** The zeros that complete the last group. */
  public static int padding(int scale) {
    return -scale & (GROUP_DIGITS - 1);
  }
}
