package io.penstock.testing.servers;

import io.penstock.cli.demo.cluster.AtExit;
import io.penstock.cli.demo.cluster.Checkout;
import io.penstock.cli.demo.cluster.ConnectCluster;
import io.penstock.cli.demo.cluster.Kafka;
import io.penstock.cli.demo.cluster.KafkaBroker;
import io.penstock.cli.demo.cluster.KafkaJvm;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.testcontainers.kafka.KafkaContainer;

/**
 * The real broker that all tests of this JVM share: a container where a Docker engine answers, else
 * Kafka's jars in a child JVM. Give topics and connectors names that no other test uses.
 */
public final class KafkaServer {
  private static final Map<Path, Path> INSTALLED = new ConcurrentHashMap<>();

  private static @Nullable Kafka shared;

  private KafkaServer() {}

  public static synchronized Kafka shared() {
    if (shared == null) {
      String address =
          Docker.answers()
              ? startContainer()
              : new KafkaBroker(KafkaJvm.QUICK_START).bootstrapServers();
      shared = new Kafka(address);
    }
    return shared;
  }

  /**
   * A new Connect cluster, with no worker yet, that loads {@link Checkout#archive} or {@link
   * Checkout#fullArchive}.
   */
  public static ConnectCluster connectCluster(Path archive) {
    return new ConnectCluster(
        shared().bootstrapServers(), INSTALLED.computeIfAbsent(archive, Checkout::install));
  }

  private static String startContainer() {
    KafkaContainer container = AtExit.close(new KafkaContainer("apache/kafka:4.4.0"));
    KafkaBroker.SINGLE_NODE_SETTINGS.forEach(
        (key, value) ->
            container.addEnv("KAFKA_" + key.toUpperCase(Locale.ROOT).replace('.', '_'), value));
    container.start();
    return container.getBootstrapServers();
  }
}
