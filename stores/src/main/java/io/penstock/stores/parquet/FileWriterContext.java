package io.penstock.stores.parquet;

import io.penstock.storage.filesystem.Storage;
import io.penstock.storage.parquet.FileWriter;
import io.penstock.storage.parquet.PageCodec;
import io.penstock.stores.parquet.commit.Staging;
import java.nio.file.Path;
import java.util.function.LongSupplier;

/**
 * What a store's transactions write their files with.
 *
 * @param memory the bytes that one may hold
 * @param progress to be called as work goes on
 */
record FileWriterContext(
    Storage storage,
    Staging staging,
    PageCodec codec,
    long fileBytes,
    long rowGroupBytes,
    Path scratchFolder,
    LongSupplier memory,
    Runnable progress) {
  private static final long MOST_PAGE_BYTES = 4 << 20;
  private static final long MOST_SPAN_BYTES = 1 << 20;

  FileWriter.Options fileOptions() {
    long pageBytes =
        Math.min(
            Math.min(MOST_PAGE_BYTES, memory.getAsLong() / 8),
            Math.min(fileBytes / 8, rowGroupBytes));
    return new FileWriter.Options(codec, rowGroupBytes, pageBytes);
  }

  /** Short spans release their records soon, and keep the parsers and the sender both busy. */
  long spanBytes() {
    return Math.min(Math.min(MOST_SPAN_BYTES, memory.getAsLong() / 8), fileBytes / 8);
  }
}
