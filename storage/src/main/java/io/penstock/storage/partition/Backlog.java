package io.penstock.storage.partition;

import io.penstock.spi.bytes.ByteSink;
import io.penstock.storage.filesystem.Scratch;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One partition's packed rows that are in no file yet: the older on disk, the newer in memory. */
final class Backlog {
  private static final int BYTES_PER_ARRAY = 32;

  /** A stretch on disk is read back whole, so it is kept short. */
  private static final int EXTENT_BYTES = 1 << 18;

  /** Takes whole rows. */
  interface Reader {
    void take(byte[] rows) throws IOException;
  }

  private List<byte[]> inMemory = new ArrayList<>();

  /** The offset and length of each stretch. */
  private final ByteSink onDisk = new ByteSink(0);

  private long memoryBytes;
  private long size;

  void add(byte[] rows) {
    inMemory.add(rows);
    memoryBytes += rows.length + BYTES_PER_ARRAY;
    size += rows.length;
  }

  long size() {
    return size;
  }

  long heldBytes() {
    return memoryBytes + onDisk.array().length;
  }

  void spill(Scratch scratch) throws IOException {
    long start = scratch.size();
    for (int i = 0; i < inMemory.size(); i++) {
      byte[] rows = inMemory.get(i);
      scratch.append(rows, 0, rows.length);
      if (scratch.size() - start >= EXTENT_BYTES || i == inMemory.size() - 1) {
        onDisk.putLong(start);
        onDisk.putInt((int) (scratch.size() - start));
        start = scratch.size();
      }
    }
    inMemory = new ArrayList<>();
    memoryBytes = 0;
  }

  /** Hands over all rows in order, after which it is of no more use. */
  void drain(@Nullable Scratch scratch, Reader reader) throws IOException {
    for (ByteBuffer extents = ByteBuffer.wrap(onDisk.array(), 0, onDisk.size());
        extents.hasRemaining(); ) {
      InputStream in = Objects.requireNonNull(scratch).from(extents.getLong());
      byte[] rows = new byte[extents.getInt()];
      if (in.readNBytes(rows, 0, rows.length) < rows.length) {
        throw new EOFException("The scratch file is cut short");
      }
      reader.take(rows);
    }
    for (byte[] rows : inMemory) {
      reader.take(rows);
    }
  }
}
