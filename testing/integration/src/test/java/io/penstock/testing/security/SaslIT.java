package io.penstock.testing.security;

import static io.penstock.testing.contract.export.ExportedRecords.headers;
import static org.assertj.core.api.Assertions.assertThat;

import io.penstock.cli.demo.cluster.Checkout;
import io.penstock.cli.demo.cluster.ConnectCluster;
import io.penstock.cli.demo.cluster.ConnectRest;
import io.penstock.cli.demo.cluster.ConnectWorker;
import io.penstock.cli.demo.cluster.KafkaBroker;
import io.penstock.cli.demo.cluster.KafkaJvm;
import io.penstock.cli.demo.cluster.Wait;
import io.penstock.loader.kafka.KafkaClients;
import io.penstock.loader.kafka.Topics;
import io.penstock.testing.driver.LongOnly;
import io.penstock.testing.postgres.PostgresFixture;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Both connectors on a worker that logs in to its broker over TLS. No password shows anywhere. */
@LongOnly
class SaslIT {
  private static final String SECRET = Certificate.PASSWORD;
  private static final String LOGIN =
      "org.apache.kafka.common.security.plain.PlainLoginModule required username='u' password='"
          + SECRET
          + "'";

  private final Certificate certificate = new Certificate();
  private final Map<String, String> client =
      Map.of(
          "security.protocol",
          "SASL_SSL",
          "sasl.mechanism",
          "PLAIN",
          "sasl.jaas.config",
          LOGIN + ";",
          "ssl.truststore.location",
          certificate.keyStore().toString(),
          "ssl.truststore.password",
          SECRET);

  @Test
  void exportsAndLoadsAndShowsNoPassword() {
    try (KafkaBroker broker = startBroker();
        ConnectCluster cluster = newCluster(broker);
        PostgresFixture store = new PostgresFixture()) {
      String role = "sasl_" + store.database().name();
      store.execute(
          "CREATE ROLE " + role + " SUPERUSER LOGIN PASSWORD '" + SECRET + "'",
          "CREATE TABLE source (n int PRIMARY KEY)",
          "INSERT INTO source VALUES (-1), (0), (1)",
          "CREATE TABLE t (n int CHECK (n >= 0))");
      Map<String, String> common = new HashMap<>(store.database().as(role, SECRET).settings());
      common.putAll(
          Map.of(
              "connection.url",
              store.database().url() + "?password=" + SECRET,
              "value.format",
              "json"));
      ConnectWorker worker = cluster.startWorker();
      ConnectRest rest = worker.rest();
      rest.deploy(
          "out",
          with(
              common,
              Map.of(
                  "connector.class",
                  "io.penstock.connector.PenstockSourceConnector",
                  "exactly.once.support",
                  "required",
                  "table.whitelist",
                  "source",
                  "topic",
                  "t")));
      Map<String, String> sink = sinkSettings(common, broker);
      rest.deploy("in", sink);

      Wait.until(
          "the rows have gone round",
          () -> {
            rest.checkNotFailed("out");
            rest.checkNotFailed("in");
            return store.rows("t").size() == 2;
          });
      assertThat(store.values("SELECT fingerprint FROM penstock_offsets"))
          .singleElement()
          .asString()
          .contains("topic=");
      assertThat(deadLetters(broker))
          .singleElement()
          .asString()
          .contains("check constraint")
          .doesNotContain(SECRET);
      Map<String, String> wrongLogins =
          Map.of(
              LOGIN.replace(SECRET, SECRET + "2") + ";",
              "Authentication failed",
              LOGIN.replace("password=", "") + ";",
              "JAAS config");
      wrongLogins.forEach(
          (login, reason) -> {
            rest.deploy("in", with(sink, Map.of("kafka.admin.sasl.jaas.config", login)));
            Wait.until(
                "the sink fails with " + reason,
                () -> rest.failure("in").orElse("").contains(reason));
            assertThat(rest.status("in").toString()).doesNotContain(SECRET);
          });
      assertThat(worker.log()).contains("AdminClientConfig values");
      assertThat(worker.log().lines().filter(line -> line.contains(SECRET))).isEmpty();
    }
  }

  private KafkaBroker startBroker() {
    return new KafkaBroker(
        KafkaJvm.QUICK_START,
        Map.of(
            "listener.security.protocol.map",
            "PLAINTEXT:SASL_SSL,CONTROLLER:PLAINTEXT",
            "inter.broker.listener.name",
            "PLAINTEXT",
            "sasl.enabled.mechanisms",
            "PLAIN",
            "sasl.mechanism.inter.broker.protocol",
            "PLAIN",
            "listener.name.plaintext.plain.sasl.jaas.config",
            LOGIN + " user_u='" + SECRET + "';",
            "ssl.keystore.location",
            certificate.keyStore().toString(),
            "ssl.keystore.password",
            SECRET,
            "ssl.truststore.location",
            certificate.keyStore().toString(),
            "ssl.truststore.password",
            SECRET));
  }

  private ConnectCluster newCluster(KafkaBroker broker) {
    ConnectCluster cluster =
        new ConnectCluster(broker.bootstrapServers(), Checkout.install(Checkout.archive()))
            .logInFull()
            .set("exactly.once.source.support", "enabled");
    for (String prefix : List.of("", "consumer.", "producer.", "admin.")) {
      client.forEach((key, value) -> cluster.set(prefix + key, value));
    }
    return cluster;
  }

  private Map<String, String> sinkSettings(Map<String, String> common, KafkaBroker broker) {
    Map<String, String> sink =
        with(
            common,
            Map.of(
                "connector.class", "io.penstock.connector.PenstockSinkConnector",
                "topics", "t",
                "consumer.override.isolation.level", "read_committed",
                "errors.tolerance", "all",
                "errors.log.enable", "true",
                "errors.deadletterqueue.topic.name", "dead",
                "errors.deadletterqueue.topic.replication.factor", "1",
                "errors.deadletterqueue.context.headers.enable", "true",
                "kafka.admin.bootstrap.servers", broker.bootstrapServers()));
    client.forEach((key, value) -> sink.put("kafka.admin." + key, value));
    return sink;
  }

  /** The headers of each. */
  private List<String> deadLetters(KafkaBroker broker) {
    List<String> letters = new ArrayList<>();
    try (Topics topics =
        new Topics(
            new KafkaClients(
                with(client, Map.of("bootstrap.servers", broker.bootstrapServers()))))) {
      topics.readCommitted("dead", letter -> letters.add(headers(letter)));
    }
    return letters;
  }

  private static Map<String, String> with(Map<String, String> settings, Map<String, String> more) {
    Map<String, String> all = new HashMap<>(settings);
    all.putAll(more);
    return all;
  }
}
