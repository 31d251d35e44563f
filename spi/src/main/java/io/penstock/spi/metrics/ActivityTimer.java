package io.penstock.spi.metrics;

import java.time.Duration;
import java.util.EnumMap;
import java.util.Map;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * The time that threads spend on each activity, summed over the threads. Work that is under way
 * counts, so a thread that is stuck shows where. Work within other work counts for the inner only.
 */
public final class ActivityTimer<A extends Enum<A>> {
  /** Work with a result. */
  public interface Call<T, E extends Exception> {
    T call() throws E;
  }

  /** Work with no result. */
  public interface Run<E extends Exception> {
    void run() throws E;
  }

  private final Class<A> type;
  private final LongSupplier nanoClock;
  private final int[] threads;
  private final long[] nanos;
  private long updatedAt;

  @SuppressWarnings("ThreadLocalUsage") // A thread's entry goes when its work ends.
  private final ThreadLocal<A> current = new ThreadLocal<>();

  public ActivityTimer(Class<A> type, LongSupplier nanoClock) {
    this.type = type;
    this.nanoClock = nanoClock;
    threads = new int[type.getEnumConstants().length];
    nanos = new long[threads.length];
  }

  public <T, E extends Exception> T call(A activity, Call<T, E> work) throws E {
    A outer = current.get();
    move(outer, activity);
    try {
      return work.call();
    } finally {
      move(activity, outer);
    }
  }

  public <E extends Exception> void run(A activity, Run<E> work) throws E {
    call(
        activity,
        () -> {
          work.run();
          return true;
        });
  }

  public synchronized ActivityTimes<A> read() {
    update();
    Map<A, Duration> totals = new EnumMap<>(type);
    int slot = 0;
    for (A activity : type.getEnumConstants()) {
      totals.put(activity, Duration.ofNanos(nanos[slot++]));
    }
    return new ActivityTimes<>(totals);
  }

  @SuppressWarnings("EnumOrdinal") // The slots are never stored.
  private synchronized void move(@Nullable A from, @Nullable A to) {
    update();
    if (from != null) {
      threads[from.ordinal()]--;
    }
    if (to == null) {
      current.remove();
    } else {
      threads[to.ordinal()]++;
      current.set(to);
    }
  }

  private void update() {
    long now = nanoClock.getAsLong();
    for (int slot = 0; slot < nanos.length; slot++) {
      nanos[slot] += threads[slot] * (now - updatedAt);
    }
    updatedAt = now;
  }
}
