package io.penstock.storage.source;

import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.net.SocketTimeoutException;
import java.time.Duration;
import java.util.Deque;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.commons.io.input.ProxyInputStream;

/** Lends logged-in clients to one thread at a time, and keeps them for the next file. */
final class Logins<C> implements Closeable {
  /** Servers drop idle clients, commonly after a minute or more. */
  private static final long LONGEST_IDLE_NANOS = TimeUnit.SECONDS.toNanos(20);

  interface Work<C, T> {
    T with(C client) throws IOException;
  }

  interface Dialler<C> {
    C connect() throws IOException;

    void disconnect(C client);
  }

  private record Idle<C>(C client, long since) {}

  private final Dialler<C> dialler;
  private final Duration timeout;
  private final ScheduledThreadPoolExecutor watchdog =
      new ScheduledThreadPoolExecutor(
          1, work -> Threads.daemon("watchdog", work), new ThreadPoolExecutor.DiscardPolicy());
  private final Deque<Idle<C>> idle = new ConcurrentLinkedDeque<>();

  /** A client that keeps a caller waiting for longer than the time-out is disconnected. */
  Logins(Dialler<C> dialler, Duration timeout) {
    this.dialler = dialler;
    this.timeout = timeout;
    watchdog.setRemoveOnCancelPolicy(true);
  }

  <T> T call(Work<C, T> work) throws IOException {
    C client = borrow();
    T result = orDisconnect(client, work);
    giveBack(client);
    return result;
  }

  /**
   * Opens a stream, which has its client until it is closed.
   *
   * @param finish runs at the stream's end, and fails if the transfer was not whole
   */
  InputStream open(Work<C, InputStream> open, Work<C, Boolean> finish) throws IOException {
    C client = borrow();
    return new ProxyInputStream(orDisconnect(client, open)) {
      private boolean released;

      @Override
      public int read(byte[] into, int at, int count) throws IOException {
        return inTime(client, unused -> super.read(into, at, count));
      }

      @Override
      protected void afterRead(int count) throws IOException {
        if (count < 0 && !released) {
          in.close();
          in = InputStream.nullInputStream();
          if (!finish.with(client)) {
            throw new IOException("the server broke the transfer off");
          }
          released = true;
          giveBack(client);
        }
      }

      @Override
      public void close() throws IOException {
        if (!released) {
          released = true;
          try {
            in.close();
          } finally {
            dialler.disconnect(client);
          }
        }
      }
    };
  }

  @Override
  public void close() {
    watchdog.shutdownNow();
    for (Idle<C> next = idle.poll(); next != null; next = idle.poll()) {
      dialler.disconnect(next.client());
    }
  }

  private C borrow() throws IOException {
    for (Idle<C> next = idle.poll(); next != null; next = idle.poll()) {
      if (System.nanoTime() - next.since() < LONGEST_IDLE_NANOS) {
        return next.client();
      }
      dialler.disconnect(next.client());
    }
    return dialler.connect();
  }

  private void giveBack(C client) {
    idle.push(new Idle<>(client, System.nanoTime()));
  }

  private <T> T orDisconnect(C client, Work<C, T> work) throws IOException {
    try {
      return inTime(client, work);
    } catch (IOException | RuntimeException e) {
      dialler.disconnect(client);
      throw e;
    }
  }

  private <T> T inTime(C client, Work<C, T> work) throws IOException {
    AtomicBoolean late = new AtomicBoolean();
    Future<?> alarm =
        watchdog.schedule(
            () -> {
              late.set(true);
              dialler.disconnect(client);
            },
            timeout.toMillis(),
            TimeUnit.MILLISECONDS);
    try {
      return work.with(client);
    } catch (IOException e) {
      throw late.get() ? new SocketTimeoutException() : e;
    } finally {
      alarm.cancel(false);
    }
  }
}
