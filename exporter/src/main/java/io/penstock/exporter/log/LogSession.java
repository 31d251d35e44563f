package io.penstock.exporter.log;

import io.penstock.exporter.ExportJob;
import io.penstock.exporter.RunOptions;
import io.penstock.spi.export.Unloader;
import io.penstock.spi.failure.OutageException;
import io.penstock.spi.log.ChangeLog;
import io.penstock.spi.log.LogPosition;
import io.penstock.spi.log.LogTable;
import io.penstock.spi.store.TableName;
import java.util.List;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Reads the log on one set of connections, for one set of tables.
 *
 * <p>Rows that are still to be read, of a new table or an interrupted snapshot, are read as they
 * were at one address of the log. The stream is first exported up to that address, then those rows,
 * and then the rest of the stream. So each row's versions come in order, and no key has to be
 * compared. A table's changes are passed over until its snapshot has begun.
 */
final class LogSession {
  private static final Logger LOG = LoggerFactory.getLogger(LogSession.class);

  /** Looking for new tables takes at most one part in this many of the time. */
  private static final int SURVEY_SHARE = 20;

  private final ExportJob job;
  private final RunOptions options;
  private final ChangeLog log;
  private final Unloader unloader;
  private final Outlet outlet;
  private long surveyAt = System.nanoTime();

  LogSession(ExportJob job, RunOptions options, ChangeLog log, Unloader unloader, Outlet outlet) {
    this.job = job;
    this.options = options;
    this.log = log;
    this.unloader = unloader;
    this.outlet = outlet;
  }

  /** Returns when the tables have changed. */
  void run() throws InterruptedException {
    LogState state = outlet.queued;
    if (state.followsAny()) {
      log.requireContinuous(state.history(), state.position());
    }
    Survey survey = capture(state);
    state = leaveUnchosen(state.in(log.history()));
    long end = options.keepsFollowing() ? Long.MAX_VALUE : log.end();
    try (Snapshots snapshots = new Snapshots(job, options, log, survey, state)) {
      if (!state.followsAny()) {
        state = state.at(LogPosition.before(snapshots.address()));
      }
      try (Streaming streaming = new Streaming(job, options, log, outlet, state)) {
        snapshots.joinTo(streaming);
        streaming.readUntil(end, () -> haveChanged(survey, streaming.state()));
        if (streaming.hasReached(end)) {
          streaming.end();
        }
      }
    }
  }

  /** Makes the log capture the chosen tables and no others. */
  private Survey capture(LogState state) {
    Survey survey = Survey.of(job, unloader, log, state);
    if (!state.followsAny()) {
      survey.requireAll(log);
    }
    List<LogTable> fit =
        survey.granted(log, state).tables().stream().filter(t -> t.problem() == null).toList();
    log.capture(fit);
    log.captureOnly(fit.stream().map(LogTable::id).collect(Collectors.toSet()));
    survey = survey(state);
    if (survey.tables().stream().anyMatch(table -> table.capture().isEmpty())
        || (survey.tables().isEmpty() && !state.followsAny())) {
      throw new OutageException("The tables changed as the export began");
    }
    survey.problems().forEach(problem -> LOG.warn("{}", problem));
    return survey;
  }

  /** A table that has been dropped or renamed is not left yet, as it may have changes to come. */
  private LogState leaveUnchosen(LogState state) {
    List<TableName> unchosen =
        state.tables().keySet().stream()
            .map(TableName::parse)
            .filter(name -> job.table(name) == null)
            .toList();
    for (LogTable table : log.inspect(unchosen)) {
      state = state.leaving(table.name().toString());
    }
    return state;
  }

  private Survey survey(LogState state) {
    return Survey.of(job, unloader, log, state).granted(log, state);
  }

  private boolean haveChanged(Survey known, LogState state) {
    long start = System.nanoTime();
    if (!options.keepsFollowing() || start - surveyAt < 0) {
      return false;
    }
    boolean changed = !survey(state).equals(known);
    long now = System.nanoTime();
    surveyAt = now + Math.max(job.settings.pollInterval().toNanos(), SURVEY_SHARE * (now - start));
    return changed;
  }
}
