package io.penstock.testing.deploy;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.penstock.cli.demo.cluster.Checkout;
import io.penstock.cli.demo.cluster.ConnectRest;
import io.penstock.cli.demo.cluster.Kafka;
import io.penstock.cli.demo.cluster.Loopback;
import io.penstock.cli.demo.cluster.Wait;
import io.penstock.testing.servers.PostgresDatabase;
import java.io.IOException;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericRecordBuilder;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIf;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.testcontainers.containers.ComposeContainer;
import org.testcontainers.containers.Container.ExecResult;

/**
 * Builds the image and runs the Compose stack, with Confluent's own registry, serializer and
 * converter.
 */
@EnabledIf(
    value = "io.penstock.testing.servers.Docker#answers",
    disabledReason = "No Docker engine answers")
class ComposeStackIT {
  private static final String PASSWORD = UUID.randomUUID().toString();
  private static final String SCHEMA =
      "{'type':'record','name':'Payment','fields':[{'name':'id','type':'long'}]}"
          .replace('\'', '"');
  private static final Map<String, Integer> PORTS = new HashMap<>();

  private static ComposeContainer stack;
  private static ConnectRest rest;
  private static Kafka kafka;

  @BeforeAll
  static void start() {
    stack =
        new ComposeContainer(Checkout.resolve("docker/compose.yaml").toFile())
            .withBuild(true)
            .withPull(false)
            .withEnv("PENSTOCK_PASSWORD", PASSWORD);
    for (String service : List.of("KAFKA", "REGISTRY", "POSTGRES", "CLICKHOUSE", "CONNECT")) {
      PORTS.put(service, Loopback.freePort());
      stack.withEnv(service + "_PORT", PORTS.get(service).toString());
    }
    stack.start();
    kafka = new Kafka(address("KAFKA"));
    rest = new ConnectRest(address("CONNECT"));
    Wait.until("the worker is up", rest::isHealthy);
    rest.awaitRunning("payments-postgres", 2);
  }

  @AfterAll
  static void stop() {
    stack.stop();
    kafka.close();
  }

  @Test
  void jsonReachesBothDatabasesAndTheTableIsExported() throws Exception {
    try (Producer<byte[], byte[]> producer = kafka.producer(Map.of())) {
      Kafka.await(producer.send(new ProducerRecord<>("orders", "{\"id\":7}".getBytes(UTF_8))));
    }

    awaitCommitted("orders-postgres");
    awaitCommitted("orders-clickhouse");
    assertThat(ids("orders")).containsExactly(7L);
    assertThat(
            execute(
                "clickhouse",
                "clickhouse-client",
                "--user",
                "penstock",
                "--password",
                PASSWORD,
                "--query",
                "SELECT id FROM shop.orders"))
        .isEqualTo("7\n");
    Wait.until(
        "the export is done",
        () -> !rest.sourceOffsets("customers-export").path("offsets").isEmpty());
  }

  @Test
  void avroFromConfluentsConsoleProducerLoadsEitherWay() throws Exception {
    execute(
        "schema-registry",
        "sh",
        "-c",
        "echo '{\"id\":8}' | kafka-avro-console-producer --bootstrap-server kafka:19092 --topic payments"
            + " --property schema.registry.url=http://schema-registry:8081 --property 'value.schema="
            + SCHEMA
            + "'");

    awaitCommitted("payments-postgres");
    assertThat(ids("payments")).containsExactly(8L);
    assertThat(loadByConverter("payments")).containsExactly(8L);
  }

  @Test
  @EnabledIfSystemProperty(
      named = "confluent.repository",
      matches = ".+",
      disabledReason = "Maven needs Confluent's repository")
  void avroFromConfluentsSerializerLoadsEitherWay() throws SQLException {
    kafka.createTopic("refunds", 1);
    Map<String, Object> settings =
        Map.of(
            "bootstrap.servers",
            kafka.bootstrapServers(),
            "key.serializer",
            "org.apache.kafka.common.serialization.ByteArraySerializer",
            "value.serializer",
            "io.confluent.kafka.serializers.KafkaAvroSerializer",
            "schema.registry.url",
            "http://" + address("REGISTRY"));
    try (Producer<byte[], Object> producer = new KafkaProducer<>(settings)) {
      Object refund =
          new GenericRecordBuilder(new Schema.Parser().parse(SCHEMA)).set("id", 9L).build();
      Kafka.await(producer.send(new ProducerRecord<>("refunds", refund)));
    }

    assertThat(
            load(
                "refunds",
                "parsed",
                Map.of(
                    "value.format", "avro", "schema.registry.url", "http://schema-registry:8081")))
        .containsExactly(9L);
    assertThat(loadByConverter("refunds")).containsExactly(9L);
  }

  private static List<Long> loadByConverter(String topic) throws SQLException {
    return load(
        topic,
        "converted",
        Map.of(
            "value.converter",
            "io.confluent.connect.avro.AvroConverter",
            "value.converter.schema.registry.url",
            "http://schema-registry:8081"));
  }

  private static List<Long> load(String topic, String way, Map<String, String> format)
      throws SQLException {
    String name = topic + "_" + way;
    Map<String, String> settings = new HashMap<>(format);
    settings.putAll(shop().at("postgres", 5432).settings());
    settings.putAll(
        Map.of(
            "connector.class",
            "io.penstock.connector.PenstockSinkConnector",
            "topics",
            topic,
            "table.name.format",
            name,
            "auto.create",
            "true",
            "consumer.override.isolation.level",
            "read_committed"));
    rest.deploy(name, settings);
    awaitCommitted(name);
    return ids(name);
  }

  private static void awaitCommitted(String sink) {
    rest.await(sink, sink + " has loaded", () -> kafka.committedBy(sink) == 1);
  }

  private static List<Long> ids(String table) throws SQLException {
    List<Long> ids = new ArrayList<>();
    try (Connection connection = shop().connect();
        ResultSet rows = connection.createStatement().executeQuery("SELECT id FROM " + table)) {
      while (rows.next()) {
        ids.add(rows.getLong(1));
      }
    }
    return ids;
  }

  private static String execute(String service, String... command)
      throws IOException, InterruptedException {
    ExecResult result =
        stack.getContainerByServiceName(service + "-1").orElseThrow().execInContainer(command);
    assertThat(result.getExitCode()).as(result.getStderr()).isZero();
    return result.getStdout();
  }

  private static PostgresDatabase shop() {
    return new PostgresDatabase(Loopback.HOST, PORTS.get("POSTGRES"), "shop", "penstock", PASSWORD);
  }

  private static String address(String service) {
    return Loopback.HOST + ":" + PORTS.get(service);
  }
}
