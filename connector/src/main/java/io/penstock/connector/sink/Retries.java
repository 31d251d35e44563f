package io.penstock.connector.sink;

import io.penstock.spi.failure.Backoff;
import io.penstock.spi.failure.OutageException;
import io.penstock.spi.failure.Redaction;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Counts outages in a row, and says when to try again. */
final class Retries {
  private static final Logger LOG = LoggerFactory.getLogger(Retries.class);
  private static final long FIRST_WAIT_MILLIS = 100;

  private final int limit;
  private final Backoff backoff;
  private final Redaction redaction;
  private int count;
  private long dueAt = System.nanoTime();

  Retries(SinkSettings settings) {
    redaction = settings.redaction();
    limit = settings.all().getInt(SinkSettings.MAX_RETRIES);
    backoff = new Backoff(FIRST_WAIT_MILLIS, settings.all().getInt(SinkSettings.RETRY_BACKOFF));
  }

  /** Schedules the next try, or fails if there are none left. */
  void after(OutageException outage) {
    if (count == limit) {
      throw Backoff.giveUp(outage, count, SinkSettings.MAX_RETRIES);
    }
    long ceiling = backoff.millisAfter(count++);
    // Two tasks that fence each other must not retry in step.
    long wait = ThreadLocalRandom.current().nextLong(ceiling / 2, ceiling + 1);
    dueAt = System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(wait);
    LOG.warn(
        "{}. Uncommitted records will be read again; retry {} in {} ms",
        redaction.show(outage),
        count,
        wait);
  }

  boolean isDue() {
    return System.nanoTime() - dueAt >= 0;
  }

  void succeeded() {
    count = 0;
  }
}
