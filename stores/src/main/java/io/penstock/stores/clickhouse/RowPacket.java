package io.penstock.stores.clickhouse;

import io.penstock.spi.bytes.ByteSink;
import io.penstock.spi.store.Packet;
import io.penstock.stores.clickhouse.http.Frames;
import java.nio.ByteBuffer;

/** Rows as one of the {@link Frames}. */
public record RowPacket(ClickHouseTable table, ByteBuffer frame, int rawBytes) implements Packet {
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
