package io.penstock.storage.parquet;

import io.penstock.spi.bytes.ByteSink;
import java.io.IOException;
import org.apache.parquet.bytes.BytesUtils;

/** Where the columns of one file put their pages together, one after another. */
final class PageBuffer {
  final PageCodec codec;
  private final int zstdLevel;
  private final ByteSink page = new ByteSink(0);
  private final ByteSink scratch = new ByteSink(0);
  private int[] numbers = {};

  PageBuffer(PageCodec codec, int zstdLevel) {
    this.zstdLevel = zstdLevel;
    this.codec = codec;
  }

  /** Room for the numbers that {@link #putIds} writes. */
  int[] numbers(int count) {
    if (numbers.length < RunLengthEncoder.roomFor(count)) {
      numbers = new int[RunLengthEncoder.roomFor(count)];
    }
    return numbers;
  }

  int size() {
    return page.size();
  }

  void truncate(int size) {
    page.truncate(size);
  }

  void putLevels(ByteSink levels, int highest) {
    int[] wide = numbers(levels.size());
    byte[] narrow = levels.array();
    for (int i = 0; i < levels.size(); i++) {
      wide[i] = Byte.toUnsignedInt(narrow[i]);
    }
    putWithLength(
        () ->
            RunLengthEncoder.put(
                wide, levels.size(), BytesUtils.getWidthFromMaxInt(highest), page));
  }

  void putHighestLevels(int count, int highest) {
    putWithLength(
        () ->
            RunLengthEncoder.putRun(highest, count, BytesUtils.getWidthFromMaxInt(highest), page));
  }

  void putIds(int count, int highest) {
    int bits = BytesUtils.getWidthFromMaxInt(highest);
    page.putByte(bits);
    RunLengthEncoder.put(numbers, count, bits, page);
  }

  void putPlain(ByteSink values) {
    page.put(values.array(), 0, values.size());
  }

  /** Packs booleans that have a byte each. */
  void putBits(ByteSink booleans) {
    byte[] values = booleans.array();
    for (int from = 0; from < booleans.size(); from += Byte.SIZE) {
      int bits = 0;
      for (int i = Math.min(from + Byte.SIZE, booleans.size()) - 1; i >= from; i--) {
        bits = bits << 1 | values[i];
      }
      page.putByte(bits);
    }
  }

  /** Returns the compressed page, and starts the next. */
  byte[] compress() throws IOException {
    byte[] packed = codec.compress(page.array(), page.size(), zstdLevel, scratch);
    page.truncate(0);
    return packed;
  }

  long heldBytes() {
    return (long) page.array().length
        + scratch.array().length
        + (long) Integer.BYTES * numbers.length;
  }

  private void putWithLength(Runnable writing) {
    int lengthAt = page.reserve(Integer.BYTES);
    writing.run();
    page.patchInt(lengthAt, Integer.reverseBytes(page.size() - lengthAt - Integer.BYTES));
  }
}
