package io.penstock.exporter.record;

import io.penstock.exporter.KeyRange;
import io.penstock.exporter.RangePosition;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Consecutive records of one range, each with the position to resume from after it. A batch does
 * not change once it is handed over.
 */
public final class RecordBatch {
  private static final int FIRST_CAPACITY = 256;

  /** What a record costs in memory beyond its bytes. */
  private static final int OVERHEAD = 64;

  private final KeyRange range;
  private final RecordPositions places;
  private @Nullable Object[] keys = new Object[FIRST_CAPACITY];
  private Object[] values = new Object[FIRST_CAPACITY];
  private int size;
  private int weight;
  private long startedAt;

  public RecordBatch(KeyRange range, RangePosition before) {
    this.range = range;
    places = new RecordPositions(before);
  }

  public KeyRange range() {
    return range;
  }

  /** It can be 0, in a batch that only marks the end of its range. */
  public int size() {
    return size;
  }

  public @Nullable Object key(int record) {
    return keys[record];
  }

  public Object value(int record) {
    return values[record];
  }

  public RecordPositions places() {
    return places;
  }

  /** Where to resume once the whole batch is delivered. */
  public RangePosition end() {
    return places.end();
  }

  /** Roughly the bytes of memory that it holds. */
  public int weight() {
    return weight;
  }

  /** The bytes of its keys and values; for Structs, roughly their memory. */
  public long bytes() {
    return weight - (long) size * OVERHEAD;
  }

  /** The nano time at which its first row was read. */
  public long startedAt() {
    return startedAt;
  }

  void add(@Nullable Object key, Object value, int recordBytes) {
    if (size == 0) {
      startedAt = System.nanoTime();
    }
    if (size == values.length) {
      keys = Arrays.copyOf(keys, 2 * size);
      values = Arrays.copyOf(values, 2 * size);
    }
    keys[size] = key;
    values[size++] = value;
    weight += recordBytes + OVERHEAD;
  }
}
