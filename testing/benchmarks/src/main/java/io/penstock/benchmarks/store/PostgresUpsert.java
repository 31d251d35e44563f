package io.penstock.benchmarks.store;

import io.penstock.benchmarks.ChangeStream;
import io.penstock.benchmarks.ConnectorTrial;
import io.penstock.benchmarks.Destination;
import io.penstock.benchmarks.Input;
import io.penstock.benchmarks.Lazy;
import io.penstock.benchmarks.Options;
import io.penstock.benchmarks.Scenario;
import io.penstock.benchmarks.Stage;
import io.penstock.benchmarks.export.Consumed;
import io.penstock.cli.demo.Event;
import io.penstock.cli.demo.cluster.Checkout;
import io.penstock.cli.demo.cluster.ConnectCluster;
import io.penstock.cli.demo.cluster.ConnectWorker;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/**
 * Upserts into a PostgreSQL table with a primary key: of new keys only, or a {@link ChangeStream}.
 */
public final class PostgresUpsert implements Scenario {
  private static final String COLUMNS = Event.COLUMNS + ", PRIMARY KEY (id)";

  private final Options options;
  private final Supplier<Stage> stage;
  private final boolean mixed;
  private final String name;
  private final Supplier<PostgresEvents> events = new Lazy<>(this::newEvents);

  public PostgresUpsert(Options options, Supplier<Stage> stage, boolean mixed) {
    this.options = options;
    this.stage = stage;
    this.mixed = mixed;
    this.name = mixed ? "mixed" : "upsert";
  }

  @Override
  public String title() {
    return mixed
        ? "70% updates, 20% inserts and 10% deletes in PostgreSQL"
        : "Upsert of new keys into PostgreSQL";
  }

  @Override
  public List<Case> cases() {
    List<Case> cases = new ArrayList<>();
    cases.add(new Case(name, Role.PENSTOCK, this::startPenstock));
    cases.add(peer("debezium", Checkout.resolve("testing/debezium/target/plugin")));
    options.peers.forEach((peer, folder) -> cases.add(peer(peer, folder)));
    return cases;
  }

  @Override
  public List<Goal> goals() {
    return List.of(
        new Goal(name, PostgresInsert.CONFLUENT, mixed ? 2 : 3),
        new Goal(name, PostgresInsert.DEBEZIUM, mixed ? 2 : 4.4));
  }

  private Trial startPenstock() {
    Map<String, String> settings = commonSettings(Input.AVRO);
    settings.put("connector.class", PostgresInsert.PENSTOCK);
    settings.putAll(events.get().database().settings());
    settings.put("table.name.format", PostgresEvents.TABLE);
    settings.putAll(stage.get().penstockSettings(Input.AVRO));
    return trial(startWorker(Stage.penstockFolder()), settings, Role.PENSTOCK);
  }

  private Case peer(String peer, Path folder) {
    return new Case(
        peer + "-" + name,
        Role.PEER,
        () -> {
          Map<String, String> settings = commonSettings(Input.STRUCTS);
          ConnectWorker worker = startWorker(folder);
          String sinkClass = PostgresInsert.sinkClass(worker);
          settings.putAll(PostgresInsert.tuned(sinkClass, events.get().database()));
          boolean debezium = sinkClass.equals(PostgresInsert.DEBEZIUM);
          settings.put(
              debezium ? "primary.key.mode" : "pk.mode", mixed ? "record_key" : "record_value");
          settings.put(debezium ? "primary.key.fields" : "pk.fields", "id");
          // One statement for many rows fails if a key repeats, unless the sink drops the repeats.
          if (mixed && debezium) {
            settings.put("use.reduction.buffer", "true");
          } else if (mixed) {
            settings.put("connection.url", events.get().database().url());
          }
          settings.putAll(options.settingsOfPeer(peer + "-" + name));
          return trial(worker, settings, Role.PEER);
        });
  }

  private Map<String, String> commonSettings(Input input) {
    Map<String, String> settings =
        mixed
            ? stage.get().commonSettings(input, new ChangeStream(options.rows))
            : stage.get().commonSettings(input, 1);
    settings.put("insert.mode", "upsert");
    settings.put("delete.enabled", Boolean.toString(mixed));
    return settings;
  }

  /**
   * A table's size says little about updates, so their progress is read from the group's offsets.
   */
  private ConnectWorker startWorker(Path folder) {
    ConnectCluster cluster = stage.get().cluster(List.of(folder));
    return (mixed ? cluster.set("offset.flush.interval.ms", "1000") : cluster).startWorker();
  }

  private Trial trial(ConnectWorker worker, Map<String, String> settings, Role role) {
    return new ConnectorTrial(
        stage.get(),
        worker,
        settings,
        connector -> {
          Destination table = events.get().emptyTable(1, role);
          return mixed
              ? new Consumed(
                  stage.get().kafka(), connector, options.rows, table::check, table.cpuClocks())
              : table;
        });
  }

  private PostgresEvents newEvents() {
    if (!mixed) {
      return new PostgresEvents(options.rows, Event::withId, COLUMNS);
    }
    ChangeStream changes = new ChangeStream(options.rows);
    long[] survivors = changes.survivors();
    return new PostgresEvents(
        survivors.length, row -> changes.eventAt(survivors[(int) row]), COLUMNS);
  }
}
