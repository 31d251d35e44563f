package io.penstock.connector.source;

import io.penstock.connector.monitor.SourceMonitor;
import io.penstock.exporter.BatchSource;
import io.penstock.exporter.ExportJob;
import io.penstock.exporter.ExportMetrics;
import io.penstock.exporter.Mode;
import io.penstock.exporter.RunOptions;
import io.penstock.exporter.record.EncodedBatch;
import io.penstock.spi.config.Settings;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.kafka.connect.source.SourceRecord;
import org.apache.kafka.connect.source.SourceTask;
import org.apache.kafka.connect.storage.OffsetStorageReader;

/** One task's export, as Connect's records. Only the task's thread uses it. */
public final class RecordSource implements AutoCloseable {
  private static final int POLL_BYTES = 16 << 20;
  private static final int QUEUE_BYTES = 4 << 20;
  private static final int SHORT_QUEUE_BYTES = 1 << 20;
  private static final int BATCH_ROWS = 4096;

  /** Nothing interrupts a poll, and the task must be able to stop soon. */
  private static final Duration IDLE_WAIT = Duration.ofMillis(50);

  /** Each poll can cost a transaction, so it waits a little for more. */
  private static final Duration LINGER = Duration.ofMillis(50);

  private final TaskExport<?> export;
  private final SourceMonitor monitor;
  private final int mostRows;
  private final int batchRows;

  public RecordSource(Map<String, String> config, OffsetStorageReader offsets) {
    Settings settings = SourceSettings.parse(config);
    ExportJob job = new ExportJob(settings);
    int mostAllowed = settings.getInt(SourceSettings.BATCH_ROWS);
    batchRows = Math.min(BATCH_ROWS, mostAllowed);
    // Large polls only save transactions, and rows that wait for one keep the garbage collector
    // busy.
    boolean commitsOnInterval =
        "interval".equalsIgnoreCase(config.get(SourceTask.TRANSACTION_BOUNDARY_CONFIG));
    mostRows = commitsOnInterval ? batchRows : mostAllowed;

    RunOptions options =
        new RunOptions(
            true,
            job.maxConnections(),
            null,
            batchRows,
            commitsOnInterval ? SHORT_QUEUE_BYTES : QUEUE_BYTES,
            RunOptions.USUAL_PATIENCE,
            SourceOffsets.HOW_TO_RESET);
    export =
        job.mode() == Mode.LOG
            ? new LogRecords(job, options, offsets)
            : new RangeRecords(job, options, Assignment.ofTask(job, config, offsets));
    monitor = new SourceMonitor(settings, export.batches().metrics());
  }

  /** The records that are ready, or none after a short wait. */
  public List<SourceRecord> poll() throws InterruptedException {
    return poll(export);
  }

  private <B extends EncodedBatch> List<SourceRecord> poll(TaskExport<B> from)
      throws InterruptedException {
    BatchSource<B> batches = from.batches();
    from.beforePoll();
    List<SourceRecord> records = new ArrayList<>();
    B batch = batches.poll(IDLE_WAIT);
    long deadline = System.nanoTime() + LINGER.toNanos();
    long weight = 0;
    ExportMetrics.Shipment shipment = batches.metrics().newShipment();
    while (batch != null) {
      shipment.add(batch);
      from.addRecords(batch, records);
      weight += batch.weight();
      boolean full = weight >= POLL_BYTES || records.size() > mostRows - batchRows;
      batch = full ? null : batches.poll(Duration.ofNanos(deadline - System.nanoTime()));
    }
    if (!records.isEmpty()) {
      shipment.handedOver();
      ((ExportRecord) records.get(records.size() - 1)).complete(shipment);
    }
    monitor.polled();
    return records;
  }

  /** Notes that Kafka has a record. Any thread may call it. */
  public static void acknowledged(SourceRecord record) {
    if (record instanceof ExportRecord own) {
      own.acknowledged();
    }
  }

  @Override
  public void close() {
    export.close();
    monitor.close();
  }
}
