package io.penstock.engine.history;

import io.penstock.spi.config.Settings;
import io.penstock.spi.metrics.Activity;
import io.penstock.spi.metrics.Commit;
import io.penstock.spi.metrics.LoadMetrics;
import io.penstock.spi.metrics.LoadStats;
import io.penstock.spi.metrics.Metric;
import io.penstock.spi.metrics.TaskId;
import io.penstock.spi.store.TableName;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.HashSet;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Records a load's commits, and at last the load itself, if {@code history.table} is set. */
public final class History {
  /** How a load ended. */
  public enum Outcome {
    DONE,
    STOPPED,
    FAILED
  }

  /** Fits the narrowest text column that a store would create. */
  private static final int MAX_NAMES_LENGTH = 1000;

  private final TaskId task;
  private final LoadMetrics metrics;
  private final Set<TableName> tables = new HashSet<>();
  private @Nullable HistoryWriter writer;
  private Duration cpuWaitSeen = Duration.ZERO;

  private History(TaskId task, LoadMetrics metrics, @Nullable HistoryWriter writer) {
    this.task = task;
    this.metrics = metrics;
    this.writer = writer;
  }

  /** Starts to listen, without touching the network. Its owner must call {@link #end}. */
  public static History of(Settings settings, LoadMetrics metrics, TaskId task) {
    HistorySettings history = HistorySettings.from(settings);
    TableName table = history.table();
    if (table == null) {
      return new History(task, metrics, null);
    }
    History kept =
        new History(
            task,
            metrics,
            new HistoryWriter(new HistoryTable(table, settings), history.interval()));
    metrics.listen(kept::committed);
    return kept;
  }

  /** Records the load, and waits up to so long for the table to have it. Only one call counts. */
  public void end(Outcome outcome, Duration wait) {
    end(outcome, Metric.spell(metrics.read().bottleneck().name()), wait);
  }

  /** The same for an owner that knows better what limited the load. */
  public void end(Outcome outcome, String bottleneck, Duration wait) {
    HistoryWriter ended;
    String names;
    synchronized (this) {
      ended = writer;
      writer = null;
      names = namesOf(tables);
    }
    if (ended != null) {
      LoadStats load = metrics.read();
      ended.end(
          new Entry(
              "load",
              task,
              Instant.now(),
              load.elapsed(),
              Metric.spell(outcome.name()),
              names,
              load.counts(),
              load.times().of(Activity.COMMITTING),
              null,
              load.peakHeldBytes(),
              load.cpuWait(),
              load.commits() == 0 ? null : bottleneck),
          wait);
    }
  }

  private synchronized void committed(Commit commit, long peakHeldBytes) {
    if (writer == null) {
      return;
    }
    Duration cpuWait = metrics.cpuWait().total();
    tables.addAll(commit.tables());
    writer.add(
        new Entry(
            "commit",
            task,
            commit.at(),
            commit.duration(),
            Metric.spell(Outcome.DONE.name()),
            namesOf(commit.tables()),
            commit.counts(),
            commit.latency(),
            commit.delay(),
            peakHeldBytes,
            cpuWait.minus(cpuWaitSeen),
            null));
    cpuWaitSeen = cpuWait;
  }

  private static String namesOf(Collection<TableName> tables) {
    String names =
        tables.stream().map(TableName::toString).sorted().collect(Collectors.joining(","));
    return names.length() <= MAX_NAMES_LENGTH
        ? names
        : names.substring(0, names.lastIndexOf(',', MAX_NAMES_LENGTH) + 1) + "...";
  }
}
