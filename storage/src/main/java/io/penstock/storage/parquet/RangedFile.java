package io.penstock.storage.parquet;

import io.penstock.storage.filesystem.ArrayInput;
import io.penstock.storage.filesystem.StorageFailure;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import org.apache.parquet.io.DelegatingSeekableInputStream;
import org.apache.parquet.io.InputFile;
import org.apache.parquet.io.SeekableInputStream;
import org.jspecify.annotations.Nullable;

/** A file as parquet-java wants it. Each read is one request, and no stream stays open. */
final class RangedFile implements InputFile {
  /** Enough for most footers, whose length the library reads byte by byte. */
  private static final int TAIL_BYTES = 1 << 16;

  private final String name;
  private final long size;
  private final ParquetReader.Source source;
  private byte @Nullable [] tail;

  /** What went wrong with the source, as against its bytes. The library wraps both alike. */
  @Nullable RuntimeException failure;

  RangedFile(String name, long size, ParquetReader.Source source) {
    this.name = name;
    this.size = size;
    this.source = source;
  }

  @Override
  public long getLength() {
    return size;
  }

  @Override
  public SeekableInputStream newStream() {
    Cursor cursor = new Cursor();
    return new DelegatingSeekableInputStream(cursor) {
      @Override
      public long getPos() {
        return cursor.position;
      }

      @Override
      public void seek(long position) {
        cursor.position = position;
      }
    };
  }

  @Override
  public String toString() {
    return name;
  }

  private void fetch(long offset, byte[] into, int at, int count) {
    try (InputStream in = source.read(offset, count)) {
      if (in.readNBytes(into, at, count) < count) {
        throw new EOFException(name + " is shorter than it was");
      }
    } catch (IOException e) {
      failure = StorageFailure.of(e);
      throw failure;
    } catch (RuntimeException e) {
      failure = e;
      throw e;
    }
  }

  private final class Cursor extends ArrayInput {
    long position;

    @Override
    public int read(byte[] into, int at, int wanted) {
      if (position >= size) {
        return -1;
      }
      int count = (int) Math.min(wanted, size - position);
      long tailStart = Math.max(0, size - TAIL_BYTES);
      if (position < tailStart) {
        fetch(position, into, at, count);
      } else {
        if (tail == null) {
          byte[] fetched = new byte[(int) (size - tailStart)];
          fetch(tailStart, fetched, 0, fetched.length);
          tail = fetched;
        }
        System.arraycopy(tail, (int) (position - tailStart), into, at, count);
      }
      position += count;
      return count;
    }
  }
}
