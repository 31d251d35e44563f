package io.penstock.spi.store;

import io.penstock.spi.offset.SourceId;

/** How a packet is sent if its table {@linkplain Table#keepsSourcesApart keeps sources apart}. */
public record SourcePacket(SourceId source, Packet packet) implements Packet {
  @Override
  public long heldBytes() {
    return packet.heldBytes();
  }

  @Override
  public long size() {
    return packet.size();
  }
}
