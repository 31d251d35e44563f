package io.penstock.spi.store;

import io.penstock.spi.bytes.ByteSink;

/** A packet whose rows lie in one buffer. */
public interface BytesPacket extends Packet {
  ByteSink bytes();

  @Override
  default long heldBytes() {
    return bytes().array().length;
  }

  @Override
  default long size() {
    return bytes().size();
  }
}
