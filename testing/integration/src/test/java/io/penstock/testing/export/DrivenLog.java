package io.penstock.testing.export;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.penstock.exporter.ExportJob;
import io.penstock.exporter.ExportSettings;
import io.penstock.exporter.RunOptions;
import io.penstock.exporter.StoredJson;
import io.penstock.exporter.log.LogBatch;
import io.penstock.exporter.log.LogExport;
import io.penstock.exporter.log.LogSettings;
import io.penstock.exporter.log.LogState;
import io.penstock.spi.config.Settings;
import io.penstock.spi.log.LogReader;
import io.penstock.testing.servers.PostgresDatabase;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;

/** An export of a log with this thread in place of Kafka, so that it can crash at any record. */
final class DrivenLog implements AutoCloseable {
  private static final Duration POLL_WAIT = Duration.ofMillis(10);

  final Map<String, String> settings = new HashMap<>();

  /** The summaries of the stored events, after the name of their table unless that is {@code t}. */
  final List<String> events = new ArrayList<>();

  /** Those of the stored records that have one. */
  final List<String> keys = new ArrayList<>();

  int batchRows = 100;
  boolean isExactlyOnce = true;

  /** Whether states are stored with the records, as they may not be for a minute otherwise. */
  boolean storesStates = true;

  Duration patience = RunOptions.USUAL_PATIENCE;
  LogState stored = LogState.NONE;
  LogExport export;

  DrivenLog(PostgresDatabase database) {
    settings.putAll(database.settings());
    settings.putAll(
        Map.of(
            "mode",
            "log",
            "table.whitelist",
            "public.*",
            "value.format",
            "json",
            "log.slot",
            database.name(),
            "poll.interval.ms",
            "20",
            "query.retry.attempts",
            "5"));
  }

  DrivenLog set(String key, Object value) {
    settings.put(key, value.toString());
    return this;
  }

  ExportJob job() {
    return new ExportJob(new Settings(ExportSettings.definition(), settings));
  }

  LogReader reader() {
    return LogSettings.reader(job().settings, "", "reset it");
  }

  void check() {
    var unusedRows = LogExport.check(job(), reader());
  }

  /** Runs to the end of the log, and returns the new events. */
  List<String> run() {
    return runFor(Integer.MAX_VALUE);
  }

  /** The same, but it crashes once so many records have been stored. */
  List<String> runFor(int records) {
    int from = events.size();
    start(false);
    try (DrivenLog running = this) {
      running.await(
          () -> export.isFinished() || events.size() - from == records, from + (long) records);
    }
    return List.copyOf(events.subList(from, events.size()));
  }

  /** Starts a run that stores records only during {@link #await}. */
  void follow() {
    start(true);
  }

  void awaitEvent(String event) {
    await(() -> events.contains(event));
  }

  void await(BooleanSupplier condition) {
    await(condition, Long.MAX_VALUE);
  }

  @Override
  public void close() {
    if (export != null) {
      export.close();
    }
  }

  private void start(boolean follows) {
    RunOptions options = new RunOptions(follows, 2, null, batchRows, 1, patience, "reset it");
    export = new LogExport(job(), options, reader(), stored, isExactlyOnce);
    export.stored(stored);
  }

  private void await(BooleanSupplier condition, long mostEvents) {
    long deadline = System.nanoTime() + Duration.ofMinutes(3).toNanos();
    while (!condition.getAsBoolean()) {
      assertThat(System.nanoTime() - deadline)
          .as("The export is stuck after %s events", events.size())
          .isNegative();
      try {
        LogBatch batch = export.poll(POLL_WAIT);
        if (batch != null) {
          store(batch, (int) Math.min(batch.size(), mostEvents - events.size()));
        }
      } catch (InterruptedException e) {
        throw new IllegalStateException(e);
      }
      export.throwIfFailed();
    }
    export.throwIfFailed();
  }

  private void store(LogBatch batch, int records) {
    for (int i = 0; i < records; i++) {
      if (batch.key(i) instanceof byte[] key) {
        keys.add(new String(key, UTF_8).replace("\"", ""));
      }
      String table = batch.topic(i).replaceFirst("^public\\.", "");
      events.add(
          (table.equals("t") ? "" : table + " ")
              + LogEvents.summary((byte[]) batch.key(i), (byte[]) batch.value(i)));
    }
    if (!storesStates) {
      return;
    }
    LogState state = records == 0 ? batch.end() : batch.states().apply(records - 1);
    stored = LogState.fromMap(StoredJson.read(StoredJson.write(state.toMap()), Map.class));
    export.stored(stored);
  }
}
