package io.penstock.testing.faults;

import io.penstock.cli.demo.cluster.Kafka;
import io.penstock.cli.demo.cluster.KafkaBroker;
import io.penstock.cli.demo.cluster.KafkaJvm;
import io.penstock.loader.kafka.KafkaClients;
import io.penstock.loader.kafka.Topics;
import io.penstock.testing.servers.FakeSchemaRegistry;
import io.penstock.testing.servers.TcpProxy;
import java.net.URI;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;

/** What the connectors of a run share: a broker, a registry and the topic of events. */
final class Rig implements AutoCloseable {
  /** How long a silent worker or consumer stays in its group. */
  static final Duration SESSION = Duration.ofSeconds(3);

  static final int TASKS = 2;

  final KafkaBroker broker =
      new KafkaBroker(
          KafkaJvm.QUICK_START,
          Map.of(
              "group.consumer.session.timeout.ms", "" + SESSION.toMillis(),
              "group.consumer.min.session.timeout.ms", "1000",
              "group.consumer.heartbeat.interval.ms", "300",
              "group.consumer.min.heartbeat.interval.ms", "300",
              // A restarted broker waits this long for its former self to be given up.
              "broker.session.timeout.ms", "3000",
              "broker.heartbeat.interval.ms", "300",
              // A restart replays the last segment of each partition.
              "log.segment.bytes", "" + (16 << 20)));
  final Kafka kafka = new Kafka(broker.bootstrapServers());
  final FakeSchemaRegistry registry = new FakeSchemaRegistry();
  final TcpProxy registryLink =
      new TcpProxy(URI.create(registry.url()).getHost(), URI.create(registry.url()).getPort());
  final Events events;
  final EventTopic topic;
  private final Duration storeTimeout;

  Rig(Events events, Duration storeTimeout) {
    this.events = events;
    this.storeTimeout = storeTimeout;
    topic = new EventTopic(kafka, registry, events);
  }

  /** What sinks and sources have in common. */
  Map<String, String> connectorSettings() {
    return Map.of(
        "value.format",
        "avro",
        "schema.registry.url",
        "http://" + registryLink.host() + ":" + registryLink.port(),
        "connection.timeout.ms",
        "" + storeTimeout.toMillis(),
        "tasks.max",
        "" + TASKS);
  }

  /** What the sinks have in common, in a map that may be changed. */
  Map<String, String> sinkSettings(String topics, String deadLetterTopic) {
    Map<String, String> settings = new HashMap<>(connectorSettings());
    settings.putAll(
        Map.of(
            "connector.class", "io.penstock.connector.PenstockSinkConnector",
            "topics", topics,
            "consumer.override.isolation.level", "read_committed",
            "consumer.override.max.poll.records", "5000",
            "commit.interval.ms", "300",
            "retry.backoff.ms", "400",
            "errors.tolerance", "all",
            "errors.deadletterqueue.topic.name", deadLetterTopic,
            "errors.deadletterqueue.context.headers.enable", "true"));
    return settings;
  }

  /**
   * Whether a sink has reached these ends of a topic's partitions. The group's offsets follow the
   * store's.
   */
  BooleanSupplier hasConsumed(String sink, String name, long[] ends) {
    return () -> {
      Map<TopicPartition, OffsetAndMetadata> committed = kafka.offsetsOf(sink);
      return IntStream.range(0, ends.length)
          .allMatch(
              partition -> {
                var offset = committed.get(new TopicPartition(name, partition));
                return offset != null && offset.offset() >= ends[partition];
              });
    };
  }

  void readCommitted(String name, Consumer<ConsumerRecord<byte[], byte[]>> records) {
    try (Topics topics =
        new Topics(new KafkaClients(Map.of("bootstrap.servers", broker.bootstrapServers())))) {
      topics.readCommitted(name, records);
    }
  }

  @Override
  public void close() {
    topic.close();
    kafka.admin().close(Duration.ZERO);
    registryLink.close();
    registry.close();
    broker.close();
  }
}
