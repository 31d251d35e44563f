package io.penstock.storage.partition;

import io.penstock.spi.bytes.ByteSink;
import io.penstock.spi.store.Packet;
import java.util.Map;

/**
 * Packed rows of one table, by their partition.
 *
 * @param room what their arrays take, unused ends included
 */
public record RowsPacket<T, P>(T table, Map<P, ByteSink> partitions, long size, long room)
    implements Packet {
  private static final long BYTES_PER_PARTITION = 88;

  @Override
  public long heldBytes() {
    return room + BYTES_PER_PARTITION * partitions.size();
  }
}
