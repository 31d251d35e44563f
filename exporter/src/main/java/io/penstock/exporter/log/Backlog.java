package io.penstock.exporter.log;

import io.penstock.exporter.ExportJob;
import io.penstock.exporter.ExportSettings;
import io.penstock.exporter.ExportedTable;
import io.penstock.exporter.log.LogSettings.RemovedPartitions;
import io.penstock.spi.log.ChangeLog;
import io.penstock.spi.log.LogTable;
import io.penstock.spi.log.Omissions;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * What the stream alone cannot make up for, between a state and the tables as they are now.
 *
 * @param unread the tables that have rows to be read by a snapshot
 * @param rewritten those of them that were followed, and have got values that are not in the log
 * @param startingOver those of the rewritten whose topics may have keys that they no longer have
 * @param current the tables that need nothing but the stream
 * @param interrupted the names of those that were followed until they were dropped, renamed or no
 *     longer captured
 * @param removed by table, the partitions whose rows have gone from it but not from its topic
 */
record Backlog(
    Map<ExportedTable, LogTable> unread,
    Set<LogTable> rewritten,
    Set<LogTable> startingOver,
    List<LogTable> current,
    Set<String> interrupted,
    Map<String, List<Long>> removed) {
  private static final Logger LOG = LoggerFactory.getLogger(Backlog.class);

  static Backlog of(ExportJob job, ChangeLog log, Survey survey, LogState state) {
    Backlog backlog =
        new Backlog(
            new LinkedHashMap<>(),
            new HashSet<>(),
            new HashSet<>(),
            new ArrayList<>(),
            new TreeSet<>(),
            new HashMap<>());
    state.tables().entrySet().stream()
        .filter(entry -> entry.getValue().followed())
        .forEach(entry -> backlog.interrupted.add(entry.getKey()));
    survey
        .ready()
        .forEach(
            (table, feed) -> {
              if (!state.continuesIn(table)) {
                backlog.unread.put(feed, table);
                return;
              }
              backlog.interrupted.remove(feed.name());
              String version = state.table(table).version();
              boolean isAltered = !version.equals(table.version());
              if ((isAltered || !state.removedFrom(table).isEmpty())
                  && backlog.weighOmissions(job.of(feed), log, state, table)) {
                backlog.rewritten.add(table);
                backlog.startingOver.add(table);
              } else if (isAltered
                  && LogSettings.exportsRewrites(job.of(feed))
                  && log.hasUnloggedChanges(table, version)) {
                backlog.rewritten.add(table);
                List<String> key = job.of(feed).settings.columns(ExportSettings.KEY_COLUMNS);
                if (log.hasUnloggedKeys(table, version, key)) {
                  backlog.startingOver.add(table);
                }
              }
              if (backlog.rewritten.contains(table) || state.snapshots().containsKey(feed.name())) {
                backlog.unread.put(feed, table);
              } else {
                backlog.current.add(table);
              }
            });
    return backlog;
  }

  /** Notes the table's removed partitions, and tells whether it has to start over. */
  private boolean weighOmissions(ExportJob job, ChangeLog log, LogState state, LogTable table) {
    Omissions omissions =
        log.omissions(
            table, state.table(table).version(), state.horizon(), state.removedFrom(table));
    RemovedPartitions policy = RemovedPartitions.of(job);
    boolean startsOver =
        omissions.wasUnlogged()
            || switch (policy) {
              case WARN -> omissions.wasReloaded();
              case EXPORT -> !omissions.removed().isEmpty();
              case SKIP -> false;
            };
    if (!startsOver) {
      removed.put(
          table.name().toString(),
          policy == RemovedPartitions.SKIP ? List.of() : omissions.removed());
    }
    return startsOver;
  }

  boolean hasNewKeys(LogState state) {
    return current.stream().anyMatch(table -> !table.key().equals(state.table(table).key()));
  }

  /** Two harmless changes to a table could pass for a rewrite if they were judged together. */
  LogState noteVersions(LogState state) {
    for (LogTable table : current) {
      state = state.inStepWith(table);
    }
    return state;
  }

  LogState noteRemovedPartitions(LogState state) {
    for (Map.Entry<String, List<Long>> partitions : removed.entrySet()) {
      state = state.withRemoved(partitions.getKey(), partitions.getValue());
    }
    return state;
  }

  /** For when the stream has passed the last changes of those tables. */
  LogState leaveInterrupted(LogState state) {
    for (String table : interrupted) {
      LOG.warn("Table {} has been dropped or renamed, or its publication has changed", table);
      state = state.leaving(table);
    }
    return state;
  }
}
