package io.penstock.cli.export;

import io.penstock.core.failure.FatalException;
import io.penstock.exporter.ExportJob;
import io.penstock.exporter.Feed;
import io.penstock.exporter.Planner;
import io.penstock.exporter.Position;
import io.penstock.exporter.Range;
import io.penstock.exporter.RecordBatch;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;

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
          "the snapshot that it began with is gone. Leave out --consistent to go on without one");
    }
    state.tables().forEach((name, table) -> tables.put(name, resume(name, table)));
    rows = state.rows();
  }

  void planNewTables() {
    Planner.plan(
            job, job.feeds().stream().filter(feed -> !tables.containsKey(feed.name())).toList())
        .forEach(
            (feed, plan) ->
                tables.put(feed.name(), JobState.Table.of(feed, plan, new HashMap<>())));
  }

  /** Every range, and where it resumes. */
  Map<Range, Position> ranges() {
    Map<Range, Position> ranges = new LinkedHashMap<>();
    for (Feed feed : job.feeds()) {
      JobState.Table table = table(feed);
      for (int range = 0; range < table.plan().ranges(); range++) {
        ranges.put(
            new Range(feed, table.plan(), range),
            table.positions().getOrDefault(range, Position.START));
      }
    }
    return ranges;
  }

  void advancePast(RecordBatch batch) {
    table(batch.range().feed()).positions().put(batch.range().number(), batch.end());
    rows += batch.size();
  }

  JobState state() {
    return new JobState(Position.VERSION, rows, tables);
  }

  private JobState.Table resume(String name, JobState.Table table) {
    Feed feed =
        job.feeds().stream()
            .filter(each -> each.name().equals(name) && each.topic().equals(table.topic()))
            .findAny()
            .orElseThrow(
                () ->
                    cannotResume(
                        "it exports %s to topic %s, which this run does not. Give another --job"
                            .formatted(name.isEmpty() ? "a query" : name, table.topic())));
    if (!job.mode().hasCursor() && !table.covers(feed.selection())) {
      throw cannotResume(
          "its unfinished snapshot has another query or filter, so going on could skip rows. Finish it with those, or give another --job");
    }
    return JobState.Table.of(feed, table.plan(), table.positions());
  }

  private FatalException cannotResume(String reason) {
    return new FatalException(
        "Cannot resume job %s: %s. To export everything again, %s."
            .formatted(options.name(), reason, HOW_TO_RESET));
  }

  private JobState.Table table(Feed feed) {
    return Objects.requireNonNull(tables.get(feed.name()));
  }
}
