package io.penstock.testing.deploy;

import static org.assertj.core.api.Assertions.assertThat;

import io.penstock.cli.demo.cluster.Checkout;
import io.penstock.cli.demo.cluster.ConnectCluster;
import io.penstock.cli.demo.cluster.ConnectRest;
import io.penstock.cli.demo.cluster.ConnectWorker;
import io.penstock.cli.demo.cluster.Kafka;
import io.penstock.cli.demo.cluster.KafkaJvm;
import io.penstock.cli.demo.cluster.KafkaJvm.Installation;
import io.penstock.testing.clickhouse.ClickHouseFixture;
import io.penstock.testing.contract.export.ExportedRecords;
import io.penstock.testing.duckdb.DuckDbFixture;
import io.penstock.testing.fixture.AvroBytes;
import io.penstock.testing.fixture.StoreFixture;
import io.penstock.testing.mariadb.MariaDbFixture;
import io.penstock.testing.parquet.ParquetFixture;
import io.penstock.testing.postgres.PostgresFixture;
import io.penstock.testing.servers.FakeSchemaRegistry;
import io.penstock.testing.servers.KafkaServer;
import io.penstock.testing.servers.Lake;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.LongStream;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Each Connect archive in a cluster of two workers: Avro into every store that it has, and back.
 */
class PluginArchivesIT {
  private static final int ROWS = 2000;
  private static final String SCHEMA =
      "{'type':'record','name':'Row','fields':[{'name':'id','type':'long'}]}".replace('\'', '"');
  private static final List<Long> IDS = LongStream.range(0, ROWS).boxed().toList();

  private final Kafka kafka = KafkaServer.shared();
  private final String topic = "archive-" + UUID.randomUUID();
  private final Map<String, String> sink = new HashMap<>();
  private final List<Lake.Kind> lakes =
      Boolean.getBoolean("long") ? List.of(Lake.Kind.values()) : List.of(Lake.Kind.LOCAL);
  private ConnectRest rest;
  private int connectors;

  static List<Path> archives() {
    return List.of(Checkout.archive(), Checkout.fullArchive());
  }

  @ParameterizedTest
  @MethodSource("archives")
  void loadsAndExports(Path archive) {
    check(archive, Installation.usual(), "4.");
  }

  @ParameterizedTest
  @MethodSource("archives")
  @EnabledIfSystemProperty(named = "long", matches = "true")
  void onTheOldestConnect(Path archive) {
    check(
        archive,
        new Installation(
            KafkaJvm.java(), Checkout.resolve("testing/oldest-connect/target/classpath")),
        "3.6.2");
  }

  @ParameterizedTest
  @MethodSource("archives")
  @EnabledIfSystemProperty(named = "long", matches = "true")
  void onTheNewestJava(Path archive) throws IOException {
    check(
        archive,
        new Installation(NewestJava.home().resolve("bin/java"), Checkout.kafkaClassPathFile()),
        "4.");
  }

  private void check(Path archive, Installation installation, String connectVersion) {
    try (FakeSchemaRegistry registry = new FakeSchemaRegistry();
        ConnectCluster cluster = KafkaServer.connectCluster(archive)) {
      cluster.on(installation).set("exactly.once.source.support", "enabled");
      rest = cluster.startWorker().rest();
      ConnectWorker second = cluster.startWorker();
      assertThat(rest.version()).startsWith(connectVersion);
      fillTopic(registry);

      loadAndExportOnBothWorkers();
      assertThat(second.log()).doesNotContain("inspect its consumer");
      second.shutDown();
      try (StoreFixture store = new MariaDbFixture()) {
        load(store, Map.of());
      }
      // The codecs' native libraries are the worker's own, so their versions differ with it.
      for (String codec : List.of("lz4", "zstd")) {
        try (StoreFixture store = new ClickHouseFixture()) {
          load(store, Map.of("compression.policy", "always", "compression.codec", codec));
        }
      }
      try (DuckDbFixture store = new DuckDbFixture()) {
        store.disconnect();
        loadIfFull(archive, store);
      }
      for (Lake.Kind kind : lakes) {
        try (StoreFixture store = new ParquetFixture(kind)) {
          loadIfFull(archive, store);
        }
      }
    }
  }

