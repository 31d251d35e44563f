package io.penstock.operations.export;

import io.penstock.exporter.ExportJob;
import io.penstock.exporter.ExportedTable;
import io.penstock.exporter.RunOptions;
import io.penstock.exporter.StoredJson;
import io.penstock.exporter.log.LogBatch;
import io.penstock.exporter.log.LogExport;
import io.penstock.exporter.log.LogSettings;
import io.penstock.exporter.log.LogState;
import io.penstock.loader.kafka.KafkaClients;
import io.penstock.loader.kafka.Topics;
import io.penstock.spi.export.ListedTable;
import io.penstock.spi.export.Unloader;
import io.penstock.spi.failure.FatalException;
import io.penstock.spi.failure.PenstockException;
import io.penstock.spi.log.LogReader;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** One run of a job that exports a log, from its stored state to its summary. */
public final class LogRun {
  /** Short enough that any change is committed within a second. */
  private static final Duration COMMIT_INTERVAL = Duration.ofMillis(400);

  private final ExportJob job;
  private final KafkaClients clients;
  private final JobOptions options;
  private final PrintWriter out;
  private final boolean isTerminal;
  private final LogReader reader;
  private final Shipping shipping;
  private final Set<String> ensuredTopics = new HashSet<>();
  private LogState state = LogState.NONE;

  /** On a terminal, progress is shown on one line that is rewritten. */
  public LogRun(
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
    reader = LogSettings.reader(job.settings, options.name(), JobTables.HOW_TO_RESET);
    shipping = new Shipping(options, COMMIT_INTERVAL);
  }

  /** Makes {@link #run} commit what it has sent and return. Any thread may call it. */
  public void stop() {
    shipping.stop();
  }

  /**
   * Runs the job.
   *
   * @param mayLeaveTables false if the job's name was not given, so that a command which lists
   *     other tables may not be meant for this job at all
   */
  public void run(boolean mayLeaveTables) throws InterruptedException {
    var unusedTables = job.tables();
    try (Topics topics = new Topics(clients);
        Delivery delivery = Delivery.of(job, clients, options, topics)) {
      String stored = options.restart() ? null : delivery.readState(topics);
      state = stored == null ? LogState.NONE : parse(stored);
      // Once there is a slot, one table must not keep the others from releasing its log.
      long rows = state.hasBegun() ? 0 : LogExport.check(job, reader);
      if (state.hasBegun()) {
        if (!mayLeaveTables) {
          requireAllTables();
        }
        out.printf("Resuming job %s from slot %s%n", options.name(), reader.slot());
      } else if (options.restart()) {
        delivery.commit(null);
      }
      ensure(topics, job.feeds().stream().map(ExportedTable::topic).toList());
      export(topics, delivery, new Progress(out, isTerminal, rows));
    }
  }

  private void export(Topics topics, Delivery delivery, Progress progress)
      throws InterruptedException {
    RunOptions run = shipping.runOptions(job.maxConnections(), null);
    try (LogExport export = new LogExport(job, run, reader, state, /* isExactlyOnce= */ true)) {
      export.stored(state);
      Runnable commit =
          () -> {
            if (!state.equals(LogState.NONE)) {
              delivery.commit(state.toMap());
              export.stored(state);
            }
          };
      boolean finished =
          shipping.run(export, progress, batch -> send(batch, topics, delivery), commit);
      commit.run();
      export.throwIfFailed();
      out.println((finished ? "Exported " : "Stopped after ") + progress.summary());
      if (finished && !export.problems().isEmpty()) {
        throw new FatalException(String.join("\n", export.problems()));
      }
    } finally {
      if (maySlotRemain()) {
        out.println(LogSettings.slotNotice(reader));
      }
    }
  }

  private long send(LogBatch batch, Topics topics, Delivery delivery) {
    for (int i = 0; i < batch.size(); i++) {
      if (!ensuredTopics.contains(batch.topic(i))) {
        ensure(topics, List.of(batch.topic(i)));
      }
    }
    long bytes = delivery.send(batch);
    state = batch.end();
    return bytes;
  }

  private void ensure(Topics topics, List<String> names) {
    topics.ensure(names, options.partitions());
    ensuredTopics.addAll(names);
  }

  private boolean maySlotRemain() {
    try {
      return LogSettings.provider(reader.settings()).slots(reader.settings()).stream()
          .anyMatch(slot -> slot.name().equals(reader.slot()));
    } catch (PenstockException unknown) {
      return true;
    }
  }

  private LogState parse(String stored) {
    try {
      return LogState.fromMap(StoredJson.read(stored, Map.class));
    } catch (IllegalArgumentException e) {
      throw new FatalException(
          "Cannot resume job %s: its state is not that of a log export, as %s. To export everything again, %s."
              .formatted(options.name(), e.getMessage(), JobTables.HOW_TO_RESET));
    }
  }

  private void requireAllTables() {
    try (Unloader unloader = job.connect()) {
      for (ListedTable table : unloader.tables()) {
        if (state.follows(table.name()) && job.table(table.name()) == null) {
          throw new FatalException(
              "This job also exports table %s, which this run does not. To stop exporting it, give --job %s. For a separate export, give another --job."
                  .formatted(table.name(), options.name()));
        }
      }
    }
  }
}
