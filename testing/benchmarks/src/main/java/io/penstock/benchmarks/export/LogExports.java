package io.penstock.benchmarks.export;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.penstock.benchmarks.ConnectorTrial;
import io.penstock.benchmarks.Lazy;
import io.penstock.benchmarks.Measurement;
import io.penstock.benchmarks.Options;
import io.penstock.benchmarks.Scenario;
import io.penstock.benchmarks.Stage;
import io.penstock.cli.demo.Event;
import io.penstock.cli.demo.cluster.ChildProcess;
import io.penstock.cli.demo.cluster.ConnectRest;
import io.penstock.cli.demo.cluster.ConnectWorker;
import io.penstock.cli.demo.cluster.StackException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * Exports PostgreSQL's log as Debezium's events in JSON. The changes are written before the clock
 * starts, while the exports are stopped, so that no writer competes with them.
 */
public final class LogExports implements Scenario {
  static final Map<String, String> MODE = Map.of("mode", "log", "value.format", "json");

  private static final double GOAL = 4;

  /** The peer gets this much fewer rows, so that its loads last about as long. */
  private static final int PEER_DIVISOR = 4;

  private static final String AFTER = "{\"before\":null,\"after\":";

  private enum Work {
    LARGE("Stream inserts from PostgreSQL's log, in transactions of 100,000 rows"),
    SINGLE("Stream inserts from PostgreSQL's log, each in its own transaction"),
    SNAPSHOT("The snapshot with which an export of PostgreSQL's log begins"),
    TENFOLD("One transaction with ten times the rows, from PostgreSQL's log");

    private final String title;

    Work(String title) {
      this.title = title;
    }
  }

  private final Options options;
  private final Supplier<Stage> stage;
  private final Supplier<LoggedTable> table;
  private final Work work;
  private final String suffix;

  private LogExports(
      Options options, Supplier<Stage> stage, Supplier<LoggedTable> table, Work work) {
    this.options = options;
    this.stage = stage;
    this.table = table;
    this.work = work;
    suffix = "-" + work.name().toLowerCase(Locale.ROOT);
  }

  public static List<Scenario> all(Options options, Supplier<Stage> stage) {
    Supplier<LoggedTable> table = new Lazy<>(() -> new LoggedTable(options.rows));
    return Stream.of(Work.values())
        .<Scenario>map(work -> new LogExports(options, stage, table, work))
        .toList();
  }

  @Override
  public String title() {
    return work.title;
  }

  @Override
  public Optional<String> ownConditions() {
    return Optional.of(
        "Debezium's events in JSON without schemas, in %d partitions. Debezium gets a quarter of the rows. Rates are taken between 10%% and 90%% of each load."
            .formatted(Stage.PARTITIONS));
  }

  @Override
  public List<Case> cases() {
    if (work == Work.TENFOLD) {
      return List.of(new Case("log" + suffix, Role.ENDURANCE, () -> command(10 * options.rows, 1)));
    }
    return List.of(
        new Case("log" + suffix, Role.PENSTOCK, () -> command(options.rows, options.loads())),
        new Case("log-source" + suffix, Role.PENSTOCK, this::connector),
        new Case("debezium-log" + suffix, Role.PEER, this::debezium));
  }

  @Override
  public List<Goal> goals() {
    return List.of(
        new Goal("log" + suffix, SourceContender.DEBEZIUM, GOAL),
        new Goal("log-source" + suffix, SourceContender.DEBEZIUM, GOAL));
  }

  private Trial command(int rows, int loads) {
    ExportInput input = table.get().input(rows);
    Map<String, String> settings = input.settings(MODE);
    Iterator<String> jobs =
        prepare(
            rows,
            loads,
            job -> {
              try (ChildProcess first =
                  ExportCommandTrial.start(stage.get(), options, job, settings)) {
                first.awaitSuccess();
              }
            });
    ExportCommandTrial trial =
        new ExportCommandTrial(stage.get(), options, settings, topics(input));
    return Trial.of(trial.contender(), () -> trial.run(jobs.next()));
  }

