package io.penstock.operations.export;

import io.penstock.exporter.BatchSource;
import io.penstock.exporter.ExportMetrics;
import io.penstock.exporter.ExportStats;
import io.penstock.exporter.RunOptions;
import io.penstock.exporter.record.EncodedBatch;
import io.penstock.spi.metrics.TaskBean;
import io.penstock.spi.metrics.TaskId;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** Sends the batches of a running export at the job's pace, and commits them as they come due. */
final class Shipping {
  private static final Duration POLL_WAIT = Duration.ofMillis(20);
  private static final int BATCH_ROWS = 4096;
  private static final int QUEUE_BYTES = 4 << 20;

  private final JobOptions options;
  private final Duration commitInterval;
  private volatile boolean stopping;

  Shipping(JobOptions options, Duration commitInterval) {
    this.options = options;
    this.commitInterval = commitInterval;
  }

  /** Makes {@link #run} return. Any thread may call it. */
  void stop() {
    stopping = true;
  }

  RunOptions runOptions(int connections, @Nullable String snapshot) {
    int limit = options.rowsPerSecond();
    return new RunOptions(
        options.follow(),
        connections,
        snapshot,
        limit == 0 ? BATCH_ROWS : Math.max(1, Math.min(BATCH_ROWS, limit / 20)),
        QUEUE_BYTES,
        RunOptions.USUAL_PATIENCE,
        JobTables.HOW_TO_RESET);
  }

  /**
   * Tells whether the export came to its end. The last commit is left to the caller.
   *
   * @param send sends a batch, and returns its bytes
   */
  <B extends EncodedBatch> boolean run(
      BatchSource<B> export, Progress progress, ToLongFunction<B> send, Runnable commit)
      throws InterruptedException {
    TaskBean<ExportStats> bean =
        TaskBean.register(
            ExportStats.TYPE,
            new TaskId(options.name(), 0),
            ExportStats.METRICS,
            export.metrics()::read);
    try (bean) {
      deliver(export, progress, send, commit);
    } finally {
      progress.clear();
    }
    return export.isFinished();
  }

  private <B extends EncodedBatch> void deliver(
      BatchSource<B> export, Progress progress, ToLongFunction<B> send, Runnable commit)
      throws InterruptedException {
    long sendAt = System.nanoTime();
    long commitAt = sendAt + commitInterval.toNanos();
    boolean uncommitted = false;
    ExportMetrics.Shipment shipment = export.metrics().newShipment();
    while (!stopping && !export.isFinished()) {
      B batch = export.poll(POLL_WAIT);
      if (batch != null) {
        sendAt = pace(sendAt, batch.size());
        shipment = uncommitted ? shipment : export.metrics().newShipment();
        shipment.add(batch);
        progress.add(batch.size(), send.applyAsLong(batch));
        uncommitted = true;
      }
      if (uncommitted && System.nanoTime() - commitAt >= 0) {
        shipment.handedOver();
        commit.run();
        shipment.acknowledged();
        uncommitted = false;
        // Counted from here, so that a row that comes after a pause does not wait.
        commitAt = System.nanoTime() + commitInterval.toNanos();
      }
      progress.showIfDue();
    }
  }

  /** Waits until these rows may go, and returns when that was. Idle time earns no credit. */
  private long pace(long lastAt, int rows) throws InterruptedException {
    if (options.rowsPerSecond() == 0) {
      return lastAt;
    }
    long now = System.nanoTime();
    long wait =
        Math.max(0, lastAt + TimeUnit.SECONDS.toNanos(rows) / options.rowsPerSecond() - now);
    TimeUnit.NANOSECONDS.sleep(wait);
    return now + wait;
  }
}
