package io.penstock.exporter.record;

import io.penstock.exporter.ExportActivity;
import io.penstock.exporter.ExportMetrics;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Batches in the order in which they were made, bounded in bytes. One is always let in. */
public final class BatchQueue<B extends EncodedBatch> {
  public static final int BATCH_BYTES = 1 << 19;

  /** What even an empty batch holds. */
  private static final int LEAST_WEIGHT = 8192;

  private final BlockingQueue<B> batches = new LinkedBlockingQueue<>();
  private final Semaphore room;
  private final int capacity;

  private final ExportMetrics metrics;

  public BatchQueue(int capacity, ExportMetrics metrics) {
    this.capacity = capacity;
    this.metrics = metrics;
    room = new Semaphore(capacity, true);
  }

  public boolean offer(B batch, Duration wait) throws InterruptedException {
    boolean hasRoom =
        metrics.timer.call(
            ExportActivity.AWAITING_KAFKA,
            () -> room.tryAcquire(cost(batch), wait.toNanos(), TimeUnit.NANOSECONDS));
    if (hasRoom) {
      add(batch);
    }
    return hasRoom;
  }

  public void put(B batch) throws InterruptedException {
    metrics.timer.run(ExportActivity.AWAITING_KAFKA, () -> room.acquire(cost(batch)));
    add(batch);
  }

  public @Nullable B poll(Duration wait) throws InterruptedException {
    Optional<B> next =
        metrics.timer.call(
            ExportActivity.AWAITING_ROWS,
            () -> Optional.ofNullable(batches.poll(wait.toNanos(), TimeUnit.NANOSECONDS)));
    next.ifPresent(
        batch -> {
          metrics.hold(-batch.weight());
          room.release(cost(batch));
        });
    return next.orElse(null);
  }

  public boolean isEmpty() {
    return batches.isEmpty();
  }

  private void add(B batch) {
    metrics.hold(batch.weight());
    batches.add(batch);
  }

  private int cost(B batch) {
    return Math.min(capacity, Math.max(LEAST_WEIGHT, batch.weight()));
  }
}