  private Trial connector() {
    SourceContender penstock = SourceContender.penstock(options);
    ExportInput input = table.get().input(options.rows);
    Map<String, String> settings = penstock.settings(input.settings(MODE));
    ConnectWorker worker = penstock.startWorker(stage.get());
    ConnectRest rest = worker.rest();
    Iterator<String> names =
        prepare(
            options.rows,
            options.loads(),
            name -> {
              rest.deploy(name, settings);
              rest.awaitRunning(name, 1);
              rest.await(
                  name,
                  "a position is stored",
                  () -> !rest.sourceOffsets(name).path("offsets").isEmpty());
              rest.stop(name);
              rest.delete(name);
            });
    ExportedTopics topics = topics(input);
    return new ConnectorTrial(stage.get(), worker, settings, name -> topics.emptied()) {
      @Override
      protected Measurement load(String newName) {
        return super.load(names.next());
      }
    };
  }

  /** Debezium streams from wherever its slot is, so each load gets a copy of one slot. */
  private Trial debezium() {
    LoggedTable source = table.get();
    int rows = options.rows / PEER_DIVISOR;
    String publication = "debezium" + suffix.replace('-', '_');
    var unused =
        prepare(
            rows,
            1,
            name ->
                source
                    .database()
                    .execute(
                        "CREATE PUBLICATION " + publication + " FOR TABLE " + LoggedTable.NAME,
                        "SELECT pg_create_logical_replication_slot('original', 'pgoutput')"));
    SourceContender debezium = SourceContender.debezium(options, source.database());
    ExportedTopics topics = topics(source.input(rows));
    return new ConnectorTrial(
        stage.get(),
        debezium.startWorker(stage.get()),
        debezium.settings(
            Map.of(
                "table.include.list",
                LoggedTable.NAME,
                "publication.name",
                publication,
                "publication.autocreate.mode",
                "filtered",
                "snapshot.mode",
                work == Work.SNAPSHOT ? "initial" : "no_data")),
        name -> {
          source.dropSlots("debezium");
          if (work != Work.SNAPSHOT) {
            source
                .database()
                .execute("SELECT pg_copy_logical_replication_slot('original', 'debezium')");
          }
          return topics.emptied();
        });
  }

  /**
   * Fills the table, and returns a name for each load. Unless the snapshot is measured, an export
   * of each name has first been started on the empty table.
   */
  private Iterator<String> prepare(int rows, int loads, Consumer<String> startOnce) {
    LoggedTable source = table.get();
    source.create(work == Work.TENFOLD ? "id bigint" : Event.COLUMNS);
    List<String> names = new ArrayList<>();
    for (int load = 0; load < loads; load++) {
      names.add("bench-" + UUID.randomUUID());
    }
    if (work != Work.SNAPSHOT) {
      names.forEach(startOnce);
    }
    System.out.printf("  inserting %,d rows%n", rows);
    switch (work) {
      case LARGE -> source.insertInLargeTransactions(rows);
      case SINGLE -> source.insertOneByOne(rows);
      case TENFOLD -> source.insertIdsAtOnce(rows);
      case SNAPSHOT -> {
        source.insertInLargeTransactions(rows);
        source.freeze();
      }
    }
    return names.iterator();
  }

  private ExportedTopics topics(ExportInput input) {
    return new ExportedTopics(
        stage.get().kafka(),
        input,
        Stage.PARTITIONS,
        LogExports::newRow,
        work == Work.TENFOLD ? LogExports::onlyId : PostgresExport::checkEvent);
  }

  /** No value of these rows holds a brace. */
  private static byte[] newRow(byte[] event) {
    String text = new String(event, ISO_8859_1);
    if (!text.startsWith(AFTER)) {
      throw new StackException("This is not the event of a new row: " + text);
    }
    return Arrays.copyOfRange(event, AFTER.length(), text.indexOf('}') + 1);
  }

  private static long onlyId(byte[] row) {
    String text = new String(row, ISO_8859_1);
    return Long.parseLong(text, "{\"id\":".length(), text.length() - 1, 10);
  }
}
