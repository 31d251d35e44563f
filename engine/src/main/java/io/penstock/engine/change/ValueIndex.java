package io.penstock.engine.change;

import io.penstock.spi.bytes.ByteSink;
import io.penstock.spi.bytes.Words;
import java.util.Arrays;
import java.util.concurrent.ThreadLocalRandom;

/**
 * A hash map from the bytes of some values to a number, with no object for each entry. Its hash is
 * seeded at random, so that values cannot be chosen to collide.
 */
final class ValueIndex {
  private final long seed = ThreadLocalRandom.current().nextLong();
  private final long multiplier = ThreadLocalRandom.current().nextLong() | 1;
  private final ByteSink values = new ByteSink(0);

  /** Entries count from one, so zero is a free slot. At most half of the slots are taken. */
  private final int[] slots;

  private final int[] ends;
  private final int[] numbers;
  private int size;

  /** The index never grows, so the capacity must cover all the distinct values that are put. */
  ValueIndex(int capacity) {
    slots = new int[4 * Integer.highestOneBit(capacity + 1)];
    ends = new int[capacity + 1];
    numbers = new int[capacity + 1];
  }

  /** Maps the bytes to the number unless they are present, and returns the number they map to. */
  int putIfAbsent(byte[] bytes, int from, int to, int number) {
    int mask = slots.length - 1;
    int slot = hash(bytes, from, to) & mask;
    for (int entry = slots[slot]; entry != 0; entry = slots[slot]) {
      if (Arrays.equals(bytes, from, to, values.array(), ends[entry - 1], ends[entry])) {
        return numbers[entry];
      }
      slot = (slot + 1) & mask;
    }
    values.put(bytes, from, to - from);
    slots[slot] = ++size;
    ends[size] = values.size();
    numbers[size] = number;
    return number;
  }

  private int hash(byte[] bytes, int from, int to) {
    long hash = seed;
    int at = from;
    for (; at + Long.BYTES <= to; at += Long.BYTES) {
      hash = mix(hash ^ Words.at(bytes, at));
    }
    long rest = 1;
    for (; at < to; at++) {
      rest = rest << Byte.SIZE | (bytes[at] & 0xFF);
    }
    return (int) mix(mix(hash ^ rest));
  }

  /** Folds the two halves of the whole product, so that each bit depends on all others. */
  private long mix(long word) {
    return word * multiplier ^ Math.multiplyHigh(word, multiplier);
  }
}
