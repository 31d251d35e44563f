package io.penstock.cli.export;

import io.penstock.core.export.Unloader;
import io.penstock.core.failure.FatalException;
import io.penstock.core.metrics.TaskBean;
import io.penstock.core.metrics.TaskId;
import io.penstock.exporter.Export;
import io.penstock.exporter.ExportJob;
import io.penstock.exporter.ExportMetrics;
import io.penstock.exporter.ExportStats;
import io.penstock.exporter.Feed;
import io.penstock.exporter.Planner;
import io.penstock.exporter.Position;
import io.penstock.exporter.Range;
import io.penstock.exporter.RecordBatch;
import io.penstock.exporter.RunOptions;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Help.Ansi;

/** One run of an export job, from its stored progress to its summary. */
public final class JobRun {
  private static final String HOW_TO_RESET = "run with --restart";
  private static final Duration COMMIT_INTERVAL = Duration.ofSeconds(1);
  private static final Duration POLL_WAIT = Duration.ofMillis(20);
  private static final int BATCH_ROWS = 4096;
  private static final int QUEUE_BYTES = 4 << 20;

  private final ExportJob job;
  private final KafkaClients clients;
  private final JobOptions options;
  private final PrintWriter out;
  private final Map<String, JobState.Table> tables = new HashMap<>();
  private long earlierRows;
  private volatile boolean stopping;

  public JobRun(ExportJob job, KafkaClients clients, JobOptions options, PrintWriter out) {
    this.job = job;
    this.clients = clients;
    this.options = options;
    this.out = out;
  }

  /** Makes {@link #run} commit what it has sent and return. Any thread may call it. */
  void stop() {
    stopping = true;
  }

  public void run() throws InterruptedException {
    long allRows = checkTables();
    try (Topics topics = new Topics(clients)) {
      topics.ensureCompacted(options.stateTopic());
      try (Delivery delivery = new Delivery(clients, options.name(), options.stateTopic())) {
        String stored = options.restart() ? null : delivery.readState(topics);
        if (stored != null) {
          resume(stored);
        }
        topics.ensure(job.feeds().stream().map(Feed::topic).toList(), options.partitions());
        planNewTables();
        export(delivery, allRows - earlierRows);
      }
    }
  }

  /** Returns about how many rows they have. */
  private long checkTables() {
    long rows = 0;
    try (Unloader unloader = job.connect()) {
      for (Feed feed : job.feeds()) {
        rows += unloader.estimateRows(job.check(unloader, feed));
      }
    }
    return rows;
  }

  private void resume(String stored) {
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
    earlierRows = state.rows();
    out.printf("Resuming job %s after %,d rows%n", options.name(), earlierRows);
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

  private void planNewTables() {
    Planner.plan(
            job, job.feeds().stream().filter(feed -> !tables.containsKey(feed.name())).toList())
        .forEach(
            (feed, plan) ->
                tables.put(feed.name(), JobState.Table.of(feed, plan, new HashMap<>())));
  }

  private void export(Delivery delivery, long expectedRows) throws InterruptedException {
    Progress progress = new Progress(out, Ansi.AUTO.enabled(), expectedRows);
    boolean finished;
    try (Unloader holder = options.consistent() ? job.connect() : null;
        Export export =
            start(
                holder == null
                    ? null
                    : holder.holdSnapshot(job.feeds().stream().map(Feed::selection).toList()))) {
      TaskBean<ExportStats> bean =
          TaskBean.register(
              ExportStats.TYPE,
              new TaskId(options.name(), 0),
              ExportStats.METRICS,
              export.metrics()::read);
      try (bean) {
        finished = deliver(export, delivery, progress);
      }
    } finally {
      progress.clear();
    }
    out.println((finished ? "Exported " : "Stopped after ") + progress.summary());
  }

  private Export start(@Nullable String snapshot) {
    Map<Range, Position> ranges = new LinkedHashMap<>();
    for (Feed feed : job.feeds()) {
      JobState.Table table = table(feed);
      for (int range = 0; range < table.plan().ranges(); range++) {
        ranges.put(
            new Range(feed, table.plan(), range),
            table.positions().getOrDefault(range, Position.START));
      }
    }
    int limit = options.rowsPerSecond();
    RunOptions run =
        new RunOptions(
            options.follow(),
            job.maxConnections() - (snapshot == null ? 0 : 1),
            snapshot,
            limit == 0 ? BATCH_ROWS : Math.max(1, Math.min(BATCH_ROWS, limit / 20)),
            QUEUE_BYTES,
            RunOptions.USUAL_PATIENCE,
            HOW_TO_RESET);
    return new Export(job, run, ranges);
  }

  /** Tells whether the export came to its end. */
  private boolean deliver(Export export, Delivery delivery, Progress progress)
      throws InterruptedException {
    long sendAt = System.nanoTime();
    long commitAt = sendAt + COMMIT_INTERVAL.toNanos();
    boolean uncommitted = false;
    ExportMetrics.Shipment shipment = export.metrics().newShipment();
    while (!stopping && !export.isFinished()) {
      RecordBatch batch = export.poll(POLL_WAIT);
      if (batch != null) {
        sendAt = pace(sendAt, batch.size());
        shipment = uncommitted ? shipment : export.metrics().newShipment();
        shipment.add(batch);
        progress.add(batch.size(), delivery.send(batch));
        table(batch.range().feed()).positions().put(batch.range().number(), batch.end());

        uncommitted = true;
      }
      if (uncommitted && System.nanoTime() - commitAt >= 0) {
        shipment.handedOver();
        delivery.commit(state(progress));
        shipment.acknowledged();
        uncommitted = false;
        // Counted from here, so that a row that comes after a pause does not wait.
        commitAt = System.nanoTime() + COMMIT_INTERVAL.toNanos();
      }
      progress.showIfDue();
    }
    boolean finished = export.isFinished();
    // A finished snapshot leaves no state, so that its next run starts afresh.
    delivery.commit(finished && !job.mode().hasCursor() ? null : state(progress));
    return finished;
  }

  /** Waits until these rows may go, and returns when that was. Idle time earns no credit. */
  private long pace(long lastAt, int rows) throws InterruptedException {
    if (options.rowsPerSecond() == 0) {
      return lastAt;
    }
    long now = System.nanoTime();
    long wait =
        Math.max(0, lastAt + TimeUnit.SECONDS.toNanos(rows) / options.rowsPerSecond() - now);
    TimeUnit.NANOSECONDS.sleep(wait);
    return now + wait;
  }

  private JobState state(Progress progress) {
    return new JobState(Position.VERSION, earlierRows + progress.rows(), tables);
  }

  private JobState.Table table(Feed feed) {
    return Objects.requireNonNull(tables.get(feed.name()));
  }
}
