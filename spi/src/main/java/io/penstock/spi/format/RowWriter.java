package io.penstock.spi.format;

import io.penstock.spi.row.Row;

/** Turns rows into the keys or values of messages. One thread uses it. */
public interface RowWriter {
  /**
   * Returns a new byte array, or whatever else the format makes. The row is left as it is.
   *
   * @throws io.penstock.spi.failure.BadRowException if the format cannot hold a value exactly
   */
  Object write(Row row);
}