  private void fillTopic(FakeSchemaRegistry registry) {
    FakeSchemaRegistry.Entry schema = registry.register(topic + "-value", SCHEMA);
    kafka.createFilledTopic(
        topic, 4, ROWS, id -> schema.frame(AvroBytes.encode(SCHEMA, "{\"id\":" + id + "}")));
    sink.putAll(
        Map.of(
            "connector.class", "io.penstock.connector.PenstockSinkConnector",
            "topics", topic,
            "table.name.format", "t",
            "auto.create", "true",
            "value.format", "avro",
            "schema.registry.url", registry.url(),
            "consumer.override.isolation.level", "read_committed",
            "commit.interval.ms", "50"));
  }

  private void loadAndExportOnBothWorkers() {
    try (PostgresFixture store = new PostgresFixture()) {
      store.execute("CREATE TABLE t (id bigint PRIMARY KEY)");
      String name = deploy(sinkFor(store, Map.of("tasks.max", "2")));
      rest.await(
          name,
          "both workers have a task",
          () ->
              rest.status(name).path("tasks").findValuesAsText("worker_id").stream()
                      .distinct()
                      .count()
                  == 2);
      awaitLoaded(name, store);
      // The store's offsets follow a reset through the REST API, which came with Connect 3.6.
      store.emptyTable("t");
      rest.await(name, "the offsets are reset", () -> resets(name));
      rest.resume(name);
      awaitLoaded(name, store);

      String exported = topic + "-back";
      kafka.createTopic(exported, 1);
      Map<String, String> source = new HashMap<>(store.settings());
      source.putAll(
          Map.of(
              "connector.class", "io.penstock.connector.PenstockSourceConnector",
              "exactly.once.support", "required",
              "tasks.max", "2",
              "table.whitelist", "t",
              "topic", exported,
              "value.format", "json"));
      String export = deploy(source);
      rest.await(
          export, "all rows are exported", () -> ExportedRecords.ids(exported).size() >= ROWS);
      rest.delete(export);
      assertThat(ExportedRecords.ids(exported)).isEqualTo(IDS);
    }
  }

  /** Connect refuses while the stopped tasks' consumers are still leaving their group. */
  private boolean resets(String name) {
    String group = "connect-" + name;
    if (!Kafka.await(kafka.admin().describeConsumerGroups(List.of(group)).all())
        .get(group)
        .members()
        .isEmpty()) {
      return false;
    }
    rest.resetOffsets(name);
    return true;
  }

  private void loadIfFull(Path archive, StoreFixture store) {
    if (archive.equals(Checkout.fullArchive())) {
      load(store, Map.of());
    } else {
      assertThat(rest.validate(sinkFor(store, Map.of())).toString()).contains("full");
    }
  }

  private void load(StoreFixture store, Map<String, String> more) {
    awaitLoaded(deploy(sinkFor(store, more)), store);
  }

  private Map<String, String> sinkFor(StoreFixture store, Map<String, String> more) {
    Map<String, String> settings = new HashMap<>(sink);
    settings.putAll(store.settings());
    settings.putAll(more);
    return settings;
  }

  private String deploy(Map<String, String> settings) {
    String name = topic + "-" + connectors++;
    rest.deploy(name, settings);
    return name;
  }

  /** Stops the sink too, which releases a DuckDB file. */
  private void awaitLoaded(String name, StoreFixture store) {
    rest.await(name, "all records are committed", () -> kafka.committedBy(name) == ROWS);
    rest.stop(name);
    assertThat(store.rows("t", "id").stream().map(row -> Long.valueOf(row.get(0))).sorted())
        .isEqualTo(IDS);
  }
}
