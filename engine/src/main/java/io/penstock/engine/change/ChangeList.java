package io.penstock.engine.change;

import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.Iterator;
import java.util.Objects;

/** Some of a span's changes. It keeps only their numbers. */
final class ChangeList implements Iterable<BufferedChange> {
  /** The bits of a number that is not negative. */
  private static final int NUMBER_BITS = Integer.SIZE - 1;

  /** Neighbours whose keys begin with the same {@code offset} bytes. */
  private record Tie(int from, int to, int offset) {}

  private final SpanChanges span;
  private int[] numbers = new int[8];
  private int size;

  ChangeList(SpanChanges span) {
    this.span = span;
  }

  void add(BufferedChange change) {
    if (size == numbers.length) {
      numbers = Arrays.copyOf(numbers, 2 * size);
    }
    numbers[size++] = change.number();
  }

  BufferedChange get(int index) {
    return span.get(numbers[Objects.checkIndex(index, size)]);
  }

  int size() {
    return size;
  }

  boolean isEmpty() {
    return size == 0;
  }

  void clear() {
    size = 0;
  }

  @Override
  public Iterator<BufferedChange> iterator() {
    return new Iterator<>() {
      private int next;

      @Override
      public boolean hasNext() {
        return next < size;
      }

      @Override
      public BufferedChange next() {
        return get(next++);
      }
    };
  }

  /**
   * Sorts by the keys' bytes, which for most types is the order of an index. It packs four bytes of
   * each key with its change's number, sorts those, and goes on to the next bytes where they tie.
   */
  void sortByKey() {
    long[] packed = new long[size];
    Deque<Tie> ties = new ArrayDeque<>();
    for (Tie tie = new Tie(0, size, 0); tie != null; tie = ties.poll()) {
      boolean hasMoreBytes = false;
      for (int i = tie.from; i < tie.to; i++) {
        packed[i] = get(i).keyDigit(tie.offset) << NUMBER_BITS | numbers[i];
        hasMoreBytes |= get(i).keyBytes() > tie.offset + Integer.BYTES;
      }
      Arrays.sort(packed, tie.from, tie.to);
      int from = tie.from;
      for (int i = from; i < tie.to; i++) {
        numbers[i] = (int) (packed[i] & Integer.MAX_VALUE);
        if (i + 1 == tie.to || packed[i + 1] >>> NUMBER_BITS != packed[i] >>> NUMBER_BITS) {
          if (hasMoreBytes && i > from) {
            ties.push(new Tie(from, i + 1, tie.offset + Integer.BYTES));
          }
          from = i + 1;
        }
      }
    }
  }
}
