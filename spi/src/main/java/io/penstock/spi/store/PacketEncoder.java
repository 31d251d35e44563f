package io.penstock.spi.store;

import io.penstock.spi.row.Value;

/** Encodes rows into one packet, on a parser thread. */
public interface PacketEncoder {
  /**
   * Appends a row. There is a value for each column of the layout, already converted to the
   * column's type, or else missing, which stands for null. Nothing of them may be kept.
   *
   * @throws io.penstock.spi.failure.BadRowException naming the column, if the store cannot hold a
   *     value; the caller then calls {@link #rollBack}
   */
  void add(Value[] values);

  /** Keeps the rows added so far. It is called at the end of each message. */
  void mark();

  /** Withdraws all that was added since the last mark, half a row included. */
  void rollBack();

  /** The packet of the marked rows, of which there is at least one. */
  Packet finish();
}
