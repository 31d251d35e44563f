package io.penstock.storage.source;

import java.io.IOException;
import java.io.InputStream;
import java.util.function.LongConsumer;

/** Counts the bytes that are read, and fails at their end if they are not as many as expected. */
public final class CountedInput extends InputStream {
  private final InputStream in;
  private final LongConsumer counter;
  private final long expected;
  private long count;

  public CountedInput(InputStream in, LongConsumer counter) {
    this(in, counter, SourceFile.UNKNOWN);
  }

  CountedInput(InputStream in, LongConsumer counter, long expected) {
    this.in = in;
    this.counter = counter;
    this.expected = expected;
  }

  static IOException resized(long expected) {
    return new IOException(
        "it was cut short or changed while it was read: it had " + expected + " bytes");
  }

  @Override
  public int read() throws IOException {
    int next = in.read();
    note(next < 0 ? -1 : 1);
    return next;
  }

  @Override
  public int read(byte[] into, int at, int wanted) throws IOException {
    int read = in.read(into, at, wanted);
    note(read);
    return read;
  }

  @Override
  public void close() throws IOException {
    in.close();
  }

  private void note(int read) throws IOException {
    if (read > 0) {
      count += read;
      counter.accept(read);
    }
    if (expected != SourceFile.UNKNOWN && (read < 0 ? count < expected : count > expected)) {
      throw resized(expected);
    }
  }
}
