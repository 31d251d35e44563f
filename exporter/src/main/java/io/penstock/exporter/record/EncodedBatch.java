package io.penstock.exporter.record;

import io.penstock.exporter.event.KeyHeader;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Records in the order in which they are to be sent. It does not change once it is handed over. */
public abstract class EncodedBatch {
  private static final int FIRST_CAPACITY = 256;

  /** What a record costs in memory beyond its bytes. */
  private static final int OVERHEAD = 64;

  private @Nullable Object[] keys = new Object[FIRST_CAPACITY];
  private @Nullable Object[] values = new Object[FIRST_CAPACITY];
  private int size;
  private int weight;
  private long startedAt;

  /** It can be 0, in a batch that only moves a position. */
  public int size() {
    return size;
  }

  public abstract String topic(int record);

  public @Nullable Object key(int record) {
    return keys[record];
  }

  /** Null for a tombstone. */
  public @Nullable Object value(int record) {
    return values[record];
  }

  public @Nullable KeyHeader header(int record) {
    return null;
  }

  /** Says where a record comes from, for a message. */
  public abstract String origin(int record);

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

  public void add(@Nullable Object key, @Nullable Object value, int recordBytes) {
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
