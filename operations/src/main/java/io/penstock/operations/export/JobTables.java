package io.penstock.operations.export;

import io.penstock.exporter.ExportJob;
import io.penstock.exporter.ExportedTable;
import io.penstock.exporter.KeyRange;
import io.penstock.exporter.RangePosition;
import io.penstock.exporter.SplitPlanner;
import io.penstock.exporter.record.RecordBatch;
import io.penstock.spi.failure.FatalException;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** How far a job has come with each of its tables, over all its runs. */
final class JobTables {
  static final String HOW_TO_RESET = "run with --restart";

  private final ExportJob job;
  private final JobOptions options;
  private final Map<String, JobState.Table> tables = new HashMap<>();
  private long rows;

  JobTables(ExportJob job, JobOptions options) {
    this.job = job;
    this.options = options;
  }

  long rows() {
    return rows;
  }

  /** Takes up the stored state, unless this run could not go on from it. */
  void resume(String stored) {
    JobState state;
    try {
      state = JobState.parse(stored);
    } catch (IllegalArgumentException e) {
      throw cannotResume("its state cannot be read, as " + e.getMessage());
    }
    if (options.consistent()) {
      throw cannotResume(
          "the snapshot that it began with is gone. Remove --consistent to resume"
              + " without one");
    }
    state
        .tables()
        .forEach(
            (name, table) -> {
              // A pattern's table may have been dropped or excluded since.
              if (!job.hasPatterns()
                  || job.feeds().stream().anyMatch(feed -> feed.name().equals(name))) {
                tables.put(name, resume(name, table));
              }
            });
    rows = state.rows();
  }

  void planNewTables() {
    SplitPlanner.plan(
            job, job.feeds().stream().filter(feed -> !tables.containsKey(feed.name())).toList())
        .forEach(
            (feed, plan) ->
                tables.put(feed.name(), JobState.Table.of(feed, plan, new HashMap<>())));
  }

  /** Every range, and where it resumes. */
  Map<KeyRange, RangePosition> ranges() {
    Map<KeyRange, RangePosition> ranges = new LinkedHashMap<>();
    for (ExportedTable feed : job.feeds()) {
      JobState.Table table = table(feed);
      for (int range = 0; range < table.plan().ranges(); range++) {
        ranges.put(
            new KeyRange(feed, table.plan(), range),
            table.positions().getOrDefault(range, RangePosition.START));
      }
    }
    return ranges;
  }

  void advancePast(RecordBatch batch) {
    table(batch.range().feed()).positions().put(batch.range().number(), batch.end());
    rows += batch.size();
  }

  JobState state() {
    return new JobState(RangePosition.VERSION, rows, tables);
  }

  /** A finished snapshot leaves no state, so that its next run starts afresh. */
  @Nullable JobState stateWhenFinished() {
    job.feeds().stream()
        .filter(feed -> !job.of(feed).mode().hasCursor())
        .forEach(feed -> tables.remove(feed.name()));
    return tables.isEmpty() ? null : state();
  }

  private JobState.Table resume(String name, JobState.Table table) {
    ExportedTable feed =
        job.feeds().stream()
            .filter(each -> each.name().equals(name) && each.topic().equals(table.topic()))
            .findAny()
            .orElseThrow(
                () ->
                    cannotResume(
                        "it exports %s to topic %s, which this run does not. Give another --job"
                            .formatted(name.isEmpty() ? "a query" : name, table.topic())));
    if (!job.of(feed).mode().hasCursor() && !table.covers(feed.selection())) {
      throw cannotResume(
          "its unfinished snapshot has another query or filter, so continuing could"
              + " skip rows. Finish it with those, or give another --job");
    }
    return JobState.Table.of(feed, table.plan(), table.positions());
  }

  private FatalException cannotResume(String reason) {
    return new FatalException(
        "Cannot resume job %s: %s. To export everything again, %s."
            .formatted(options.name(), reason, HOW_TO_RESET));
  }

  private JobState.Table table(ExportedTable feed) {
    return Objects.requireNonNull(tables.get(feed.name()));
  }
}
