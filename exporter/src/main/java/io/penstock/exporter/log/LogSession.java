package io.penstock.exporter.log;

import io.penstock.exporter.ExportJob;
import io.penstock.exporter.RunOptions;
import io.penstock.exporter.log.LogSettings.RemovedPartitions;
import io.penstock.spi.export.Unloader;
import io.penstock.spi.failure.OutageException;
import io.penstock.spi.log.ChangeLog;
import io.penstock.spi.log.LogPosition;
import io.penstock.spi.log.Slot;
import io.penstock.spi.store.TableName;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Reads the log on one set of connections, and keeps up with the tables as they come and go.
 *
 * <p>Rows that are still to be read, of a new table or an interrupted snapshot, are read as they
 * were at one address of the log. The stream is first exported up to that address, then those rows,
 * and then the rest of the stream. So each row's versions come in order, and no key has to be
 * compared. A table's changes are passed over until its snapshot has begun.
 *
 * <p>Without exactly-once delivery, a snapshot may have begun although the state does not say so.
 * Taking it again would not withdraw the rows that have gone since. So in that case the changes
 * that remove rows are never passed over.
 */
final class LogSession {
  private static final Logger LOG = LoggerFactory.getLogger(LogSession.class);

  private static final Duration TRANSACTION_POLL = Duration.ofMillis(50);

  private static final String REMOVED_PARTITION =
      "Table %1$s has had a partition dropped, detached or truncated, which the log does not show, so its topic keeps any rows that the partition had. Its changes are still exported. To remove those rows by exporting the whole table again, set %2$s=export. To keep them, set %2$s=skip.";

  private final ExportJob job;
  private final RunOptions options;
  private final ChangeLog log;
  private final Unloader unloader;
  private final Outlet outlet;

  LogSession(ExportJob job, RunOptions options, ChangeLog log, Unloader unloader, Outlet outlet) {
    this.job = job;
    this.options = options;
    this.log = log;
    this.unloader = unloader;
    this.outlet = outlet;
  }

  /** It ends only by a failure, or by a {@link CancellationException} when the export is closed. */
  void run() throws InterruptedException {
    // This also makes the log grow, so that a fenced run tries to commit, and gives up the slot.
    long present = log.end();
    long end = options.keepsFollowing() ? Long.MAX_VALUE : present;
    LogState start = outlet.queued;
    if (start.hasBegun()) {
      log.requireContinuous(start.history(), start.position());
    } else {
      start = begin();
    }
    try (Streaming streaming = new Streaming(job, options, log, outlet, start.in(log.history()))) {
      while (true) {
        long horizon = log.horizon();
        long removals = streaming.removedPartitionsMet();
        Survey survey = capture(streaming.state());
        streaming.moveTo(leaveUnchosen(streaming.state()));
        if (catchUp(survey, streaming)) {
          streaming.seenAt(horizon);
          report(survey, streaming.state());
          BooleanSupplier hasMetRemoval = () -> streaming.removedPartitionsMet() != removals;
          streaming.readUntil(
              end,
              new Throttle(
                  job.settings.pollInterval(),
                  () ->
                      options.keepsFollowing()
                          && (hasMetRemoval.getAsBoolean() || hasChanged(survey, streaming))));
          if (streaming.hasReached(end) && !hasMetRemoval.getAsBoolean()) {
            streaming.end();
          }
        }
      }
    }
  }

  private boolean hasChanged(Survey survey, Streaming streaming) {
    long horizon = log.horizon();
    LogState state = streaming.state();
    // The catalog does not show that an emptied partition has been filled again.
    if (!survey(state).equals(survey)
        || (!state.removed().isEmpty()
            && !Backlog.of(job, log, survey, state).unread().isEmpty())) {
      return true;
    }
    streaming.seenAt(horizon);
    return false;
  }

