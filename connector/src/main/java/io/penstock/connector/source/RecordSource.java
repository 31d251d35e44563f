package io.penstock.connector.source;

import io.penstock.connector.monitor.SourceMonitor;
import io.penstock.exporter.Export;
import io.penstock.exporter.ExportJob;
import io.penstock.exporter.ExportMetrics;
import io.penstock.exporter.ExportedTable;
import io.penstock.exporter.KeyRange;
import io.penstock.exporter.RangePosition;
import io.penstock.exporter.RunOptions;
import io.penstock.exporter.StoredJson;
import io.penstock.exporter.record.RecordBatch;
import io.penstock.spi.config.Settings;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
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

  private final Map<ExportedTable, String> plans = new HashMap<>();

  /** Connect looks up each record's partition, which is quick only if it is the same object. */
  private final Map<KeyRange, Map<String, String>> partitions = new HashMap<>();

  private final Export export;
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
    Map<KeyRange, RangePosition> ranges = Assignment.ofTask(job, config, offsets);
    ranges.keySet().forEach(range -> plans.put(range.feed(), StoredJson.write(range.plan())));
    RunOptions options =
        new RunOptions(
            true,
            job.maxConnections(),
            null,
            batchRows,
            commitsOnInterval ? SHORT_QUEUE_BYTES : QUEUE_BYTES,
            RunOptions.USUAL_PATIENCE,
            SourceOffsets.HOW_TO_RESET);
    export = new Export(job, options, ranges);
    monitor = new SourceMonitor(settings, export.metrics());
  }

  /** The records that are ready, or none after a short wait. */
  public List<SourceRecord> poll() throws InterruptedException {
    List<SourceRecord> records = new ArrayList<>();
    RecordBatch batch = export.poll(IDLE_WAIT);
    long deadline = System.nanoTime() + LINGER.toNanos();
    long weight = 0;
    ExportMetrics.Shipment shipment = export.metrics().newShipment();
    while (batch != null) {
      shipment.add(batch);
      addRecords(batch, records);
      weight += batch.weight();
      boolean full = weight >= POLL_BYTES || records.size() > mostRows - batchRows;
      batch = full ? null : export.poll(Duration.ofNanos(deadline - System.nanoTime()));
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

  private void addRecords(RecordBatch batch, List<SourceRecord> records) {
    ExportedTable feed = batch.range().feed();
    Map<String, String> partition =
        partitions.computeIfAbsent(
            batch.range(), range -> SourceOffsets.partition(feed, range.number()));
    String plan = Objects.requireNonNull(plans.get(feed));
    for (int i = 0; i < batch.size(); i++) {
      Map<String, Object> offset = SourceOffsets.offset(plan, batch, i);
      records.add(new ExportRecord(partition, offset, feed.topic(), batch.key(i), batch.value(i)));
    }
  }
}
