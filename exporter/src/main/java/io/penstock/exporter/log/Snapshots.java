package io.penstock.exporter.log;

import io.penstock.exporter.Export;
import io.penstock.exporter.ExportJob;
import io.penstock.exporter.ExportedTable;
import io.penstock.exporter.KeyRange;
import io.penstock.exporter.Ordering;
import io.penstock.exporter.RangePosition;
import io.penstock.exporter.RunOptions;
import io.penstock.exporter.SplitPlan;
import io.penstock.exporter.SplitPlanner;
import io.penstock.exporter.event.ChangeEncoder;
import io.penstock.exporter.record.RecordBatch;
import io.penstock.exporter.record.RecordPositions;
import io.penstock.exporter.record.RowEncoder;
import io.penstock.spi.export.Unloader;
import io.penstock.spi.log.ChangeLog;
import io.penstock.spi.log.LogChange;
import io.penstock.spi.log.LogSnapshot;
import io.penstock.spi.log.LogTable;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Exports the rows of the tables that are new, or whose snapshot was interrupted. */
final class Snapshots implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Snapshots.class);
  private static final Duration POLL_WAIT = Duration.ofMillis(20);

  private final ExportJob job;
  private final RunOptions options;
  private final ChangeLog log;
  private final Map<ExportedTable, LogTable> pending = new LinkedHashMap<>();
  private final Map<ExportedTable, SplitPlan> plans = new HashMap<>();

  /** Those that can only be read from their start, since no key says how far they have come. */
  private final Set<ExportedTable> unordered = new HashSet<>();

  /** The tables that were followed until they were dropped, renamed or no longer captured. */
  private final Set<String> interrupted = new TreeSet<>();

  private final @Nullable LogSnapshot snapshot;

  Snapshots(ExportJob job, RunOptions options, ChangeLog log, Survey survey, LogState state) {
    this.job = job;
    this.options = options;
    this.log = log;
    state.tables().entrySet().stream()
        .filter(entry -> entry.getValue().followed())
        .forEach(entry -> interrupted.add(entry.getKey()));
    survey
        .ready()
        .forEach(
            (table, feed) -> {
              if (state.continuesIn(table)) {
                interrupted.remove(feed.name());
              }
              if (!state.continuesIn(table) || state.snapshots().containsKey(feed.name())) {
                pending.put(feed, table);
              }
            });
    snapshot = pending.isEmpty() ? null : take(state);
  }

  /** Where the snapshot is in the log. There must be one. */
  long address() {
    return Objects.requireNonNull(snapshot).address();
  }

  /** Exports the stream up to the snapshot, and then the snapshot. */
  void joinTo(Streaming streaming) throws InterruptedException {
    if (snapshot == null && interrupted.isEmpty()) {
      return;
    }
    long address = snapshot == null ? log.end() : snapshot.address();
    if (!streaming.hasReached(address)) {
      streaming.readUntil(address, () -> false);
    }
    for (String table : interrupted) {
      LOG.warn("Table {} has been dropped, renamed or taken out of the publication", table);
      streaming.handOver(new LogBatch().finish(streaming.state().leaving(table)));
    }
    if (snapshot != null) {
      for (ExportedTable feed : pending.keySet()) {
        if (streaming.state().tables().containsKey(feed.name())
            && !canResume(feed, streaming.state())) {
          startOver(feed, snapshot, streaming);
        }
      }
      read(snapshot, streaming);
      snapshot.close();
    }
    streaming.followTables();
  }

  @Override
  public void close() {
    if (snapshot != null) {
      snapshot.close();
    }
  }

  private LogSnapshot take(LogState state) {
    LOG.info(
        "Taking a snapshot of {} tables, as soon as the open transactions have ended",
        pending.size());
    LogSnapshot taken = log.snapshot(List.copyOf(pending.values()));
    try (Unloader unloader = job.connect()) {
      unloader.joinSnapshot(taken.name());
      for (ExportedTable feed : pending.keySet()) {
        Ordering ordering = Ordering.of(job.of(feed).settings, unloader.describe(feed.selection()));
        LogState.Snapshot begun = state.snapshots().get(feed.name());
        boolean fits = begun != null && begun.plan().order().equals(ordering.columns());
        plans.put(
            feed, begun != null && fits ? begun.plan() : SplitPlanner.plan(job, unloader, feed));
        if (!fits || !ordering.unique()) {
          unordered.add(feed);
        }
      }
    }
    return taken;
  }

  private boolean canResume(ExportedTable feed, LogState state) {
    return state.snapshots().containsKey(feed.name()) && !unordered.contains(feed);
  }

  /** A truncate event withdraws what the topic says of the table. */
  private void startOver(ExportedTable feed, LogSnapshot view, Streaming streaming)
      throws InterruptedException {
    LOG.warn("The export of {} cannot continue, and starts over with a truncate", feed.selection());
    LogChange truncate = new LogChange();
    view.describe(truncate);
    truncate.start(
        view.table(Objects.requireNonNull(pending.get(feed)).name()),
        LogChange.Kind.TRUNCATE,
        LogChange.Before.NONE,
        view.address());
    LogBatch batch = new LogBatch();
    new ChangeEncoder(job).encode(truncate, batch::add);
    streaming.handOver(batch.finish(streaming.state().without(feed.name())));
  }

  private void read(LogSnapshot view, Streaming streaming) throws InterruptedException {
    Map<KeyRange, RangePosition> ranges = new LinkedHashMap<>();
    for (ExportedTable feed : pending.keySet()) {
      SplitPlan plan = Objects.requireNonNull(plans.get(feed));
      LogState.Snapshot begun =
          streaming
              .state()
              .snapshots()
              .getOrDefault(feed.name(), new LogState.Snapshot(plan, Map.of()));
      for (int range = 0; range < plan.ranges(); range++) {
        ranges.put(new KeyRange(feed, plan, range), begun.position(range));
      }
    }
    RowEncoder.Factory encoders =
        (own, feed, relation, projection) -> new ReadEvents(job, view, feed, projection);
    try (Export export = Export.ofSnapshot(job, options, view.name(), ranges, encoders)) {
      while (!export.isFinished()) {
        RecordBatch rows = export.poll(POLL_WAIT);
        if (rows != null) {
          streaming.handOver(withStates(rows, streaming.state()));
        }
        streaming.keepAlive();
      }
    }
  }

  private LogBatch withStates(RecordBatch rows, LogState before) {
    LogBatch batch = new LogBatch();
    int bytesOfEach = (int) (rows.bytes() / Math.max(1, rows.size()));
    for (int i = 0; i < rows.size(); i++) {
      batch.add(rows.topic(i), rows.key(i), rows.value(i), null, bytesOfEach);
    }
    KeyRange range = rows.range();
    LogTable table = Objects.requireNonNull(pending.get(range.feed()));
    RecordPositions places = rows.places();
    return batch.finish(
        record -> before.after(table, range, places.after(record)),
        before.after(table, range, rows.end()));
  }
}