  /** Makes the slot. Any transaction after the returned position began with the tables captured. */
  private LogState begin() {
    long horizon = log.horizon();
    Survey survey = Survey.of(job, unloader, log, LogState.NONE);
    survey.requireAll(log);
    if (capture(LogState.NONE).tables().size() < survey.tables().size()) {
      throw new OutageException("A table was locked or altered as the export began");
    }
    for (BooleanSupplier ended = openTransactionsEnd(); !ended.getAsBoolean(); ) {
      outlet.throwIfClosing();
      LockSupport.parkNanos(TRANSACTION_POLL.toNanos());
    }
    boolean mayHaveBegun =
        !outlet.isExactlyOnce
            && survey.tables().stream().anyMatch(table -> !table.capture().isEmpty());
    Optional<Slot> earlier = log.slot().filter(slot -> mayHaveBegun && !slot.lost());
    log.ensureSlot();
    return LogState.NONE
        .seenAt(horizon)
        .at(LogPosition.before(earlier.map(Slot::confirmed).orElseGet(log::end)));
  }

  /** Brings the state in step with the tables, and tells whether all rows have been read. */
  private boolean catchUp(Survey survey, Streaming streaming) throws InterruptedException {
    Backlog backlog = Backlog.of(job, log, survey, streaming.state());
    streaming.moveTo(backlog.noteRemovedPartitions(streaming.state()));
    if (!outlet.isExactlyOnce) {
      streaming.followRemovals(backlog.unread().values());
    }
    if (backlog.hasNewKeys(streaming.state())) {
      // The changes that were made before a key was altered still need the old one.
      streaming.readUntil(log.end(), () -> false);
    }
    streaming.moveTo(backlog.noteVersions(streaming.state()));
    if (backlog.unread().isEmpty()) {
      if (!backlog.interrupted().isEmpty()) {
        streaming.readUntil(log.end(), () -> false);
        streaming.moveTo(backlog.leaveInterrupted(streaming.state()));
      }
      return true;
    }
    // Taking the snapshot would wait for them too, but with the stream at a halt.
    streaming.readUntil(Long.MAX_VALUE, new Throttle(TRANSACTION_POLL, openTransactionsEnd()));
    try (Snapshot snapshot = new Snapshot(job, options, log, backlog, streaming)) {
      return snapshot.export();
    }
  }

  private BooleanSupplier openTransactionsEnd() {
    BooleanSupplier ended = log.openTransactionsEnd();
    BooleanSupplier notice =
        new Throttle(
            options.patience(),
            () -> {
              LOG.warn(
                  "A snapshot is waiting for transactions that have been open for a long time");
              return false;
            });
    return () -> ended.getAsBoolean() || notice.getAsBoolean();
  }

  /** Makes the log capture the chosen tables and no others. */
  private Survey capture(LogState state) {
    log.capture(survey(state).tables().stream().filter(table -> table.problem() == null).toList());
    Survey survey = survey(state).captured();
    report(survey, state);
    return survey;
  }

  private void report(Survey survey, LogState state) {
    List<String> problems = new ArrayList<>(survey.problems());
    survey
        .ready()
        .forEach(
            (table, feed) -> {
              if (!state.removedFrom(table).isEmpty()
                  && RemovedPartitions.of(job.of(feed)) == RemovedPartitions.WARN) {
                problems.add(
                    REMOVED_PARTITION.formatted(table.name(), LogSettings.REMOVED_PARTITIONS));
              }
            });
    problems.stream()
        .filter(problem -> !outlet.problems.contains(problem))
        .forEach(problem -> LOG.warn("{}", problem));
    outlet.problems = List.copyOf(problems);
    outlet.metrics.tablesWithProblems(problems.size());
  }

  /** A table that has been dropped or renamed is not left yet, as it may have changes to come. */
  private LogState leaveUnchosen(LogState state) {
    for (String name : state.tables().keySet()) {
      TableName table = TableName.parse(name);
      if (state.follows(table) && !job.chooses(table) && !log.inspect(List.of(table)).isEmpty()) {
        state = state.leaving(name);
      }
    }
    return state;
  }

  private Survey survey(LogState state) {
    return Survey.of(job, unloader, log, state).granted(log, state);
  }
}
