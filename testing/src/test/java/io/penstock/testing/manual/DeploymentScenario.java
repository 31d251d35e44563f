package io.penstock.testing.manual;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.penstock.cli.stack.Checkout;
import io.penstock.cli.stack.ChildProcess;
import io.penstock.cli.stack.ConnectRest;
import io.penstock.cli.stack.Kafka;
import io.penstock.cli.stack.KafkaJvm;
import io.penstock.cli.stack.Wait;
import io.penstock.testing.KafkaServer;
import io.prometheus.jmx.JavaAgent;
import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;

/** A test on the worker that the page on installing sets up. It lasts as long as this JVM. */
abstract class DeploymentScenario {
  static final Kafka KAFKA = KafkaServer.shared();
  static final ConnectRest REST = new ConnectRest(Site.CONNECT);

  private static ChildProcess worker;

  final Site site = new Site();

  /** The connectors to delete afterwards. */
  final List<String> deployed = new ArrayList<>();

  @BeforeAll
  static synchronized void startTheWorker(
      @Shown("-full.zip -d") String install,
      @Shown("export PENSTOCK_PASSWORD=secret") String password,
      @Shown("KAFKA_OPTS") String agent,
      @Shown("connect-distributed.sh") String start)
      throws IOException, URISyntaxException {
    if (worker == null) {
      Site host = new Site();
      Files.createSymbolicLink(
          host.path("opt/jmx_prometheus_javaagent.jar"),
          Path.of(JavaAgent.class.getProtectionDomain().getCodeSource().getLocation().toURI()));
      // Kafka's jars come from Maven, without its scripts.
      host.write(
          "tools/connect-distributed.sh",
          """
          #!/bin/sh
          exec '%s' -Xmx512m -Djava.io.tmpdir="$PWD" -Dorg.slf4j.simpleLogger.defaultLogLevel=warn $KAFKA_OPTS \\
            -cp "$(cat '%s')" org.apache.kafka.connect.cli.ConnectDistributed "$@"
          """
              .formatted(KafkaJvm.java(), Checkout.kafkaClassPathFile()));
      host.run(install, "chmod +x tools/*");
      worker = host.start(password, agent, "export PENSTOCK_REGISTRY_LOGIN=a:b", "exec " + start);
    }
    worker.awaitReady(REST::isHealthy);
  }

  @AfterEach
  void deleteConnectors() {
    try (site) {
      deployed.forEach(REST::delete);
    }
  }

  void deploy(String name, Map<String, String> settings) {
    REST.deploy(name, settings);
    deployed.add(name);
  }

  static void fill(String topic, String... values) {
    KAFKA.createFilledTopic(topic, 1, values.length, i -> values[(int) i].getBytes(UTF_8));
  }

  /** The group's offsets follow the store's. */
  static void awaitLoaded(String connector, int records) {
    await(connector, () -> KAFKA.committedBy(connector) == records);
  }

  /** Fails at once if the connector does. */
  static void await(String connector, BooleanSupplier done) {
    Wait.until(
        connector + " is done",
        () -> {
          REST.checkNotFailed(connector);
          return done.getAsBoolean();
        });
  }
}
