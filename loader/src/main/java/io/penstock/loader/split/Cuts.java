package io.penstock.loader.split;

import java.util.Arrays;
import java.util.zip.CRC32C;

/** The records that end within one stretch of an array. */
final class Cuts {
  private static final int STRIDE = 4;

  private final CRC32C checksum = new CRC32C();
  private int[] numbers;
  private int size;

  /** Where the record starts that is still open at the stretch's end, or else that end. */
  int rest;

  Cuts(int expectedRecords) {
    numbers = new int[STRIDE * (expectedRecords + 1)];
  }

  void add(byte[] text, int from, int to, int innerBreaks) {
    int at = STRIDE * size++;
    if (at == numbers.length) {
      numbers = Arrays.copyOf(numbers, 2 * at);
    }
    checksum.reset();
    checksum.update(text, from, to - from);
    numbers[at] = from;
    numbers[at + 1] = to;
    numbers[at + 2] = innerBreaks;
    numbers[at + 3] = (int) checksum.getValue();
  }

  int size() {
    return size;
  }

  int from(int record) {
    return numbers[STRIDE * record];
  }

  int to(int record) {
    return numbers[STRIDE * record + 1];
  }

  /** The line breaks inside its quotes. */
  int innerBreaks(int record) {
    return numbers[STRIDE * record + 2];
  }

  int checksum(int record) {
    return numbers[STRIDE * record + 3];
  }
}
