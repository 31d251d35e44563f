package io.penstock.stores.iceberg.keys;

import io.penstock.spi.bytes.ByteSink;
import java.util.Arrays;
import java.util.BitSet;
import java.util.stream.LongStream;

/**
 * Millions of short byte strings in one array, each after a byte with its length. They are known by
 * their numbers, in the order in which they were added. None may begin with another.
 */
final class KeyList {
  private static final int NUMBER_BITS = 24;
  static final int MAX_SIZE = 1 << NUMBER_BITS;

  /** What a long holds of a key beside its number. */
  private static final int BYTES_PER_PASS = (Long.SIZE - NUMBER_BITS) / Byte.SIZE;

  private final ByteSink bytes = new ByteSink(1024);
  private int[] starts = new int[64];
  private int size;

  /** Adds the key whose length is at this place. */
  void add(byte[] source, int at) {
    if (size == starts.length) {
      if (size == MAX_SIZE) {
        throw new IllegalStateException("The list of keys is full");
      }
      starts = Arrays.copyOf(starts, 2 * size);
    }
    starts[size++] = bytes.size();
    bytes.put(source, at, 1 + source[at]);
  }

  int size() {
    return size;
  }

  int byteCount() {
    return bytes.size();
  }

  long heldBytes() {
    return bytes.array().length + (long) Integer.BYTES * starts.length;
  }

  void clear() {
    bytes.truncate(0);
    size = 0;
  }

  /** The key without its length. */
  byte[] get(int key) {
    int from = starts[key] + 1;
    return Arrays.copyOfRange(bytes.array(), from, from + length(key));
  }

  /** Appends the key with its length. */
  void copyTo(int key, ByteSink out) {
    out.put(bytes.array(), starts[key], 1 + length(key));
  }

  /** Compares a key with other bytes, as unsigned. */
  int compare(int key, byte[] other, int from, int to) {
    int start = starts[key] + 1;
    return Arrays.compareUnsigned(bytes.array(), start, start + length(key), other, from, to);
  }

  /** The numbers of all keys, in the order of their bytes. */
  int[] sorted() {
    return sorted(LongStream.range(0, size).toArray());
  }

  int[] sorted(BitSet chosen) {
    return sorted(chosen.stream().asLongStream().toArray());
  }

  private int[] sorted(long[] items) {
    sort(items, 0, items.length, 0);
    int[] order = new int[items.length];
    Arrays.setAll(order, i -> numberIn(items[i]));
    return order;
  }

  /** Sorts by a few bytes at a time, because longs sort far faster than objects do. */
  private void sort(long[] items, int from, int to, int depth) {
    for (int i = from; i < to; i++) {
      int key = numberIn(items[i]);
      items[i] = ((bytesAt(key, depth) << NUMBER_BITS) | key) ^ Long.MIN_VALUE;
    }
    Arrays.sort(items, from, to);
    int deeper = depth + BYTES_PER_PASS;
    int tieStart = from;
    for (int i = from + 1; i <= to; i++) {
      if (i == to || items[i] >>> NUMBER_BITS != items[tieStart] >>> NUMBER_BITS) {
        if (i - tieStart > 1 && length(numberIn(items[tieStart])) > deeper) {
          sort(items, tieStart, i, deeper);
        }
        tieStart = i;
      }
    }
  }

  private long bytesAt(int key, int depth) {
    byte[] array = bytes.array();
    int start = starts[key] + 1;
    int length = length(key);
    long word = 0;
    for (int i = depth; i < depth + BYTES_PER_PASS; i++) {
      word = (word << Byte.SIZE) | (i < length ? Byte.toUnsignedLong(array[start + i]) : 0);
    }
    return word;
  }

  private int length(int key) {
    return bytes.array()[starts[key]];
  }

  private static int numberIn(long item) {
    return (int) item & (MAX_SIZE - 1);
  }
}
