package io.penstock.stores.clickhouse;

import io.penstock.core.bytes.ByteSink;
import io.penstock.core.store.Packet;
import java.nio.ByteBuffer;

/** Rows as one of the {@link Frames}. */
record RowPacket(ClickHouseTable table, ByteBuffer frame, int rawBytes) implements Packet {
  static RowPacket of(ClickHouseTable table, ByteSink rows) {
    return new RowPacket(table, Frames.of(rows, table.compressor()), rows.size());
  }

  @Override
  public long heldBytes() {
    return frame.capacity();
  }

  @Override
  public long size() {
    return rawBytes;
  }
}
