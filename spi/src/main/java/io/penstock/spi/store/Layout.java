package io.penstock.spi.store;

/** How rows with one set of a table's columns are encoded. It belongs to one parser thread. */
public interface Layout {
  /**
   * Starts a packet.
   *
   * @param expectedRows a hint for sizing buffers
   */
  PacketEncoder newPacket(int expectedRows);
}
