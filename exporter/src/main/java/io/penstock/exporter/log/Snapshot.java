package io.penstock.exporter.log;

import io.penstock.exporter.Export;
import io.penstock.exporter.ExportActivity;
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
import io.penstock.spi.failure.FatalException;
import io.penstock.spi.log.ChangeLog;
import io.penstock.spi.log.LogChange;
import io.penstock.spi.log.LogSnapshot;
import io.penstock.spi.log.LogTable;
import java.time.Duration;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Exports the unread rows of a backlog as they were at one address, or as many as it has time for.
 */
final class Snapshot implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Snapshot.class);
  private static final Duration POLL_WAIT = Duration.ofMillis(20);

  private static final Duration LOCK_POLL = Duration.ofMillis(500);

  private final ExportJob job;
  private final RunOptions options;
  private final Backlog backlog;
  private final Streaming streaming;
  private final LogSnapshot view;
  private final BooleanSupplier isInTheWay;
  private final Map<ExportedTable, SplitPlan> plans = new HashMap<>();

  /** The names of those that can only be read from their start, as no key says how far they are. */
  private final Set<String> unordered = new HashSet<>();

  private @Nullable Export readers;
  private boolean closed;

  Snapshot(ExportJob job, RunOptions options, ChangeLog log, Backlog backlog, Streaming streaming) {
    this.job = job;
    this.options = options;
    this.backlog = backlog;
    this.streaming = streaming;
    LOG.info("Taking a snapshot of {} tables", backlog.unread().size());
    view = log.snapshot(List.copyOf(backlog.unread().values()));
    isInTheWay = new Throttle(LOCK_POLL, view::isInTheWay);
  }

  /**
   * Exports the stream up to the snapshot, and then the rows. Tells whether that was all of them.
   */
  boolean export() throws InterruptedException {
    try {
      plan();
      // It holds back vacuum and schema changes, which must not last while a connector is paused.
      streaming.whenStalled(this::closeIfResumable);
      streaming.readUntil(
          view.address(),
          () -> {
            makeWay();
            return false;
          });
      streaming.moveTo(backlog.leaveInterrupted(streaming.state()));
      for (ExportedTable feed : backlog.unread().keySet()) {
        prepare(feed);
      }
      boolean finished = !closed && read();
      streaming.followTables();
      return finished;
    } catch (FatalException e) {
      // A reader cannot tell that the view which it joins has gone with its connection.
      if (!closed) {
        var unusedInTheWay = view.isInTheWay();
      }
      throw e;
    }
  }

  @Override
  public void close() {
    closed = true;
    streaming.whenStalled(state -> {});
    if (readers != null) {
      readers.close();
    }
    view.close();
  }

  /** The application's own statements would queue behind a schema change that waits. */
  private void makeWay() {
    if (!closed && isInTheWay.getAsBoolean()) {
      closeIfResumable(streaming.state());
    }
  }

  private void closeIfResumable(LogState state) {
    if (Collections.disjoint(unordered, state.snapshots().keySet())) {
      close();
    }
  }

  private void plan() {
    try (Unloader unloader = job.connect()) {
      unloader.joinSnapshot(view.name());
      backlog
          .unread()
          .forEach(
              (feed, table) -> {
                Ordering ordering =
                    Ordering.of(job.of(feed).settings, unloader.describe(feed.selection()));
                LogState.Progress begun = streaming.state().snapshots().get(feed.name());
                boolean mayResume =
                    streaming.state().continuesIn(table) && !backlog.rewritten().contains(table);
                plans.put(
                    feed,
                    mayResume && begun != null && begun.plan().order().equals(ordering.columns())
                        ? begun.plan()
                        : SplitPlanner.plan(job, unloader, feed));
                if (!ordering.unique() || table.key().isEmpty()) {
                  unordered.add(feed.name());
                }
                streaming.keepAlive();
              });
    }
  }

  /** Deals with what the topic already has of the table. */
  private void prepare(ExportedTable feed) throws InterruptedException {
    LogTable table = Objects.requireNonNull(backlog.unread().get(feed));
    SplitPlan plan = Objects.requireNonNull(plans.get(feed));
    LogState state = streaming.state();
    LogState.Progress begun = state.snapshots().get(feed.name());
    if (!state.tables().containsKey(feed.name())) {
      return;
    }
    if (!state.continuesIn(table)
        || unordered.contains(feed.name())
        || backlog.startingOver().contains(table)
        || (begun != null && !begun.plan().order().equals(plan.order()))) {
      LOG.warn("The export of {} cannot continue, and starts over with a truncate", table.name());
      streaming.handOver(truncate(table).finish(state.without(feed.name())));
    } else if (backlog.rewritten().contains(table)) {
      LOG.info("Table {} has got values that are not in the log, and is read again", table.name());
      streaming.moveTo(state.readingAgain(table, plan));
    }
  }

  /** The event that withdraws what the topic says of the table. */
  private LogBatch truncate(LogTable table) {
    LogChange truncate = new LogChange();
    view.describe(truncate);
    truncate.start(
        view.table(table.name()), LogChange.Kind.TRUNCATE, LogChange.Before.NONE, view.address());
    LogBatch batch = new LogBatch();
    new ChangeEncoder(job).encode(truncate, batch::add);
    return batch;
  }

  private boolean read() throws InterruptedException {
    RowEncoder.Factory encoders =
        (own, feed, relation, projection) -> new ReadEvents(job, view, feed, projection);
    Export export = Export.ofSnapshot(job, options, view.name(), ranges(), encoders);
    readers = export;
    BooleanSupplier turnIsOver =
        new Throttle(
            Duration.ofMillis(job.settings.all().getInt(LogSettings.SNAPSHOT_TURN)),
            () -> !backlog.current().isEmpty());

    while (!closed && !export.isFinished()) {
      RecordBatch rows =
          streaming
              .metrics()
              .timer
              .call(ExportActivity.READING, () -> Optional.ofNullable(export.poll(POLL_WAIT)))
              .orElse(null);
      if (rows != null) {
        streaming.handOver(withStates(rows, streaming.state()));
        if (turnIsOver.getAsBoolean()) {
          closeIfResumable(streaming.state());
        }
      }
      // No rows come while the readers are themselves queued behind the schema change.
      makeWay();
      streaming.keepAlive();
    }
    return !closed;
  }

  private Map<KeyRange, RangePosition> ranges() {
    Map<KeyRange, RangePosition> ranges = new LinkedHashMap<>();
    for (ExportedTable feed : backlog.unread().keySet()) {
      SplitPlan plan = Objects.requireNonNull(plans.get(feed));
      LogState.Progress begun = streaming.state().snapshots().get(feed.name());
      for (int range = 0; range < plan.ranges(); range++) {
        ranges.put(
            new KeyRange(feed, plan, range),
            begun == null ? RangePosition.START : begun.position(range));
      }
    }
    return ranges;
  }

  private LogBatch withStates(RecordBatch rows, LogState before) {
    LogBatch batch = new LogBatch();
    int bytesOfEach = (int) (rows.bytes() / Math.max(1, rows.size()));
    for (int i = 0; i < rows.size(); i++) {
      batch.add(rows.topic(i), rows.key(i), rows.value(i), null, bytesOfEach);
    }
    KeyRange range = rows.range();
    LogTable table = Objects.requireNonNull(backlog.unread().get(range.feed()));
    RecordPositions places = rows.places();
    return batch.finish(
        record -> before.after(table, range, places.after(record)),
        before.after(table, range, rows.end()));
  }
}
