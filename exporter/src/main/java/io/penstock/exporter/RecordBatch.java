package io.penstock.exporter;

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

  private final Range range;
  private final Places places;
  private @Nullable Object[] keys = new Object[FIRST_CAPACITY];
  private Object[] values = new Object[FIRST_CAPACITY];
  private int size;
  private int weight;
  private long startedAt;

  RecordBatch(Range range, Position before) {
    this.range = range;
    places = new Places(before);
  }

  public Range range() {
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

  public Places places() {
    return places;
  }

  /** Where to resume once the whole batch is delivered. */
  public Position end() {
    return places.end();
  }

  /** Roughly the bytes of memory that it holds. */
  public int weight() {
    return weight;
  }

  /** The bytes of its keys and values; for Structs, roughly their memory. */
  long bytes() {
    return weight - (long) size * OVERHEAD;
  }

  /** The nano time at which its first row was read. */
  long startedAt() {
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
