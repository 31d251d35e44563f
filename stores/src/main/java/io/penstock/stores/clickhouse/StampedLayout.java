package io.penstock.stores.clickhouse;

import io.penstock.spi.row.Value;
import io.penstock.spi.store.Change;
import io.penstock.spi.store.Layout;
import io.penstock.spi.store.Packet;
import io.penstock.spi.store.PacketEncoder;
import java.util.function.LongSupplier;

/**
 * Follows each row's values with its version and its mark of deletion, for a layout that may take
 * them.
 */
final class StampedLayout implements Layout {
  private final Layout rows;
  private final Versions versions;
  private final LongSupplier offset;
  private final Value[] stamped;
  private final Value version = new Value();

  StampedLayout(Layout rows, Change change, Versions versions, LongSupplier offset) {
    this.rows = rows;
    this.versions = versions;
    this.offset = offset;
    int given = change.columns().size();
    stamped = new Value[given + 2];
    stamped[given] = version;
    stamped[given + 1] = new Value();
    stamped[given + 1].setLong(change.action() == Change.Action.DELETE ? 1 : 0);
  }

  @Override
  public PacketEncoder newPacket(int expectedRows) {
    PacketEncoder packet = rows.newPacket(expectedRows);
    return new PacketEncoder() {
      @Override
      public void add(Value[] values) {
        System.arraycopy(values, 0, stamped, 0, values.length);
        versions.set(values, offset.getAsLong(), version);
        packet.add(stamped);
      }

      @Override
      public void mark() {
        packet.mark();
      }

      @Override
      public void rollBack() {
        packet.rollBack();
      }

      @Override
      public Packet finish() {
        return packet.finish();
      }
    };
  }
}
