package io.penstock.storage.partition;

import io.penstock.storage.parquet.FileWriter;
import java.io.IOException;

/**
 * A store's way of making the files of its tables.
 *
 * @param <T> a table
 * @param <P> a partition of one
 */
public interface PartitionFiles<T, P> {
  /** A file that is being written. */
  interface OpenFile {
    FileWriter writer();

    void finish() throws IOException;
  }

  /** The size at which a file is closed. */
  long fileBytes(T table);

  /** The memory that a partition takes until the commit, apart from its rows. */
  long overheadBytes(T table, P partition);

  OpenFile start(T table, P partition) throws IOException;

  /** Fails if one transaction must not write to so many of the table's partitions. */
  default void admit(T table, int partitions) {}
}
