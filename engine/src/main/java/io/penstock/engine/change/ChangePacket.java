package io.penstock.engine.change;

import io.penstock.spi.bytes.ByteSink;
import io.penstock.spi.row.Value;
import io.penstock.spi.row.ValueCodec;
import io.penstock.spi.store.Packet;
import io.penstock.spi.store.RowLayout;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.IntUnaryOperator;

/**
 * Changes that wait for the end of their span. They are kept in a few arrays, because the garbage
 * collector would copy an object for each of them several times while they wait.
 */
final class ChangePacket implements Packet {
  private static final Value MISSING = new Value();

  // What the index has for each change.
  private static final int NUMBER = 0;
  private static final int MESSAGE = 1;
  private static final int KEY_END = 2;
  private static final int ROW_START = 3;
  private static final int END = 4;
  private static final int FIELDS = 5;

  /** The kind of each change that has no null in its key. */
  final ChangeKind kind;

  private final ByteSink bytes;
  private final List<ChangeKind> kinds;

  /** The changes that may not fit in one of the table's indexes. */
  private final BitSet mayBeTooLarge = new BitSet();

  private int[] index;

  ChangePacket(ChangeKind kind, int expectedRows, int expectedBytes) {
    this.kind = kind;
    bytes = new ByteSink(expectedBytes);
    kinds = new ArrayList<>(expectedRows);
    index = new int[Math.max(1, expectedRows) * FIELDS];
  }

  /** Appends the values that planning needs, the key first, and then the store's encoding. */
  void add(ChangeKind own, Value[] values, RowCounter counter, RowLayout layout) {
    int at = rows() * FIELDS;
    if (at == index.length) {
      index = Arrays.copyOf(index, 2 * at);
    }
    index[at + NUMBER] = counter.next();
    index[at + MESSAGE] = counter.message();
    mayBeTooLarge.set(rows(), !own.indexLimits.surelyFit(values));
    int kept = 0;
    for (; kept < own.keyColumns; kept++) {
      Value value = values[own.keptPositions[kept]];
      // A key must have the same bytes whether its null was explicit or left out.
      ValueCodec.write(value.isMissing() ? MISSING : value, bytes);
    }
    index[at + KEY_END] = bytes.size();
    for (; kept < own.keptPositions.length; kept++) {
      ValueCodec.write(values[own.keptPositions[kept]], bytes);
    }
    index[at + ROW_START] = bytes.size();
    layout.write(values, bytes);
    index[at + END] = bytes.size();
    kinds.add(own);
  }

  int rows() {
    return kinds.size();
  }

  int encodedBytes() {
    return bytes.size();
  }

  /** Keeps only so many changes. */
  void truncate(int rows) {
    kinds.subList(rows, rows()).clear();
    bytes.truncate(startOf(rows));
  }

  Set<ChangeKind> distinctKinds() {
    Set<ChangeKind> distinct = new LinkedHashSet<>(List.of(kind));
    for (ChangeKind own : kinds) {
      if (own != kind) {
        distinct.add(own);
      }
    }
    return distinct;
  }

  /** The number that {@link RowCounter} gave a change, which orders it within its block. */
  int countedAs(int row) {
    return index[row * FIELDS + NUMBER];
  }

  /**
   * Enters the changes in the span's arrays.
   *
   * @param numbering turns {@link #countedAs} into a number in the span
   */
  void unpack(SpanChanges span, TableChanges table, int block, IntUnaryOperator numbering) {
    int usual = originOf(kind, span, table, block);
    for (int row = 0, at = 0; row < rows(); row++, at += FIELDS) {
      ChangeKind own = kinds.get(row);
      int number = numbering.applyAsInt(countedAs(row));
      span.origin[number] = own == kind ? usual : originOf(own, span, table, block);
      span.message[number] = index[at + MESSAGE];
      span.start[number] = startOf(row);
      span.keyEnd[number] = index[at + KEY_END];
      span.rowStart[number] = index[at + ROW_START];
      span.end[number] = index[at + END];
      if (mayBeTooLarge.get(row)) {
        span.get(number).doubt();
      }
    }
  }

  /** It includes what planning needs for its changes when the span ends. */
  @Override
  public long heldBytes() {
    return bytes.array().length
        + (long) index.length * Integer.BYTES
        + (long) rows() * SpanChanges.BYTES_PER_CHANGE;
  }

  private int originOf(ChangeKind own, SpanChanges span, TableChanges table, int block) {
    return span.addOrigin(table, table.kindOf(own.change), bytes.array(), block);
  }

  private int startOf(int row) {
    return row == 0 ? 0 : index[(row - 1) * FIELDS + END];
  }
}
