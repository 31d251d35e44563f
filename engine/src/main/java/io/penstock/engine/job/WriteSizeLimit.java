package io.penstock.engine.job;

import java.time.Duration;

/**
 * Limits a span to the messages that the store can settle in a few seconds. Changes and triggers do
 * their work only when a span ends, so a large one could run into a time-out at every try.
 */
public final class WriteSizeLimit {
  private static final Duration LONGEST_GOAL = Duration.ofSeconds(5);

  private final long goalNanos;
  private volatile int messages = Integer.MAX_VALUE;

  public WriteSizeLimit(Duration storeTimeout) {
    goalNanos = Math.min(LONGEST_GOAL.toNanos(), storeTimeout.toNanos() / 4);
  }

  public int messages() {
    return messages;
  }

  /** Notes how long a span took to be settled, or to fail. */
  public synchronized void note(int spanMessages, long nanos, boolean settled) {
    if (!settled || nanos > goalNanos) {
      double share = Math.min(settled ? 1 : 0.25, (double) goalNanos / nanos);
      messages = (int) Math.max(1, spanMessages * share);
    } else if (spanMessages >= messages && nanos < goalNanos / 2) {
      messages = (int) Math.min(Integer.MAX_VALUE, 2L * messages);
    }
  }
}
