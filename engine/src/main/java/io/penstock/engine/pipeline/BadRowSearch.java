package io.penstock.engine.pipeline;

import java.util.OptionalInt;

/**
 * Chooses the ranges in which to load messages, some of which the store will refuse. It halves the
 * range that holds a fault, unless the store says where the fault is. Between faults it doubles the
 * range that it tries.
 */
final class BadRowSearch {
  private static final int NONE = -1;

  private final int size;
  private int from;
  private int rangeSize;
  private int lastFault;

  /** A fault lies below this index, if that is above {@link #from}. */
  private int faultBefore;

  private int suspect = NONE;

  BadRowSearch(int size) {
    this.size = size;
    this.rangeSize = size;
  }

  boolean isDone() {
    return from == size;
  }

  /** The start of the range to try next. */
  int from() {
    return from;
  }

  /** Its end. */
  int to() {
    if (suspect != NONE) {
      return Math.max(suspect, from + 1);
    }
    return from
        + (isSearching()
            ? Math.max(1, (faultBefore - from) / 2)
            : Math.min(rangeSize, size - from));
  }

  /** Notes that the range holds a fault, and how many of its rows the store thinks come before. */
  void refused(OptionalInt rowsBefore) {
    faultBefore = to();
    int guess = rowsBefore.orElse(size);
    suspect = guess < faultBefore - from ? from + guess : NONE;
  }

  /** Notes that each message of the range is loaded or rejected. */
  void settled() {
    int to = to();
    boolean wasSuspect = from == suspect;
    if (wasSuspect || to == faultBefore) {
      // The next fault is likely about as far off. Overshooting is cheap if the store points at it.
      int gap = to - lastFault;
      rangeSize = wasSuspect ? 2 * gap : Math.max(1, gap / 2);
      lastFault = to;
      faultBefore = to;
      suspect = NONE;
    } else if (!isSearching()) {
      rangeSize = Math.min(2 * rangeSize, size);
    }
    from = to;
  }

  private boolean isSearching() {
    return from < faultBefore;
  }
}
