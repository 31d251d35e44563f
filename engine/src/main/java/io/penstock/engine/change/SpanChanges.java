package io.penstock.engine.change;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * All the changes of a span, numbered in their order. Their fields are kept in parallel arrays,
 * indexed by that number, because the garbage collector would take longer to copy an object for
 * each change than planning takes. {@link BufferedChange} and {@link KeyHistory} are views of these
 * arrays.
 */
final class SpanChanges {
  /** The memory that a change takes here, and in the lists and indexes of a plan. */
  static final int BYTES_PER_CHANGE = 96;

  /** Stands for no change. */
  static final int NONE = -1;

  /** What the changes of one kind in one packet have in common. */
  static final class Origin {
    final TableChanges table;

    /** The one instance for all equal kinds of the span. */
    final ChangeKind kind;

    final byte[] buffer;
    final int block;

    private Origin(TableChanges table, ChangeKind kind, byte[] buffer, int block) {
      this.table = table;
      this.kind = kind;
      this.buffer = buffer;
      this.block = block;
    }
  }

  final List<Origin> origins = new ArrayList<>();

  /** An index into {@link #origins}. */
  final int[] origin;

  final int[] message;

  // Offsets into the origin's buffer, which has the key, the other kept values, and then the row.
  final int[] start;
  final int[] keyEnd;
  final int[] rowStart;
  final int[] end;

  /** The number of the first change to the same key. */
  final int[] firstOfKey;

  final int[] previous;
  final BitSet refused = new BitSet();
  final BitSet unvouched = new BitSet();
  final BitSet findsRow = new BitSet();

  // The fields of a KeyHistory, indexed by the number of the key's first change.
  final int[] last;
  final int[] probed;
  private @Nullable OrderMark[] marks = {};

  SpanChanges(int size) {
    origin = new int[size];
    message = new int[size];
    start = new int[size];
    keyEnd = new int[size];
    rowStart = new int[size];
    end = new int[size];
    firstOfKey = new int[size];
    previous = new int[size];
    last = new int[size];
    probed = new int[size];
    Arrays.fill(previous, NONE);
    Arrays.fill(last, NONE);
  }

  static SpanChanges empty() {
    return new SpanChanges(0);
  }

  /** Returns its index in {@link #origins}. */
  int addOrigin(TableChanges table, ChangeKind kind, byte[] buffer, int block) {
    origins.add(new Origin(table, kind, buffer, block));
    return origins.size() - 1;
  }

  BufferedChange get(int number) {
    return new BufferedChange(this, number);
  }

  @Nullable BufferedChange getOrNull(int number) {
    return number == NONE ? null : get(number);
  }

  int size() {
    return origin.length;
  }

  /** Most keys never need a mark, so each is made when it is first asked for. */
  OrderMark markOf(int key) {
    if (marks.length == 0) {
      marks = new OrderMark[size()];
    }
    OrderMark mark = marks[key];
    if (mark == null) {
      mark = new OrderMark();
      marks[key] = mark;
    }
    return mark;
  }

  boolean isOrdered(int key) {
    OrderMark mark = marks.length == 0 ? null : marks[key];
    return mark != null && mark.isOrdered();
  }
}
