package io.penstock.storage.partition;

import io.penstock.spi.store.StoreContext;
import io.penstock.storage.filesystem.StorageSettings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.LongSupplier;

/**
 * What a transaction may use to write its files.
 *
 * @param memory the bytes that it may hold
 * @param progress to be called as work goes on
 */
public record WriteBudget(Path scratchFolder, LongSupplier memory, Runnable progress) {
  private static final long MOST_PAGE_BYTES = 4 << 20;
  private static final long MOST_SPAN_BYTES = 1 << 20;
  private static final long SPARE_DISK_BYTES = 256 << 20;

  public static WriteBudget of(StoreContext context) {
    return new WriteBudget(
        new StorageSettings(context.settings()).scratchFolder(),
        context.memoryBytes(),
        context.progress());
  }

  /** For the open pages of all of a file's columns together. */
  public long pageBytes(long fileBytes, long rowGroupBytes) {
    return Math.min(
        Math.min(MOST_PAGE_BYTES, memory.getAsLong() / 8), Math.min(fileBytes / 8, rowGroupBytes));
  }

  /** The files that rows on the scratch disk become may need as much again on the same disk. */
  public boolean isDiskShort(long usedBytes) throws IOException {
    return Files.getFileStore(scratchFolder).getUsableSpace() < usedBytes + SPARE_DISK_BYTES;
  }

  /** Short spans release their records soon, and keep the parsers and the sender both busy. */
  public long spanBytes() {
    return Math.min(MOST_SPAN_BYTES, memory.getAsLong() / 8);
  }
}
