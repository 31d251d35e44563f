package io.penstock.testing.manual;

import static io.penstock.testing.fixture.Spelling.row;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import io.penstock.testing.TestStore;
import io.penstock.testing.fixture.Parcels;
import io.penstock.testing.fixture.SqlFixture;
import io.penstock.testing.fixture.StoreFixture;
import io.penstock.testing.parquet.ParquetFixture;
import io.penstock.testing.servers.FakeSchemaRegistry;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/** Runs each sink of {@code config/}. All are deployed first, so that they wait side by side. */
abstract class ConfigExamples extends DeploymentScenario {
  private static final String MSK = "config/msk/connector.json";

  /** {@link RestExamples} runs them. */
  private static final Set<String> SOURCES = Set.of("postgres-export.json", "postgres-log.json");

  @TestFactory
  List<DynamicTest> loadsItsFormat() throws IOException {
    List<String> files = new ArrayList<>(List.of("config/strimzi/connect.yaml", MSK));
    Stream.of(Page.ROOT.resolve("config").toFile().list())
        .filter(name -> name.endsWith(".json") && !SOURCES.contains(name))
        .forEach(name -> files.add("config/" + name));
    List<DynamicTest> checks = new ArrayList<>();
    for (String file : files) {
      Site own = new Site();
      deploy(file, own);
      checks.add(dynamicTest(file, () -> check(own)));
    }
    return checks;
  }

  private void deploy(String file, Site own) throws IOException {
    Map<String, String> settings = read(file);
    StoreFixture store = own.use(storeFor(settings.get("connection.url")).newFixture());
    // A table of files gets its partitioning when it is created.
    if (!(store instanceof ParquetFixture)) {
      Parcels.createTable(store, own.orders);
    }
    if (store instanceof SqlFixture connected) {
      connected.disconnect();
    }
    List<byte[]> messages =
        parcelsIn(settings.getOrDefault("value.format", "connect"), own.registry);
    KAFKA.createFilledTopic(own.orders, 1, messages.size(), i -> messages.get((int) i));

    settings.replaceAll((key, value) -> own.adapt(key + "=" + value).substring(key.length() + 1));
    settings.replace("commit.interval.ms", "200");
    deploy(own.orders, settings);
  }

  private static void check(Site own) {
    try (own) {
      awaitLoaded(own.orders, Parcels.ROWS.size());
      // That releases a DuckDB file.
      REST.stop(own.orders);
      assertThat(own.store().rows(own.orders, "id", "sender", "note", "fragile", "weight"))
          .containsExactlyInAnyOrderElementsOf(
              Parcels.ROWS.stream().map(row -> row.subList(0, 5)).toList());
    }
  }

  private static Map<String, String> read(String file) throws IOException {
    // JSON is YAML too. Of several documents, the connector's is the last.
    List<JsonNode> documents =
        new YAMLMapper().readerFor(JsonNode.class).<JsonNode>readValues(Page.read(file)).readAll();
    JsonNode connector = documents.get(documents.size() - 1);
    Map<String, String> settings = new HashMap<>();
    connector
        .findValue(file.equals(MSK) ? "connectorConfiguration" : "config")
        .forEachEntry((key, value) -> settings.put(key, value.asText()));
    settings.putIfAbsent("connector.class", connector.at("/spec/class").asText());
    // AWS's provider cannot run here.
    settings.replaceAll(
        (key, value) -> value.replaceAll("\\{secretsmanager:.*}", "{env:PENSTOCK_PASSWORD}"));
    return settings;
  }

  private static TestStore storeFor(String url) {
    return switch (url.replaceFirst("(?:jdbc:)?(\\w+):.*", "$1")) {
      case "clickhouse" -> TestStore.CLICKHOUSE;
      case "duckdb" -> TestStore.DUCKDB;
      case "mariadb" -> TestStore.MARIADB;
      case "file" -> TestStore.PARQUET;
      default -> TestStore.POSTGRES;
    };
  }

  private static List<byte[]> parcelsIn(String format, FakeSchemaRegistry registry) {
    return switch (format) {
      case "connect" -> Parcels.envelopes();
      case "json" -> Parcels.json();
      case "csv" -> Parcels.csv();
      case "avro" ->
          Parcels.avro().stream()
              .map(registry.register("parcels", Parcels.AVRO_SCHEMA)::frame)
              .toList();
      default -> throw new AssertionError("No sample records in " + format);
    };
  }
}
