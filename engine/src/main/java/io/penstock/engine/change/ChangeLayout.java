package io.penstock.engine.change;

import io.penstock.spi.bytes.CapacityEstimate;
import io.penstock.spi.row.Value;
import io.penstock.spi.store.Change;
import io.penstock.spi.store.KeyedTable;
import io.penstock.spi.store.Layout;
import io.penstock.spi.store.Packet;
import io.penstock.spi.store.PacketEncoder;
import io.penstock.spi.store.RowLayout;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Keeps rows as changes, for a {@link ChangePlan} to put in order when their span ends. */
public final class ChangeLayout implements Layout {
  private final ChangeKind kind;
  private final RowCounter counter;
  private final Map<List<Integer>, ChangeKind> kindsWithNulls = new HashMap<>();
  private final Map<Change, RowLayout> layoutsWithNulls = new HashMap<>();
  private final RowLayout storeLayout;
  private final CapacityEstimate capacity = new CapacityEstimate();

  public ChangeLayout(KeyedTable table, Change change, RowCounter counter) {
    this.kind = new ChangeKind(table, change);
    this.counter = counter;
    this.storeLayout = table.layout(change);
  }

  @Override
  public PacketEncoder newPacket(int expectedRows) {
    return new Encoder(expectedRows);
  }

  private final class Encoder implements PacketEncoder {
    private final ChangePacket packet;
    private int markedRows;

    Encoder(int expectedRows) {
      packet = new ChangePacket(kind, expectedRows, capacity.bytesFor(expectedRows));
    }

    @Override
    public void add(Value[] values) {
      List<Integer> nullKey = kind.nullKeyOf(values);
      if (nullKey.isEmpty()) {
        packet.add(kind, values, counter, storeLayout);
        return;
      }
      // Each pattern of nulls has statements of its own, since IS NULL can use an index or a hash
      // join where a null-safe comparison cannot.
      ChangeKind own =
          kindsWithNulls.computeIfAbsent(
              nullKey, nulls -> new ChangeKind(kind.table, kind.change.withNullKey(nulls)));
      RowLayout layout = layoutsWithNulls.computeIfAbsent(own.change, kind.table::layout);
      packet.add(own, values, counter, layout);
    }

    @Override
    public void mark() {
      markedRows = packet.rows();
    }

    @Override
    public void rollBack() {
      packet.truncate(markedRows);
    }

    @Override
    public Packet finish() {
      capacity.learn(packet.encodedBytes(), markedRows);
      // A key without a unique index can have thousands of patterns of nulls.
      kindsWithNulls.clear();
      layoutsWithNulls.clear();
      return packet;
    }
  }
}
