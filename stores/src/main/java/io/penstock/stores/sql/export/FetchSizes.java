package io.penstock.stores.sql.export;

import java.sql.SQLException;

/** Chooses how many rows a driver fetches next. It holds them all in memory at once. */
public interface FetchSizes extends AutoCloseable {
  /** For a driver that streams, so that a fetch costs no round trip. */
  FetchSizes ONE_ROW = widestRow -> 1;

  /**
   * At least 1.
   *
   * @param widestRow the bytes of the widest recent row; 0 before the first fetch
   */
  int next(long widestRow) throws SQLException;

  @Override
  default void close() throws SQLException {}
}
