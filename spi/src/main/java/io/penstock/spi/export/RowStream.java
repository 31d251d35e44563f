package io.penstock.spi.export;

import io.penstock.spi.row.Row;

/**
 * The rows of a {@link Scan}, in flat memory. Its transaction ends with its last row. To leave it
 * earlier, close the {@link Unloader}.
 */
public interface RowStream {
  /**
   * Fills the row's first slots, one for each column of the scan, or returns false at the end.
   * Values are of the kinds that {@link io.penstock.engine.convert.Conversion} lists, except that a
   * struct is a MAP by field name. They last until the next call.
   */
  boolean next(Row row);
}
