package io.penstock.spi.store;

/** Encoded rows of one table, ready to send. Only the store that made it can read it. */
public interface Packet {
  /** The memory that it holds. */
  long heldBytes();

  /** The bytes of its rows before any compression, if that is not the memory that it holds. */
  default long size() {
    return heldBytes();
  }
}
