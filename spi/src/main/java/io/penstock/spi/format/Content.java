package io.penstock.spi.format;

import io.penstock.spi.row.Row;
import io.penstock.spi.row.Value;
import java.util.List;

/** What a {@link RowWriter} puts in a field. */
public sealed interface Content {
  /**
   * The value in this slot of each row.
   *
   * @param isSteady whether it is a whole number that mostly stays the same from row to row
   */
  record Slot(int index, boolean isSteady) implements Content {
    public Slot(int index) {
      this(index, false);
    }
  }

  /** The same value in every message, which a format may therefore encode only once. */
  record Constant(Value value) implements Content {}

  /** A struct, with one content for each of its fields. */
  record Members(List<Content> contents) implements Content {}

  static List<Content> slots(List<Integer> indexes) {
    return indexes.stream().<Content>map(Slot::new).toList();
  }

  /** The value of anything but a struct's members. */
  default Value in(Row row) {
    return this instanceof Slot slot ? row.value(slot.index()) : ((Constant) this).value();
  }
}
