package io.penstock.connector.source;

import io.penstock.exporter.ExportJob;
import io.penstock.exporter.RunOptions;
import io.penstock.exporter.log.LogBatch;
import io.penstock.exporter.log.LogExport;
import io.penstock.exporter.log.LogSettings;
import io.penstock.exporter.log.LogState;
import io.penstock.spi.failure.OutageException;
import io.penstock.spi.failure.Secrets;
import io.penstock.spi.format.Output;
import io.penstock.spi.format.RowWriter;
import io.penstock.spi.log.LogReader;
import io.penstock.spi.row.Row;
import io.penstock.spi.thread.Threads;
import io.penstock.spi.type.DataType;
import io.penstock.spi.type.Field;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import org.apache.kafka.connect.source.SourceRecord;
import org.apache.kafka.connect.storage.OffsetStorageReader;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The records of the task that reads a log. The slot advances to the offset that is read back from
 * Connect. An acknowledged record would not do: without exactly-once support its offset is stored
 * much later, and with it, one that a transform drops stores none.
 */
final class LogRecords implements TaskExport<LogBatch> {
  private static final Logger LOG = LoggerFactory.getLogger(LogRecords.class);
  private static final Duration READ_BACK_INTERVAL = Duration.ofSeconds(1);

  private final LogReader reader;
  private final LogExport export;

  private final String heartbeatTopic;
  private final Supplier<RowWriter> heartbeatFormat;
  private @Nullable RowWriter heartbeats;

  /** The state after the last record that Connect was given. */
  private volatile LogState given;

  private volatile boolean closed;

  LogRecords(ExportJob job, RunOptions options, OffsetStorageReader offsets) {
    reader = LogOffsets.reader(job);
    heartbeatTopic = job.settings.text(SourceSettings.HEARTBEAT_TOPIC);
    Output heartbeat =
        new Output(
            heartbeatTopic, false, List.of(new Field("ts_ms", DataType.INT64, false)), List.of(0));
    heartbeatFormat = () -> job.valueFormat.writer(heartbeat);
    LogState start = LogOffsets.read(offsets);
    given = start;
    // A task cannot see its worker's setting, but only a worker that has it accepts this value.
    String support = job.settings.all().originalsStrings().get("exactly.once.support");
    export = new LogExport(job, options, reader, start, "required".equalsIgnoreCase(support));
    Threads.daemon("log-offsets", () -> readBack(offsets, start)).start();
  }

  @Override
  public LogExport batches() {
    return export;
  }

  @Override
  public void beforePoll() {
    export.throwIfFailed();
  }

  @Override
  public void addRecords(LogBatch batch, List<SourceRecord> records) {
    for (int i = 0; i < batch.size(); i++) {
      records.add(
          new ExportRecord(
              LogOffsets.PARTITION,
              LogOffsets.offset(batch, i),
              batch.topic(i),
              batch.key(i),
              batch.value(i),
              batch.header(i)));
    }
    if (batch.size() == 0) {
      addHeartbeat(batch.end(), records);
    }
    given = batch.end();
  }

  @Override
  public void close() {
    closed = true;
    export.close();
    LOG.info("{}", LogSettings.slotNotice(reader));
  }

  /** One can be left out, since any later record stores all that it would have. */
  private void addHeartbeat(LogState state, List<SourceRecord> records) {
    try {
      if (heartbeats == null) {
        heartbeats = heartbeatFormat.get();
      }
      Row row = new Row();
      row.ensureSlots(1);
      row.value(0).setLong(System.currentTimeMillis());
      records.add(
          new ExportRecord(
              LogOffsets.PARTITION,
              LogOffsets.offset(state),
              heartbeatTopic,
              null,
              heartbeats.write(row),
              null));
    } catch (OutageException e) {
      LOG.warn("{}. A heartbeat is left out", Secrets.hide(e.getMessage()));
    }
  }

  private void readBack(OffsetStorageReader offsets, LogState start) {
    LogState stored = start;
    while (!closed) {
      export.stored(stored);
      LockSupport.parkNanos(READ_BACK_INTERVAL.toNanos());
      try {
        if (!stored.equals(given) && !closed) {
          stored = LogOffsets.read(offsets);
        }
      } catch (RuntimeException e) {
        // Connect has logged it.
        LOG.debug("The stored offset could not be read back", e);
      }
    }
  }
}
