package io.penstock.testing.worker;

import static io.penstock.testing.fixture.Spelling.row;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.penstock.cli.demo.cluster.ConnectRest;
import io.penstock.cli.demo.cluster.ConnectWorker;
import io.penstock.cli.demo.cluster.Kafka;
import io.penstock.cli.demo.cluster.Wait;
import io.penstock.testing.contract.export.ExportedRecords;
import io.penstock.testing.fixture.SqlFixture;
import io.penstock.testing.fixture.StoreFixture;
import io.penstock.testing.servers.KafkaServer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;

/** A connector on a real worker that loads JSON into table {@code t} from a topic of its name. */
final class Deployment implements AutoCloseable {
  private static final AtomicInteger COUNT = new AtomicInteger();

  final String name = "sink" + COUNT.incrementAndGet();
  final TopicPartition partition = new TopicPartition(name, 0);
  final Map<String, String> settings = new HashMap<>();

  private final Kafka kafka = KafkaServer.shared();
  private final ConnectRest rest;
  private boolean deployed;

  Deployment(ConnectWorker worker, StoreFixture store) {
    rest = worker.rest();
    settings.putAll(store.settings());
    set("connector.class", "io.penstock.connector.PenstockSinkConnector")
        .set("topics", name)
        .set("table.name.format", "t")
        .set("value.format", "json")
        .set("consumer.override.isolation.level", "read_committed")
        .set("commit.interval.ms", 50)
        .set("retry.backoff.ms", 200);
  }

  Deployment set(String key, Object value) {
    settings.put(key, value.toString());
    return this;
  }

  Deployment convertJson() {
    return set("value.format", "connect")
        .set("value.converter", "org.apache.kafka.connect.json.JsonConverter")
        .set("value.converter.replace.null.with.default", false);
  }

  Deployment keepDeadLetters() {
    return set("errors.tolerance", "all")
        .set("errors.deadletterqueue.topic.name", name + "-dead")
        .set("errors.deadletterqueue.topic.replication.factor", 1)
        .set("errors.deadletterqueue.context.headers.enable", true);
  }

  /** Creates the topic with one partition. */
  Deployment fill(List<byte[]> values) {
    kafka.createFilledTopic(name, 1, values.size(), i -> values.get((int) i));
    return this;
  }

  void append(List<byte[]> values) {
    send(values.stream().map(value -> new ProducerRecord<byte[], byte[]>(name, value)).toList());
  }

  void send(List<ProducerRecord<byte[], byte[]>> records) {
    try (Producer<byte[], byte[]> producer = kafka.producer(Map.of())) {
      records.stream().map(producer::send).toList().forEach(Kafka::await);
    }
  }

  Deployment deploy() {
    rest.deploy(name, settings);
    deployed = true;
    return this;
  }

  /** Waits until the group's offsets, which follow the store's, add up to this. */
  void awaitCommitted(long total) {
    await(total + " offsets are committed", () -> kafka.committedBy(name) == total);
  }

  /** Fails at once if the connector does. */
  void await(String what, BooleanSupplier condition) {
    rest.await(name, what, condition);
  }

  long workersAtWork() {
    return rest.status(name)
        .path("tasks")
        .valueStream()
        .filter(task -> task.path("state").asText().equals("RUNNING"))
        .map(task -> task.path("worker_id"))
        .distinct()
        .count();
  }

  String awaitFailure() {
    Wait.until(name + " fails", () -> rest.failure(name).isPresent());
    return rest.failure(name).orElseThrow();
  }

  /** Returns once the consumer group is empty too, as it must be for its offsets to be changed. */
  void stop() {
    rest.stop(name);
    Wait.until("the group is empty", () -> kafka.groupOf(name).members().isEmpty());
  }

  List<ConsumerRecord<byte[], byte[]>> deadLetters() {
    List<ConsumerRecord<byte[], byte[]>> letters = new ArrayList<>();
    ExportedRecords.read(name + "-dead", letters::add);
    return letters;
  }

  static List<byte[]> json(String... singleQuoted) {
    return Stream.of(singleQuoted).map(text -> text.replace('\'', '"').getBytes(UTF_8)).toList();
  }

  static byte[] number(long n) {
    return ("{\"n\":" + n + "}").getBytes(UTF_8);
  }

  static List<byte[]> numbers(long from, long to) {
    return LongStream.range(from, to).mapToObj(Deployment::number).toList();
  }

  /** Column {@code n} of table {@code t} holds each number of the range once, and nothing else. */
  static void assertNumbers(SqlFixture store, long from, long to) {
    assertThat(store.query("SELECT count(*), count(DISTINCT n), min(n), max(n) FROM t"))
        .as("rows, distinct values, least and greatest")
        .containsExactly(row(to - from, to - from, from, to - 1));
  }

  @Override
  public void close() {
    if (deployed) {
      rest.delete(name);
      deployed = false;
    }
  }
}
