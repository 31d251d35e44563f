package io.penstock.spi.row;

import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A reusable row: a {@link Shape} and one {@link Value} for each of its fields. */
public final class Row {
  private Shape shape = Shape.undeclared(List.of());
  private Operation operation = Operation.PUT;
  private Value[] values = {};
  private @Nullable ExtraFields extras;
  private @Nullable Supplier<Row> message;

  public Shape shape() {
    return shape;
  }

  /** Changes the shape. Slots keep their contents, and slots never used before are absent. */
  public void shape(Shape newShape) {
    shape = newShape;
    ensureSlots(newShape.size());
  }

  /** Makes room for fields that a reader meets before it knows the row's whole shape. */
  public void ensureSlots(int count) {
    int had = values.length;
    if (had < count) {
      values = Arrays.copyOf(values, Math.max(count, 2 * had));
      for (int i = had; i < values.length; i++) {
        values[i] = new Value();
      }
    }
  }

  public Value value(int field) {
    return values[field];
  }

  /** The bytes of the first so many values, counting one for each that is no slice. */
  public long dataBytes(int fields) {
    long bytes = 0;
    for (int i = 0; i < fields; i++) {
      bytes += values[i].dataBytes();
    }
    return bytes;
  }

  /** Releases the messages that its slots point into, and of the room that they took. */
  public void release() {
    for (Value value : values) {
      value.release();
    }
  }

  /** The fields that the shape leaves out, or null if there are none. */
  public @Nullable ExtraFields extras() {
    return extras;
  }

  public void extras(@Nullable ExtraFields newExtras) {
    extras = newExtras;
  }

  /**
   * The record as it was sent: this row, unless it was flattened or taken from a nested member. A
   * list of rows is replaced there by this row's element. The call may parse the record again.
   */
  public Row message() {
    return message == null ? this : message.get();
  }

  public void message(Supplier<Row> supplier) {
    message = supplier;
  }

  public Operation operation() {
    return operation;
  }

  public void operation(Operation newOperation) {
    operation = newOperation;
  }
}
