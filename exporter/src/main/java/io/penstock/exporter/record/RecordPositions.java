package io.penstock.exporter.record;

import io.penstock.exporter.RangePosition;
import io.penstock.spi.bytes.ByteSink;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;

/**
 * The position after each record of a batch. They are packed, since few are ever looked at, and may
 * be kept without keeping the records.
 */
public final class RecordPositions {
  private static final int FIRST_CAPACITY = 256;

  private final RangePosition before;
  private final ByteSink text = new ByteSink(4096);
  private int[] ends = new int[FIRST_CAPACITY];

  /** For each record, the count of tied rows and then their checksum. */
  private long[] ties = {};

  private int size;
  private boolean done;

  RecordPositions(RangePosition before) {
    this.before = before;
  }

  /** Where to resume once this record and all before it are delivered. */
  public RangePosition after(int record) {
    int from = record == 0 ? 0 : ends[record - 1];
    String place = new String(text.array(), from, ends[record] - from, StandardCharsets.UTF_8);
    boolean tied = 2 * record < ties.length && ties[2 * record] > 0;
    return new RangePosition(
        place,
        tied ? ties[2 * record] : 0,
        tied ? ties[2 * record + 1] : 0,
        done && record == size - 1);
  }

  /** Where to resume once all records are delivered. */
  RangePosition end() {
    return size > 0 ? after(size - 1) : new RangePosition(before.after(), 0, 0, done);
  }

  /** Notes the place of the record that was added last. */
  public void add(ByteSink place, long tied, long checksum) {
    if (size == ends.length) {
      ends = Arrays.copyOf(ends, 2 * size);
    }
    text.put(place.array(), 0, place.size());
    ends[size] = text.size();
    if (tied > 0) {
      if (ties.length <= 2 * size) {
        ties = Arrays.copyOf(ties, 2 * ends.length);
      }
      ties[2 * size] = tied;
      ties[2 * size + 1] = checksum;
    }
    size++;
  }

  /** Notes that no more rows tie with the last one. */
  public void closeTie() {
    if (size > 0 && ties.length >= 2 * size) {
      ties[2 * size - 2] = 0;
    }
  }

  public void markDone() {
    done = true;
  }
}
