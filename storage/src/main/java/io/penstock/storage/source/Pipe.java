package io.penstock.storage.source;

import io.penstock.spi.bytes.ByteSink;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.SequenceInputStream;
import java.nio.channels.Channels;
import java.util.concurrent.Future;
import org.apache.commons.io.input.CloseShieldInputStream;
import org.apache.commons.io.input.TeeInputStream;
import org.jspecify.annotations.Nullable;

/** A stream that can be read only once. Its start can be looked at beforehand. */
public final class Pipe implements SourceFile.Opener {
  private final SourceFile.Opener origin;
  private final ByteSink seen = new ByteSink(0);
  private @Nullable InputStream stream;
  private @Nullable Future<InputStream> spooled;
  private boolean rehearsing;

  Pipe(SourceFile.Opener origin) {
    this.origin = origin;
  }

  /**
   * While this is on, all that is read is kept in memory, to be read again after the next opening.
   */
  public void rehearse(boolean on) {
    rehearsing = on;
  }

  /** Drains it into a temporary file from now on, so that its writer need not wait for its turn. */
  public void spool() {
    spooled =
        Threads.start(
            "spooler",
            () -> {
              try (InputStream in = origin.open(0, Long.MAX_VALUE)) {
                return Channels.newInputStream(Spool.of(in));
              }
            });
  }

  @Override
  public InputStream open(long offset, long length) throws IOException {
    if (stream == null) {
      stream = spooled == null ? origin.open(0, Long.MAX_VALUE) : Threads.await(spooled);
    }
    InputStream rest = stream;
    return new SequenceInputStream(
        new ByteArrayInputStream(seen.array(), 0, seen.size()),
        rehearsing ? new TeeInputStream(CloseShieldInputStream.wrap(rest), new Keeper()) : rest);
  }

  private final class Keeper extends OutputStream {
    @Override
    public void write(int next) {
      seen.putByte(next);
    }

    @Override
    public void write(byte[] bytes, int from, int count) {
      seen.put(bytes, from, count);
    }
  }
}
