package io.penstock.operations.export;

import io.penstock.exporter.Export;
import io.penstock.exporter.ExportJob;
import io.penstock.exporter.ExportMetrics;
import io.penstock.exporter.ExportStats;
import io.penstock.exporter.ExportedTable;
import io.penstock.exporter.RunOptions;
import io.penstock.exporter.record.RecordBatch;
import io.penstock.loader.kafka.KafkaClients;
import io.penstock.loader.kafka.Topics;
import io.penstock.spi.export.Unloader;
import io.penstock.spi.failure.FatalException;
import io.penstock.spi.metrics.TaskBean;
import io.penstock.spi.metrics.TaskId;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** One run of an export job, from its stored progress to its summary. */
public final class JobRun {

  private static final Duration COMMIT_INTERVAL = Duration.ofSeconds(1);
  private static final Duration POLL_WAIT = Duration.ofMillis(20);
  private static final int BATCH_ROWS = 4096;
  private static final int QUEUE_BYTES = 4 << 20;

  private final ExportJob job;
  private final KafkaClients clients;
  private final JobOptions options;
  private final PrintWriter out;
  private final boolean isTerminal;
  private final JobTables tables;
  private volatile boolean stopping;

  /** On a terminal, progress is shown on one line that is rewritten. */
  public JobRun(
      ExportJob job,
      KafkaClients clients,
      JobOptions options,
      PrintWriter out,
      boolean isTerminal) {
    this.job = job;
    this.clients = clients;
    this.options = options;
    this.out = out;
    this.isTerminal = isTerminal;
    tables = new JobTables(job, options);
  }

  /** Makes {@link #run} commit what it has sent and return. Any thread may call it. */
  public void stop() {
    stopping = true;
  }

  public void run() throws InterruptedException {
    long allRows = checkTables();
    try (Topics topics = new Topics(clients)) {
      topics.ensureCompacted(options.stateTopic());
      List<String> names = job.feeds().stream().map(ExportedTable::topic).toList();
      // Each reader fills the partitions of one topic.
      int partitionsAtOnce =
          topics.mostPartitions(names, options.partitions())
              * Math.min(names.size(), job.maxConnections());
      try (Delivery delivery = new Delivery(clients, options, partitionsAtOnce)) {
        String stored = options.restart() ? null : delivery.readState(topics);
        if (stored != null) {
          tables.resume(stored);
          out.printf("Resuming job %s after %,d rows%n", options.name(), tables.rows());
        }
        topics.ensure(names, options.partitions());
        tables.planNewTables();
        export(delivery, allRows - tables.rows());
      }
    }
  }

  /** Returns about how many rows they have. */
  private long checkTables() {
    long rows = 0;
    try (Unloader unloader = job.connect()) {
      for (ExportedTable feed : job.tables(unloader)) {
        if (feed.topic().equals(options.stateTopic())) {
          throw new FatalException(
              "The rows of " + feed.selection() + " cannot be exported to the state topic.");
        }
        rows += unloader.estimateRows(job.check(unloader, feed));
      }
    }
    return rows;
  }

  private void export(Delivery delivery, long expectedRows) throws InterruptedException {
    Progress progress = new Progress(out, isTerminal, expectedRows);
    boolean finished;
    try (Unloader holder = options.consistent() ? job.connect() : null;
        Export export =
            start(
                holder == null
                    ? null
                    : holder.holdSnapshot(
                        job.feeds().stream().map(ExportedTable::selection).toList()))) {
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
    int limit = options.rowsPerSecond();
    RunOptions run =
        new RunOptions(
            options.follow(),
            job.maxConnections() - (snapshot == null ? 0 : 1),
            snapshot,
            limit == 0 ? BATCH_ROWS : Math.max(1, Math.min(BATCH_ROWS, limit / 20)),
            QUEUE_BYTES,
            RunOptions.USUAL_PATIENCE,
            JobTables.HOW_TO_RESET);
    return new Export(job, run, tables.ranges());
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
        tables.advancePast(batch);

        uncommitted = true;
      }
      if (uncommitted && System.nanoTime() - commitAt >= 0) {
        shipment.handedOver();
        delivery.commit(tables.state());
        shipment.acknowledged();
        uncommitted = false;
        // Counted from here, so that a row that comes after a pause does not wait.
        commitAt = System.nanoTime() + COMMIT_INTERVAL.toNanos();
      }
      progress.showIfDue();
    }
    boolean finished = export.isFinished();
    delivery.commit(finished ? tables.stateWhenFinished() : tables.state());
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
}
