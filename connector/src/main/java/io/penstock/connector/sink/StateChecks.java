package io.penstock.connector.sink;

import io.penstock.engine.pipeline.Pipeline;
import io.penstock.spi.store.StoreSettings;
import java.util.concurrent.TimeUnit;

/**
 * Has an idle task compare its offsets with the store's from time to time. Each commit does that
 * anyway, but on a quiet topic a restore or a failover would go unnoticed until the next record.
 */
final class StateChecks {
  private final long intervalNanos;
  private final Retries retries;
  private long lastAt = System.nanoTime();
  private boolean wasRequested;

  StateChecks(SinkSettings settings, Retries retries) {
    this.retries = retries;
    this.intervalNanos =
        StoreSettings.from(settings.all()).exactlyOnce()
            ? TimeUnit.MILLISECONDS.toNanos(settings.all().getInt(SinkSettings.CHECK_INTERVAL))
            : 0;
  }

  /** Notes a claim or a commit, which has just shown what the store holds. */
  void postpone() {
    lastAt = System.nanoTime();
    wasRequested = false;
  }

  void requestIfDue(Pipeline pipeline) {
    if (intervalNanos == 0 || System.nanoTime() - lastAt < intervalNanos || !pipeline.isDrained()) {
      return;
    }
    if (wasRequested) {
      // The pipeline has survived the last check, so any earlier outage is over.
      retries.succeeded();
    }
    pipeline.requestStateCheck();
    lastAt = System.nanoTime();
    wasRequested = true;
  }
}
