package io.penstock.operations.export;

import io.penstock.exporter.Export;
import io.penstock.exporter.ExportJob;
import io.penstock.exporter.ExportedTable;
import io.penstock.loader.kafka.KafkaClients;
import io.penstock.loader.kafka.Topics;
import io.penstock.spi.export.Unloader;
import java.io.PrintWriter;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** One run of an export job, from its stored progress to its summary. */
public final class JobRun {

  private static final Duration COMMIT_INTERVAL = Duration.ofSeconds(1);

  private final ExportJob job;
  private final KafkaClients clients;
  private final JobOptions options;
  private final PrintWriter out;
  private final boolean isTerminal;
  private final JobTables tables;
  private final Shipping shipping;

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
    shipping = new Shipping(options, COMMIT_INTERVAL);
  }

  /** Makes {@link #run} commit what it has sent and return. Any thread may call it. */
  public void stop() {
    shipping.stop();
  }

  public void run() throws InterruptedException {
    long allRows = checkTables();
    try (Topics topics = new Topics(clients);
        Delivery delivery = Delivery.of(job, clients, options, topics)) {
      String stored = options.restart() ? null : delivery.readState(topics);
      if (stored != null) {
        tables.resume(stored);
        out.printf("Resuming job %s after %,d rows%n", options.name(), tables.rows());
      }
      topics.ensure(job.feeds().stream().map(ExportedTable::topic).toList(), options.partitions());
      tables.planNewTables();
      export(delivery, allRows - tables.rows());
    }
  }

  /** Returns about how many rows they have. */
  private long checkTables() {
    long rows = 0;
    try (Unloader unloader = job.connect()) {
      for (ExportedTable feed : job.tables(unloader)) {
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
      finished =
          shipping.run(
              export,
              progress,
              batch -> {
                tables.advancePast(batch);
                return delivery.send(batch);
              },
              () -> delivery.commit(tables.state()));
      delivery.commit(finished ? tables.stateWhenFinished() : tables.state());
    }
    out.println((finished ? "Exported " : "Stopped after ") + progress.summary());
  }

  private Export start(@Nullable String snapshot) {
    int connections = job.maxConnections() - (snapshot == null ? 0 : 1);
    return new Export(job, shipping.runOptions(connections, snapshot), tables.ranges());
  }
}
