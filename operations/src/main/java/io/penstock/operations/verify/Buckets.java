package io.penstock.operations.verify;

import io.penstock.spi.bytes.ByteSink;
import io.penstock.spi.failure.FatalException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.kafka.common.utils.Utils;

/** Rows in a temporary file, grouped by a hash and otherwise in their order. */
final class Buckets implements AutoCloseable {
  static final int COUNT = 512;
  private static final int CHUNK_BYTES = 32 << 10;

  /**
   * A row and where it belongs. A reader is shown all rows in one entry, so it must not keep it.
   */
  static final class Entry {
    int hash;
    int table;

    /** Which of its table's kinds of change it is. */
    int kind;

    int partition;
    long offset;

    /** Its cells are a range of this array. */
    byte[] bytes = {};

    int from;
    int to;

    byte[] copyOfCells() {
      return Arrays.copyOfRange(bytes, from, to);
    }
  }

  private record Chunk(long position, int length) {}

  private static final class Bucket {
    final List<Chunk> chunks = new ArrayList<>();
    ByteSink unwritten = new ByteSink(0);
    long count;
  }

  private final Path folder;
  private final FileChannel file;
  private final List<Bucket> buckets = Stream.generate(Bucket::new).limit(COUNT).toList();
  private long fileSize;

  /** The file has no name where the system allows that, so even a killed process leaves nothing. */
  Buckets(Path folder) {
    this.folder = folder;
    try {
      file =
          FileChannel.open(
              Files.createTempFile(folder, "penstock-verify", null),
              StandardOpenOption.READ,
              StandardOpenOption.WRITE,
              StandardOpenOption.DELETE_ON_CLOSE);
    } catch (IOException e) {
      throw unusable(e);
    }
  }

  /** One thread at a time may add, and none may read meanwhile. */
  void add(int hash, int table, int kind, int partition, long offset, byte[] cells) {
    Bucket bucket = buckets.get(Math.floorMod(hash, COUNT));
    ByteSink out = bucket.unwritten;
    out.putInt(hash);
    out.putInt(table);
    out.putInt(kind);
    out.putInt(partition);
    out.putLong(offset);
    out.putInt(cells.length);
    out.put(cells);
    bucket.count++;
    if (out.size() >= CHUNK_BYTES) {
      write(bucket);
    }
  }

  long countIn(int number) {
    return buckets.get(number).count;
  }

  long bytesIn(int number) {
    Bucket bucket = buckets.get(number);
    return bucket.chunks.stream().mapToLong(Chunk::length).sum() + bucket.unwritten.size();
  }

  void read(int number, Consumer<Entry> reader) {
    Bucket bucket = buckets.get(number);
    ByteSink bytes = new ByteSink(0);
    try {
      for (Chunk chunk : bucket.chunks) {
        bytes.truncate(0);
        int start = bytes.reserve(chunk.length());
        Utils.readFullyOrFail(
            file, ByteBuffer.wrap(bytes.array(), start, chunk.length()), chunk.position(), "rows");
        decode(bytes, reader);
      }
    } catch (IOException e) {
      throw unusable(e);
    }
    decode(bucket.unwritten, reader);
  }

  @Override
  public void close() {
    Utils.closeQuietly(file, "the temporary file");
  }

  private void write(Bucket bucket) {
    ByteSink bytes = bucket.unwritten;
    try {
      Utils.writeFully(file, ByteBuffer.wrap(bytes.array(), 0, bytes.size()));
    } catch (IOException e) {
      throw unusable(e);
    }
    bucket.chunks.add(new Chunk(fileSize, bytes.size()));
    fileSize += bytes.size();
    bytes.truncate(0);
    if (bytes.array().length > 2 * CHUNK_BYTES) {
      bucket.unwritten = new ByteSink(0);
    }
  }

  private static void decode(ByteSink chunk, Consumer<Entry> reader) {
    Entry entry = new Entry();
    entry.bytes = chunk.array();
    for (ByteBuffer in = ByteBuffer.wrap(entry.bytes, 0, chunk.size()); in.hasRemaining(); ) {
      entry.hash = in.getInt();
      entry.table = in.getInt();
      entry.kind = in.getInt();
      entry.partition = in.getInt();
      entry.offset = in.getLong();
      int length = in.getInt();
      entry.from = in.position();
      entry.to = entry.from + length;
      in.position(entry.to);
      reader.accept(entry);
    }
  }

  private FatalException unusable(IOException cause) {
    return new FatalException(
        ("Cannot keep rows in folder %s (%s). Set scratch.dir to a folder with room for"
                + " twice the size of the tables as text.")
            .formatted(folder, cause),
        cause);
  }
}
