package io.penstock.testing.worker;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.penstock.cli.demo.cluster.Checkout;
import io.penstock.cli.demo.cluster.ConnectCluster;
import io.penstock.cli.demo.cluster.ConnectRest;
import io.penstock.testing.contract.export.ExportedRecords;
import io.penstock.testing.contract.export.TypeTable;
import io.penstock.testing.driver.LongOnly;
import io.penstock.testing.export.LogEvents;
import io.penstock.testing.manual.Page;
import io.penstock.testing.manual.Shown;
import io.penstock.testing.postgres.PostgresFixture;
import io.penstock.testing.postgres.PostgresValues;
import io.penstock.testing.servers.KafkaServer;
import io.penstock.testing.servers.PostgresServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.header.Header;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Our change events beside those of Debezium's real source, and in Debezium's real JDBC sink. */
@LongOnly
class DebeziumEventsIT {
  private static final String JSON = "org.apache.kafka.connect.json.JsonConverter";

  private static final TypeTable TYPES = PostgresValues.TYPES;

  // These are the differences that docs/reference/change-events.md lists.
  private static final String ALWAYS_DIFFERENT =
      "/headers/__debezium.context.*|/value/payload/(ts_.s|source/version|source/snapshot)|/value/schema/.*/(doc|snapshot/default)";
  private static final String DIFFERENT_IN_A_SNAPSHOT =
      "/value/payload/source/(ts_.s|lsn|sequence|txId)";
  private static final List<String> DIFFERENT_TYPES =
      List.of(
          "numeric",
          "numeric[]",
          "numeric(3,-2)",
          "numeric(2,5)",
          "timestamp",
          "timetz",
          "money",
          "varbit",
          "box",
          "int4multirange",
          "pair",
          "interval[]",
          "phase[]",
          "bit(3)[]",
          "point[]");

  private static final TypeTable COMMON_TYPES =
      new TypeTable(
          """
      text | 'é' | ''
      boolean | true
      smallint | -32768
      bigint | 9223372036854775807
      real | 1.1
      double precision | 0.1
      numeric(12,2) | 19.90 | -0.01
      numeric | 0.125
      bytea | '\\x00ff'
      date | '2024-03-01'
      time | '23:59:59.999999'
      timestamp | '2024-03-01 00:00:00.000042'
      timestamptz | '2024-03-01 00:00:00.000042+00'
      uuid | '123e4567-e89b-12d3-a456-426614174000'
      jsonb | '{"a": [1, null]}'
      int[] | '{1,2}'
      text[] | '{a,b}'
      """);

  private static ConnectCluster cluster;
  private static ConnectRest rest;

  private final PostgresFixture source = new PostgresFixture(PostgresServer.withLog());
  private final String name = source.database().name();
  private final List<String> connectors = new ArrayList<>();

  @BeforeAll
  static void startWorker() throws IOException {
    Path plugins = DebeziumSource.plugins();
    Files.createSymbolicLink(
        plugins.resolve("debezium-jdbc"), Checkout.resolve("testing/debezium/target/plugin"));
    cluster = new ConnectCluster(KafkaServer.shared().bootstrapServers(), plugins);
    rest = cluster.startWorker().rest();
  }

  @AfterAll
  static void stopWorker() {
    cluster.close();
  }

  @AfterEach
  void deleteConnectors() {
    connectors.forEach(rest::delete);
    source.close();
  }

  @Test
  void eachTypeHasDebeziumsSchemaAndValues(@Shown(DebeziumSource.RECIPE) String recipe) {
    PostgresValues.defineTypes(source);
    TYPES.create(source);
    TYPES.insert(source, 0);
    startBoth(recipe);
    TYPES.insert(source, 100);

    assertThat(differences(source.values("SELECT id FROM t").size()))
        .filteredOn(path -> !path.endsWith("/fields"))
        .map(path -> TYPES.typeOf(path.replaceFirst(".*/(c\\d+).*", "$1")))
        .hasSameElementsAs(DIFFERENT_TYPES);
  }

  @Test
  void eachKindOfChangeHasDebeziumsRecords(@Shown(DebeziumSource.RECIPE) String recipe) {
    source.execute(
        "CREATE TABLE t (id int, part text, n int NOT NULL DEFAULT 7, body text, PRIMARY KEY (part, id))",
        "ALTER TABLE t ALTER body SET STORAGE EXTERNAL",
        "INSERT INTO t VALUES (1, 'a', 1, repeat('x', 3000)), (2, 'a', 2, NULL)");
    startBoth(recipe);
    source.execute(
        "INSERT INTO t VALUES (3, 'a', 3, 'c'), (4, 'a', 4, 'd')",
        "UPDATE t SET n = 5 WHERE id = 1",
        "UPDATE t SET id = 30 WHERE id = 3",
        "DELETE FROM t WHERE id = 2",
        "ALTER TABLE t REPLICA IDENTITY FULL",
        "UPDATE t SET n = 6 WHERE id = 1",
        "UPDATE t SET id = 40 WHERE id = 4",
        "ALTER TABLE t ADD more date",
        "DELETE FROM t WHERE id = 30",
        "TRUNCATE t");

    assertThat(differences(17))
        .containsExactly(
            "/value/payload/before/n",
            "/value/schema/fields/after/fields/n/default",
            "/value/schema/fields/after/fields/n/optional",
            "/value/schema/fields/before/fields/n/default",
            "/value/schema/fields/before/fields/n/optional");
  }

