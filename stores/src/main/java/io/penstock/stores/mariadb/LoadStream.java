package io.penstock.stores.mariadb;

import io.penstock.spi.bytes.ByteSink;
import io.penstock.spi.failure.OutageException;
import io.penstock.spi.failure.Reason;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.nio.ByteBuffer;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Objects;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;

/**
 * One LOAD DATA statement that is fed while it runs. The driver pulls its input, so the statement
 * has a thread of its own.
 */
final class LoadStream implements InsertStream {
  private static final ByteSink END = new ByteSink(0);
  private static final int WAITING_PACKETS = 4;
  private static final long LOOK_MILLIS = 20;

  private final Session session;
  private final String sql;
  private final BlockingQueue<ByteSink> packets = new ArrayBlockingQueue<>(WAITING_PACKETS);
  private final FutureTask<Long> load = new FutureTask<>(this::run);
  private long rows;

  LoadStream(Session session, String sql) {
    this.session = session;
    this.sql = sql;
    Thread thread = new Thread(load, "penstock-load-data");
    thread.setDaemon(true);
    thread.start();
  }

  @Override
  public void write(Rows lines) {
    rows += lines.count();
    offer(lines.bytes());
  }

  @Override
  public void finish() throws SQLException {
    offer(END);
    long stored;
    try {
      stored = load.get();
    } catch (InterruptedException e) {
      throw interrupted(e);
    } catch (ExecutionException e) {
      if (e.getCause() instanceof SQLException failure) {
        throw failure;
      }
      throw new OutageException(
          Reason.of(
              "LOAD DATA failed: %s", Reason.from(Objects.requireNonNullElse(e.getCause(), e))),
          e.getCause());
    }
    InsertStream.requireAllStored(stored, rows);
  }

  /** An unfinished statement loses its connection. */
  @Override
  public void close() {
    load.cancel(true);
  }

  private void offer(ByteSink packet) {
    try {
      // A statement that has failed takes nothing more, and says why when it is finished.
      boolean taken = false;
      while (!taken && !load.isDone()) {
        taken = packets.offer(packet, LOOK_MILLIS, TimeUnit.MILLISECONDS);
      }
    } catch (InterruptedException e) {
      throw interrupted(e);
    }
  }

  private long run() throws SQLException {
    try (Statement statement = session.newStatement()) {
      statement.unwrap(org.mariadb.jdbc.Statement.class).setLocalInfileInputStream(new Feed());
      long stored = statement.executeLargeUpdate(sql);
      InsertStream.requireNoWarning(statement);
      return stored;
    }
  }

  private static OutageException interrupted(InterruptedException cause) {
    Thread.currentThread().interrupt();
    return new OutageException("The load was interrupted", cause);
  }

  private final class Feed extends InputStream {
    private ByteBuffer current = ByteBuffer.allocate(0);
    private boolean ended;

    @Override
    public int read() throws IOException {
      return awaitBytes() ? current.get() & 0xFF : -1;
    }

    @Override
    public int read(byte[] into, int from, int most) throws IOException {
      if (!awaitBytes()) {
        return -1;
      }
      int count = Math.min(most, current.remaining());
      current.get(into, from, count);
      return count;
    }

    private boolean awaitBytes() throws IOException {
      try {
        while (!ended && !current.hasRemaining()) {
          ByteSink packet = packets.take();
          ended = packet == END;
          current = ByteBuffer.wrap(packet.array(), 0, packet.size());
        }
        return !ended;
      } catch (InterruptedException e) {
        throw new InterruptedIOException("The load was abandoned");
      }
    }
  }
}
