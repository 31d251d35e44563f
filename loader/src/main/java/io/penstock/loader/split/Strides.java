package io.penstock.loader.split;

import io.penstock.formats.csv.CsvGrammar;
import io.penstock.spi.thread.Threads;
import io.penstock.storage.source.SourceFile;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/** Reads and scans the chunks of one file side by side, and hands them out in order. */
public final class Strides implements AutoCloseable {
  private final SourceFile file;
  private final CsvGrammar grammar;
  private final int chunkBytes;
  private final int readers;
  private final ExecutorService threads;
  private final Deque<Future<Chunk>> ahead = new ArrayDeque<>();
  private long offset;

  public Strides(SourceFile file, long offset, CsvGrammar grammar, int chunkBytes, int readers) {
    this.file = file;
    this.offset = offset;
    this.grammar = grammar;
    this.chunkBytes = chunkBytes;
    this.readers = readers;
    threads = Threads.pool("strider", readers);
  }

  /** The next chunk, or null at the end. */
  public @Nullable Chunk next() throws IOException {
    while (ahead.size() <= readers && offset < file.size()) {
      long from = offset;
      int length = (int) Math.min(chunkBytes, file.size() - from);
      ahead.add(threads.submit(() -> Chunk.scanned(file.read(from, length), grammar)));
      offset += length;
    }
    return ahead.isEmpty() ? null : Threads.await(ahead.remove());
  }

  @Override
  public void close() {
    threads.shutdownNow();
  }
}
