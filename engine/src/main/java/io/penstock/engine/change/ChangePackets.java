package io.penstock.engine.change;

import io.penstock.spi.bytes.ByteSink;
import io.penstock.spi.store.Packet;
import io.penstock.spi.store.RowLayout;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;

/** Joins the encoded rows of changes that are of one kind, and sends them as one packet. */
final class ChangePackets {
  private final Consumer<Packet> store;
  private final Map<ChangeKind, RowLayout> setLayouts = new HashMap<>();
  private final Map<ChangeKind, RowLayout> orderedLayouts = new HashMap<>();

  ChangePackets(Consumer<Packet> store) {
    this.store = store;
  }

  void sendSet(ChangeList rows) {
    send(
        rows,
        setLayouts.computeIfAbsent(rows.get(0).kind(), k -> k.table.layout(k.change.asSet())));
  }

  void sendInOrder(ChangeList rows) {
    send(rows, orderedLayouts.computeIfAbsent(rows.get(0).kind(), k -> k.table.layout(k.change)));
  }

  private void send(ChangeList rows, RowLayout layout) {
    int size = 0;
    for (BufferedChange row : rows) {
      size = Math.addExact(size, row.rowBytes());
    }
    ByteSink bytes = new ByteSink(size);
    for (BufferedChange row : rows) {
      row.copyRowTo(bytes);
    }
    store.accept(layout.pack(bytes, rows.size()));
  }
}
