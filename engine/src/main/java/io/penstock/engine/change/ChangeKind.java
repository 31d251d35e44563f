package io.penstock.engine.change;

import io.penstock.spi.row.Value;
import io.penstock.spi.row.ValueCodec;
import io.penstock.spi.store.Change;
import io.penstock.spi.store.Column;
import io.penstock.spi.store.KeyedTable;
import io.penstock.spi.type.DataType;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.stream.IntStream;

/** A change to a table, and how rows of that change are kept: the key first, then the rest. */
final class ChangeKind {
  final KeyedTable table;
  final Change change;

  /**
   * The position in {@code change.columns()} of each value, in the order in which they are kept.
   */
  final int[] keptOrder;

  ChangeKind(KeyedTable table, Change change) {
    this.table = table;
    this.change = change;
    this.keptOrder =
        IntStream.concat(
                change.key().stream().mapToInt(change.columns()::indexOf),
                IntStream.range(0, change.columns().size())
                    .filter(i -> !change.key().contains(change.columns().get(i))))
            .toArray();
  }

  Change.Action action() {
    return change.action();
  }

  /** Reads a kept row into values that are in the order of the change's columns. */
  void read(ByteBuffer row, Value[] values) {
    for (int position : keptOrder) {
      ValueCodec.read(row, values[position]);
    }
  }

  /** The columns of the key that are null in a row of this kind. */
  List<Integer> nullKeyOf(Value[] values) {
    List<Integer> nulls = List.of();
    for (int i = 0; i < change.key().size(); i++) {
      if (values[keptOrder[i]].isMissing()) {
        nulls = nulls.isEmpty() ? new ArrayList<>() : nulls;
        nulls.add(change.key().get(i));
      }
    }
    return nulls;
  }

  Value[] newValues() {
    return IntStream.range(0, keptOrder.length).mapToObj(i -> new Value()).toArray(Value[]::new);
  }

  /** Whether keys with different bytes are sure to be different keys to the store. */
  boolean hasExactKey() {
    return change.key().stream().allMatch(this::comparesBytewise);
  }

  /** Whether an update with these columns leaves nothing of the stored row. */
  boolean replacesWholeRow() {
    return change.columns().size()
        == table.columns().stream().filter(c -> c.fill() != Column.Fill.GENERATED).count();
  }

  private boolean comparesBytewise(int column) {
    DataType type = table.columns().get(column).type();
    return switch (type.kind()) {
      case BOOLEAN, INT, UINT, BYTES, DATE, TIME, TIMESTAMP, INSTANT, UUID, ENUM -> true;
      case DECIMAL -> type.size() != DataType.UNBOUNDED;
      case TEXT -> table.comparesTextBytewise(column);
      default -> false;
    };
  }
}
