package io.penstock.exporter;

import io.penstock.exporter.cursor.CursorLimit;
import io.penstock.exporter.record.EncodedBatch;
import io.penstock.spi.log.Slot;
import io.penstock.spi.metrics.ActivityTimer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The running figures of an export. They are touched for each batch, from any thread. */
public final class ExportMetrics {
  /** Batches that go to Kafka together. One thread fills it, and then hands it on. */
  public final class Shipment {
    private long rowCount;
    private long byteCount;
    private long readAt = System.nanoTime();
    private long handedOverAt = readAt;

    private Shipment() {}

    public void add(EncodedBatch batch) {
      rowCount += batch.size();
      byteCount += batch.bytes();
      if (batch.size() > 0 && batch.startedAt() - readAt < 0) {
        readAt = batch.startedAt();
      }
    }

    /** Notes that it is whole, and that the wait for Kafka begins. */
    public void handedOver() {
      handedOverAt = System.nanoTime();
    }

    public void acknowledged() {
      long now = System.nanoTime();
      synchronized (ExportMetrics.this) {
        rows += rowCount;
        bytes += byteCount;
        commitLatency = Duration.ofNanos(now - handedOverAt);
        delay = Duration.ofNanos(now - readAt);
      }
    }
  }

  public final ActivityTimer<ExportActivity> timer =
      new ActivityTimer<>(ExportActivity.class, System::nanoTime);

  private final long startedAt = System.nanoTime();
  private final List<CursorLimit> cursorLimits = new ArrayList<>();
  private long rows;
  private long bytes;
  private long retries;
  private long heldBytes;
  private @Nullable Duration commitLatency;
  private @Nullable Duration delay;
  private @Nullable Slot slot;
  private int tablesWithProblems;

  public Shipment newShipment() {
    return new Shipment();
  }

  public synchronized ExportStats read() {
    return new ExportStats(
        Duration.ofNanos(System.nanoTime() - startedAt),
        rows,
        bytes,
        retries,
        timer.read(),
        heldBytes,
        commitLatency,
        delay,
        cursorLimits.stream()
            .map(CursorLimit::heldBack)
            .max(Comparator.naturalOrder())
            .orElse(Duration.ZERO),
        cursorLimits.stream().mapToInt(CursorLimit::awaitedTransactions).max().orElse(0),
        slot,
        tablesWithProblems);
  }

  synchronized CursorLimit watch(CursorLimit cursorLimit) {
    cursorLimits.add(cursorLimit);
    return cursorLimit;
  }

  /** Notes the latest state of the slot that is read. */
  public synchronized void watch(Slot latest) {
    slot = latest;
  }

  public synchronized void tablesWithProblems(int count) {
    tablesWithProblems = count;
  }

  public synchronized void hold(long more) {
    heldBytes += more;
  }

  public synchronized void retried() {
    retries++;
  }
}
