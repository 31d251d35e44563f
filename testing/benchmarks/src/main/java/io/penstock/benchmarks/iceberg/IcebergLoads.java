package io.penstock.benchmarks.iceberg;

import io.penstock.benchmarks.ChangeStream;
import io.penstock.benchmarks.ConnectorTrial;
import io.penstock.benchmarks.Destination;
import io.penstock.benchmarks.Input;
import io.penstock.benchmarks.Options;
import io.penstock.benchmarks.Result;
import io.penstock.benchmarks.Scenario;
import io.penstock.benchmarks.Stage;
import io.penstock.benchmarks.export.Consumed;
import io.penstock.benchmarks.store.PostgresInsert;
import io.penstock.cli.demo.Event;
import io.penstock.cli.demo.cluster.Checkout;
import io.penstock.cli.demo.cluster.ConnectWorker;
import io.penstock.cli.demo.cluster.KafkaJvm;
import io.penstock.cli.demo.cluster.Wait;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** Appends and upserts into an Iceberg table on a disk, through a REST catalog. */
public record IcebergLoads(Options options, Supplier<Stage> stage) implements Scenario {
  private static final String APACHE = "org.apache.iceberg.connect.IcebergSinkConnector";
  private static final String AVRO = "iceberg-avro";
  private static final String STRUCTS = "iceberg-structs";
  private static final String UPSERT = "iceberg-upsert";
  private static final String MIXED = "iceberg-mixed";
  private static final String PEER = "iceberg-apache";

  /** Progress shows only at a commit, and the default intervals are longer than the load. */
  private static final String COMMIT_MILLIS = "1000";

  @Override
  public String title() {
    return "Load Iceberg on a Kafka 4.2 worker, with %s and a commit every %s ms"
        .formatted(EventsTable.CODEC, COMMIT_MILLIS);
  }

  @Override
  public List<Case> cases() {
    return List.of(
        new Case(AVRO, Role.PENSTOCK, () -> startAppends(Input.AVRO)),
        new Case(STRUCTS, Role.PENSTOCK, () -> startAppends(Input.STRUCTS)),
        new Case(UPSERT, Role.PENSTOCK, this::startUpserts),
        new Case(MIXED, Role.PENSTOCK, () -> startChanges(3)),
        new Case(MIXED + "-v2", Role.PENSTOCK, () -> startChanges(2)),
        new Case(PEER, Role.PEER, this::startApache));
  }

  @Override
  public List<Goal> goals() {
    return List.of(new Goal(AVRO, APACHE, 3), new Goal(STRUCTS, APACHE, 2));
  }

  @Override
  public List<String> conclusions(Map<String, Result> results) {
    List<String> lines = new ArrayList<>();
    Result appends = results.get(AVRO);
    results.forEach(
        (name, result) -> {
          if (appends != null && (name.equals(UPSERT) || name.startsWith(MIXED))) {
            lines.add(
                "%s runs at %.2f times the rate of appends. The goal is 0.5."
                    .formatted(name, result.rate() / appends.rate()));
          }
        });
    return lines;
  }

  private Trial startAppends(Input input) {
    return startPenstock(
        input,
        stage.get().commonSettings(input, 1),
        () -> new EventsTable(2, false),
        this::checkAll);
  }

  private Trial startUpserts() {
    Map<String, String> settings = stage.get().commonSettings(Input.AVRO, 1);
    settings.put("insert.mode", "upsert");
    return startPenstock(Input.AVRO, settings, () -> new EventsTable(3, true), this::checkAll);
  }

  private Trial startChanges(int formatVersion) {
    ChangeStream changes = new ChangeStream(options.rows);
    Map<Long, Long> survivorOfId = new HashMap<>();
    for (long index : changes.survivors()) {
      survivorOfId.put(changes.eventAt(index).id(), index);
    }
    Map<String, String> settings = stage.get().commonSettings(Input.AVRO, changes);
    settings.put("insert.mode", "upsert");
    settings.put("delete.enabled", "true");
    return startPenstock(
        Input.AVRO,
        settings,
        () -> new EventsTable(formatVersion, true),
        table ->
            table.check(
                survivorOfId.size(),
                id -> {
                  Long index = survivorOfId.get(id);
                  return index == null ? null : changes.eventAt(index);
                }));
  }

  private Trial startPenstock(
      Input input,
      Map<String, String> settings,
      Supplier<EventsTable> newTable,
      Consumer<EventsTable> check) {
    settings.put("connector.class", PostgresInsert.PENSTOCK);
    settings.put("table.name.format", EventsTable.NAME);
    settings.put("commit.interval.ms", COMMIT_MILLIS);
    settings.putAll(stage.get().penstockSettings(input));
    return new ConnectorTrial(
        stage.get(),
        startWorker(Checkout.install(Checkout.fullArchive())),
        settings,
        connector -> {
          EventsTable table = newTable.get();
          settings.put("connection.url", "iceberg:" + table.warehouse());
          settings.putAll(table.catalogSettings());
          return destination(connector, table, check);
        });
  }

  /** Its offsets move when it has written a file, which is a little before it commits the file. */
  private Trial startApache() {
    Map<String, String> settings = stage.get().commonSettings(Input.STRUCTS, 1);
    settings.put("connector.class", APACHE);
    settings.put("iceberg.tables", EventsTable.NAME);
    settings.put("iceberg.control.commit.interval-ms", COMMIT_MILLIS);
    settings.put("iceberg.kafka.bootstrap.servers", stage.get().kafka().bootstrapServers());
    // Hadoop would otherwise write a checksum file beside each data file.
    settings.put("iceberg.hadoop.fs.file.impl", "org.apache.hadoop.fs.RawLocalFileSystem");
    settings.putAll(options.settingsOfPeer(PEER));
    return new ConnectorTrial(
        stage.get(),
        startWorker(Checkout.resolve("testing/iceberg-peer/target/plugin")),
        settings,
        connector -> {
          EventsTable table = new EventsTable(2, false);
          stage.get().kafka().createTopic(connector, 1);
          settings.put("iceberg.control.topic", connector);
          settings.putAll(table.catalogSettings());
          return destination(
              connector,
              table,
              loaded -> {
                Wait.until(
                    "the last files are committed", () -> loaded.rowsWritten() >= options.rows);
                checkAll(loaded);
              });
        });
  }

  /** An idle task of Apache's sink answers its coordinator only when Connect's poll returns. */
  private ConnectWorker startWorker(Path plugin) {
    Path classPath = Checkout.resolve("testing/iceberg-peer/worker/target/classpath");
    return stage
        .get()
        .cluster(List.of(plugin))
        .on(new KafkaJvm.Installation(KafkaJvm.java(), classPath))
        .set("offset.flush.interval.ms", COMMIT_MILLIS)
        .startWorker();
  }

  private Destination destination(
      String connector, EventsTable table, Consumer<EventsTable> check) {
    return new Consumed(
        stage.get().kafka(),
        connector,
        options.rows,
        () -> {
          try (table) {
            check.accept(table);
            return List.of(table.describe());
          }
        },
        Map.of());
  }

  private void checkAll(EventsTable table) {
    table.check(options.rows, id -> id < options.rows ? Event.withId(id) : null);
  }
}