  @Test
  void debeziumsJdbcSinkLoadsTheEvents() {
    COMMON_TYPES.create(source);
    COMMON_TYPES.insert(source, 0);
    deploy(name, exportSettings(), Map.of());
    records(name + ".public.t", source.values("SELECT id FROM t").size());
    COMMON_TYPES.insert(source, 100);
    source.execute(
        "UPDATE t SET c0 = 'changed' WHERE id = 1",
        "UPDATE t SET id = 200 WHERE id = 101",
        "DELETE FROM t WHERE id = 2",
        "INSERT INTO t (id) VALUES (999)");

    deploy(
        name + "-sink",
        Map.of(
            "connector.class",
            "io.debezium.connector.jdbc.JdbcSinkConnector",
            "connection.url",
            source.database().url(),
            "connection.username",
            source.database().user(),
            "connection.password",
            source.database().password(),
            "key.converter",
            JSON,
            "value.converter",
            JSON),
        Map.of(
            "topics", name + ".public.t",
            "collection.name.format", "again",
            "insert.mode", "upsert",
            "primary.key.mode", "record_key",
            "delete.enabled", "true"));
    String ids = "SELECT id FROM %s ORDER BY id";
    rest.await(
        name + "-sink",
        "the same rows are in both tables",
        () -> source.values(ids.formatted("again")).equals(source.values(ids.formatted("t"))));

    COMMON_TYPES.assertCopied(source);
  }

  /** The paths at which any two records differ, but for those that say who wrote them and when. */
  private Set<String> differences(int count) {
    List<JsonNode> theirs = records(name + ".public.t", count);
    List<JsonNode> ours = records("ours-" + name + ".public.t", count);
    Set<String> paths = new TreeSet<>();
    for (int i = 0; i < count; i++) {
      Map<String, String> their = flatten("", theirs.get(i), new TreeMap<>());
      Map<String, String> our = flatten("", ours.get(i), new TreeMap<>());
      String op = our.getOrDefault("/value/payload/op", "").replace("\"", "");
      Stream.concat(their.keySet().stream(), our.keySet().stream())
          .filter(path -> !Objects.equals(their.get(path), our.get(path)))
          .filter(path -> !path.matches(ALWAYS_DIFFERENT))
          .filter(path -> !(op.equals("r") && path.matches(DIFFERENT_IN_A_SNAPSHOT)))
          .forEach(paths::add);
    }
    return paths;
  }

  /** Both have the same prefix, which is also in the names of schemas, so ours is rerouted. */
  private void startBoth(String recipe) {
    deploy(
        name + "-debezium",
        DebeziumSource.settings(recipe, name, source.database(), 1),
        Map.of("table.include.list", "public.t", "include.unknown.datatypes", "true"));
    Map<String, String> ours = new HashMap<>(Page.settings(recipe));
    ours.keySet().removeIf(key -> !key.contains("converter"));
    ours.putAll(exportSettings());
    deploy(
        name,
        ours,
        Map.of(
            "transforms", "route",
            "transforms.route.type", "org.apache.kafka.connect.transforms.RegexRouter",
            "transforms.route.regex", ".*",
            "transforms.route.replacement", "ours-$0"));
    int rows = source.values("SELECT id FROM t").size();
    records(name + ".public.t", rows);
    records("ours-" + name + ".public.t", rows);
    String streams =
        "SELECT 1 FROM pg_replication_slots s JOIN pg_stat_replication r ON r.pid = s.active_pid AND r.state = 'streaming' WHERE database = current_database()";
    rest.await(name, "both stream", () -> source.query(streams).size() == 2);
  }

  private Map<String, String> exportSettings() {
    Map<String, String> settings = new HashMap<>(source.database().settings());
    settings.put("connector.class", "io.penstock.connector.PenstockSourceConnector");
    settings.put("mode", "log");
    settings.put("table.whitelist", "public.t");
    settings.put("topic.prefix", name);
    settings.put("key.converter", JSON);
    settings.put("value.converter", JSON);
    settings.put("topic.creation.default.partitions", "1");
    settings.put("topic.creation.default.replication.factor", "1");
    return settings;
  }

  private void deploy(String connector, Map<String, String> settings, Map<String, String> more) {
    Map<String, String> all = new HashMap<>(settings);
    all.putAll(more);
    rest.deploy(connector, all);
    connectors.add(connector);
  }

  private List<JsonNode> records(String topic, int count) {
    rest.await(
        name,
        topic + " has " + count + " records",
        () -> {
          connectors.forEach(rest::checkNotFailed);
          return ExportedRecords.end(topic, IsolationLevel.READ_COMMITTED) >= count;
        });
    List<JsonNode> records = new ArrayList<>();
    ExportedRecords.read(
        topic,
        record -> {
          ObjectNode whole = JsonNodeFactory.instance.objectNode();
          whole.set("key", record.key() == null ? null : LogEvents.parse(record.key()));
          whole.set("value", record.value() == null ? null : LogEvents.parse(record.value()));
          for (Header header : record.headers()) {
            whole.withObject("/headers").put(header.key(), new String(header.value(), UTF_8));
          }
          records.add(whole);
        });
    assertThat(records).hasSize(count);
    return records;
  }

  /** Puts each scalar under its path. A schema's fields go by their names, and their order too. */
  private static Map<String, String> flatten(String path, JsonNode node, Map<String, String> into) {
    if (node.isObject()) {
      node.properties().forEach(p -> flatten(path + "/" + p.getKey(), p.getValue(), into));
    } else if (path.endsWith("/fields")) {
      into.put(path, node.valueStream().map(field -> field.get("field")).toList().toString());
      node.forEach(field -> flatten(path + "/" + field.get("field").asText(), field, into));
    } else {
      into.put(path, node.toString());
    }
    return into;
  }
}
