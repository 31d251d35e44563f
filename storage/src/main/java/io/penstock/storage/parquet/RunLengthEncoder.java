package io.penstock.storage.parquet;

import io.penstock.spi.bytes.ByteSink;
import java.util.Arrays;
import org.apache.parquet.column.values.bitpacking.BytePacker;
import org.apache.parquet.column.values.bitpacking.Packer;

/**
 * Parquet's hybrid of runs and bit packing, for levels and dictionary ids. It looks at eight
 * numbers at a time, where parquet-java's encoder branches on each.
 */
final class RunLengthEncoder {
  private static final int GROUP = 8;

  /** So that the header is one byte, as other writers keep it. */
  private static final int MOST_PACKED_GROUPS = 63;

  private RunLengthEncoder() {}

  /** The array must have room for a group more, which is overwritten. */
  static void put(int[] numbers, int count, int bits, ByteSink out) {
    BytePacker packer = Packer.LITTLE_ENDIAN.newBytePacker(bits);
    Arrays.fill(numbers, count, count + GROUP, 0);
    for (int from = 0; from < count; ) {
      int to = from;
      if (isRun(numbers, from)) {
        while (to < count && numbers[to] == numbers[from]) {
          to++;
        }
        putRun(numbers[from], to - from, bits, out);
      } else {
        do {
          to += GROUP;
        } while (to < count && to - from < MOST_PACKED_GROUPS * GROUP && !isRun(numbers, to));
        int groups = (to - from) / GROUP;
        out.putByte(groups << 1 | 1);
        int at = out.reserve(groups * bits);
        for (int group = 0; group < groups; group++) {
          packer.pack8Values(numbers, from + group * GROUP, out.array(), at + group * bits);
        }
      }
      from = to;
    }
  }

  static void putRun(int number, int count, int bits, ByteSink out) {
    int header = count << 1;
    for (; header > 0x7F; header >>>= 7) {
      out.putByte(header | 0x80);
    }
    out.putByte(header);
    for (int shift = 0; shift < bits; shift += Byte.SIZE) {
      out.putByte(number >>> shift);
    }
  }

  static int roomFor(int count) {
    return count + GROUP;
  }

  private static boolean isRun(int[] numbers, int from) {
    int differences = 0;
    for (int i = 1; i < GROUP; i++) {
      differences |= numbers[from] ^ numbers[from + i];
    }
    return differences == 0;
  }
}
