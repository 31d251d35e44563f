package io.penstock.engine.bind;

import io.penstock.spi.row.Value;
import io.penstock.spi.store.Column;
import io.penstock.spi.store.Layout;
import io.penstock.spi.store.Packet;
import io.penstock.spi.store.PacketEncoder;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The columns that some rows fill, and the packet that those rows of a block are going into. */
final class ColumnSet {
  private final Column[] columns;

  private final Layout layout;
  private @Nullable PacketEncoder encoder;
  private int keptRows;
  private int pendingRows;
  private int rowsLastTime = 1;

  ColumnSet(List<Column> columns, Layout layout) {
    this.columns = columns.toArray(Column[]::new);

    this.layout = layout;
  }

  Column column(int index) {
    return columns[index];
  }

  boolean hasPacket() {
    return encoder != null;
  }

  /** Starts a packet for a block of which this many messages are left. */
  void startPacket(int messagesLeft) {
    encoder = layout.newPacket(Math.min(rowsLastTime, messagesLeft));
  }

  void add(Value[] values) {
    pendingRows++;
    encoder().add(values);
  }

  /** Keeps the rows of the current message. */
  void keep() {
    encoder().mark();
    keptRows += pendingRows;
    pendingRows = 0;
  }

  void withdraw() {
    encoder().rollBack();
    pendingRows = 0;
  }

  /** Ends the packet, which is null if all its rows were withdrawn. */
  @Nullable Packet finishPacket() {
    Packet packet = keptRows == 0 ? null : encoder().finish();
    // Blocks vary in size, so a short one only halves what the next packet expects.
    rowsLastTime = Math.max(Math.max(keptRows, 1), rowsLastTime / 2);
    keptRows = 0;
    encoder = null;
    return packet;
  }

  private PacketEncoder encoder() {
    if (encoder == null) {
      throw new IllegalStateException("No packet is open");
    }
    return encoder;
  }
}
