package io.penstock.testing.deploy;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import io.penstock.cli.demo.cluster.Checkout;
import io.penstock.cli.demo.cluster.ConnectCluster;
import io.penstock.cli.demo.cluster.ConnectRest;
import io.penstock.cli.demo.cluster.ConnectWorker;
import io.penstock.cli.demo.cluster.Kafka;
import io.penstock.testing.clickhouse.ClickHouseFixture;
import io.penstock.testing.contract.export.ExportedRecords;
import io.penstock.testing.driver.LongOnly;
import io.penstock.testing.fixture.Parcels;
import io.penstock.testing.fixture.StoreFixture;
import io.penstock.testing.postgres.PostgresFixture;
import io.penstock.testing.servers.FakeSchemaRegistry;
import io.penstock.testing.servers.KafkaServer;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * As much of {@code docker/} as can be tried with no engine. {@link ComposeStackIT} does the rest.
 */
class ComposeFilesIT {
  private static final Path FOLDER = Checkout.resolve("docker");
  private static final YAMLMapper YAML = new YAMLMapper();

  private final JsonNode services =
      YAML.readTree(FOLDER.resolve("compose.yaml").toFile()).path("services");

  ComposeFilesIT() throws IOException {}

  @Test
  void portsAreOpenOnLoopbackAlone() {
    assertThat(services.findValues("ports").stream().flatMap(JsonNode::valueStream))
        .isNotEmpty()
        .allMatch(port -> port.asText().startsWith("127.0.0.1:"));
  }

  @Test
  void theFilesThatItMountsAndCopiesExist() throws IOException {
    Path context = FOLDER.resolve(services.at("/connect/build/context").asText());
    String dockerfile =
        Files.readString(context.resolve(services.at("/connect/build/dockerfile").asText()));
    String archive = dockerfile.replaceAll("(?s).*ARG ARCHIVE=(\\S+).*", "$1");

    try (var matches = Files.newDirectoryStream(context.normalize(), archive)) {
      assertThat(matches).containsExactly(Checkout.fullArchive());
    }
    assertThat(services.at("/connect/environment/CONNECT_PLUGIN_PATH").asText().split(",", -1))
        .contains(dockerfile.replaceAll("(?s).*ARG PLUGINS=(\\S+).*", "$1"));
    assertThat(services.findValues("volumes").stream().flatMap(JsonNode::valueStream))
        .isNotEmpty()
        .allSatisfy(
            volume -> assertThat(FOLDER.resolve(volume.asText().split(":", -1)[0])).exists());
  }

  @Test
  void connectorsAddressServicesOfTheStack() throws IOException {
    for (File file : connectorFiles()) {
      assertThat(
              Pattern.compile("//([\\w-]+):(\\d+)")
                  .matcher(Files.readString(file.toPath()))
                  .results())
          .isNotEmpty()
          .allSatisfy(
              url ->
                  assertThat(services.path(url.group(1)).at("/ports/0").asText())
                      .endsWith(":" + url.group(2)));
    }
  }

  /**
   * The worker's settings, the script and the connectors, with local servers for the containers.
   */
  @Test
  @LongOnly
  void theConnectorsRunOnSuchAWorker(@TempDir Path copy) throws IOException {
    Kafka kafka = KafkaServer.shared();
    try (PostgresFixture postgres = new PostgresFixture();
        ClickHouseFixture clickHouse = new ClickHouseFixture();
        FakeSchemaRegistry registry = new FakeSchemaRegistry();
        ConnectCluster cluster = KafkaServer.connectCluster(Checkout.fullArchive())) {
      postgres.execute(Files.readString(FOLDER.resolve("shop.sql")));
      kafka.createFilledTopic("orders", 2, 2, i -> ("{\"id\":" + i + "}").getBytes(UTF_8));
      FakeSchemaRegistry.Entry schema = registry.register("payments-value", Parcels.AVRO_SCHEMA);
      kafka.createFilledTopic("payments", 2, 2, i -> schema.frame(Parcels.avro().get((int) i)));
      Files.createDirectory(copy.resolve("connectors"));
      for (File file : connectorFiles()) {
        Map<String, String> settings = new HashMap<>();
        YAML.readTree(file).forEachEntry((key, value) -> settings.put(key, value.asText()));
        StoreFixture store =
            settings.get("connection.url").contains("clickhouse") ? clickHouse : postgres;
        settings.putAll(store.settings());
        settings.replace("schema.registry.url", registry.url());
        new ObjectMapper()
            .writeValue(copy.resolve("connectors").resolve(file.getName()).toFile(), settings);
      }
      Files.copy(FOLDER.resolve("deploy-connectors"), copy.resolve("deploy-connectors"));
      ConnectRest rest = startWorker(cluster).rest();

      // The second time stands for another "compose up".
      for (int run = 0; run < 2; run++) {
        new Shell(copy, Map.of()).run("sh deploy-connectors " + rest.url());
      }

      for (String sink : List.of("orders-postgres", "orders-clickhouse", "payments-postgres")) {
        rest.await(sink, sink + " has loaded", () -> kafka.committedBy(sink) == 2);
      }
      rest.await(
          "customers-export",
          "the export is done",
          () -> !rest.sourceOffsets("customers-export").path("offsets").isEmpty());

      assertThat(
              List.of(
                  postgres.rows("orders"),
                  postgres.rows("payments"),
                  clickHouse.rows("orders", "id")))
          .allMatch(rows -> rows.size() == 2);
      assertThat(ExportedRecords.ids("shop-customers")).containsExactly(1L, 2L);
    }
  }

  /** Confluent's image turns each variable into a property in this way. */
  private ConnectWorker startWorker(ConnectCluster cluster) {
    services
        .at("/connect/environment")
        .forEachEntry(
            (variable, value) -> {
              if (variable.startsWith("CONNECT_")
                  && !variable.matches(".*(_SERVERS|_HOST_NAME|_PATH)")) {
                cluster.set(
                    variable
                        .substring("CONNECT_".length())
                        .toLowerCase(Locale.ROOT)
                        .replace('_', '.'),
                    value.asText());
              }
            });
    return cluster.startWorker();
  }

  private static File[] connectorFiles() {
    return FOLDER.resolve("connectors").toFile().listFiles();
  }
}
