package io.penstock.operations.verify;

import io.penstock.spi.bytes.ByteSink;
import java.util.Arrays;

/**
 * Finds the hashes in a bucket that have just one row, and just one change, which wrote that row
 * byte for byte. Most rows are like that, and need no {@link RowCheck}. Since the bytes are
 * compared, a collision of hashes can only send rows to their checks, and never hide one.
 */
final class Pairs {
  private enum State {
    ROW_ALONE,
    PAIRED,
    NEEDS_CHECK
  }

  /** An open-addressed table by hash, of the number of a row plus one. */
  private final int[] slots;

  // These have an element for the first row of each hash.
  private final int[] hashes;
  private final int[] tables;
  private final State[] states;
  private final int[] starts;

  private final ByteSink cells;
  private int rows;
  private long entries;
  private long paired;

  Pairs(int mostRows, int mostBytes) {
    slots = new int[4 * Integer.highestOneBit(mostRows + 1)];
    hashes = new int[mostRows];
    tables = new int[mostRows];
    states = new State[mostRows];
    starts = new int[mostRows + 1];
    cells = new ByteSink(mostBytes);
  }

  /** All rows must come before any change. */
  void addRow(Buckets.Entry row) {
    entries++;
    int slot = slotOf(row.hash);
    if (slots[slot] != 0) {
      states[slots[slot] - 1] = State.NEEDS_CHECK;
      return;
    }
    hashes[rows] = row.hash;
    tables[rows] = row.table;
    states[rows] = State.ROW_ALONE;
    cells.put(row.bytes, row.from, row.to - row.from);
    starts[++rows] = cells.size();
    slots[slot] = rows;
  }

  /** Takes a change, and whether it is certain to have added a row where there was none. */
  void addChange(Buckets.Entry change, boolean addsRow) {
    entries++;
    int row = slots[slotOf(change.hash)] - 1;
    if (row < 0) {
      return;
    }
    if (states[row] == State.ROW_ALONE && addsRow && isSame(row, change)) {
      states[row] = State.PAIRED;
      paired++;
    } else {
      paired -= states[row] == State.PAIRED ? 1 : 0;
      states[row] = State.NEEDS_CHECK;
    }
  }

  boolean isPaired(int hash) {
    int row = slots[slotOf(hash)] - 1;
    return row >= 0 && states[row] == State.PAIRED;
  }

  boolean areAllPaired() {
    return entries == 2 * paired;
  }

  private boolean isSame(int row, Buckets.Entry change) {
    return tables[row] == change.table
        && Arrays.equals(
            cells.array(), starts[row], starts[row + 1], change.bytes, change.from, change.to);
  }

  /** The slot that has this hash, or else a free one. */
  private int slotOf(int hash) {
    int mask = slots.length - 1;
    // A bucket's hashes share their lowest bits.
    int slot = (hash / Buckets.COUNT) & mask;
    while (slots[slot] != 0 && hashes[slots[slot] - 1] != hash) {
      slot = (slot + 1) & mask;
    }
    return slot;
  }
}
