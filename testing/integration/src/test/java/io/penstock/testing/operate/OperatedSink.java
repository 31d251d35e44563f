package io.penstock.testing.operate;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.penstock.cli.demo.cluster.Checkout;
import io.penstock.cli.demo.cluster.ChildProcess;
import io.penstock.cli.demo.cluster.Kafka;
import io.penstock.cli.demo.cluster.TempFolder;
import io.penstock.cli.demo.cluster.Wait;
import io.penstock.operations.sink.Connector;
import io.penstock.operations.sink.Offsets;
import io.penstock.operations.sink.Sink;
import io.penstock.testing.driver.DeadLetters;
import io.penstock.testing.driver.DrivenSink;
import io.penstock.testing.driver.MemoryLog;
import io.penstock.testing.fixture.StoreFixture;
import io.penstock.testing.servers.KafkaServer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.clients.admin.Config;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaAndValue;
import org.apache.kafka.connect.sink.SinkRecord;

/**
 * A sink of JSON into table {@code t}, with real topics and no worker. A driven task loads a copy
 * of the records, and its dead letters are written as Connect would.
 */
final class OperatedSink implements AutoCloseable {
  static final int PARTITIONS = 2;
  static final Kafka KAFKA = KafkaServer.shared();

  final String name = "operated" + UUID.randomUUID().toString().substring(0, 8);
  final String deadLetterTopic = name + "-dead";
  final StoreFixture store;
  final Kafka kafka;
  final Map<String, String> settings = new HashMap<>();

  private final TempFolder folder = TempFolder.create("operated");
  private final MemoryLog log = new MemoryLog();
  private final DrivenSink sink = new DrivenSink(name, log, Map.of());
  private final Producer<byte[], byte[]> producer;
  private int lettersWritten;

  OperatedSink(StoreFixture store) {
    this(store, KAFKA);
  }

  OperatedSink(StoreFixture store, Kafka kafka) {
    this.kafka = kafka;
    producer = kafka.producer(Map.of());
    this.store = store;
    log.hideTopicIds();
    kafka.createTopic(name, PARTITIONS);
    settings.putAll(store.settings());
    set("name", name, "connector.class", "io.penstock.connector.PenstockSinkConnector");
    set("topics", name, "table.name.format", "t", "value.format", "json", "key.format", "json");
  }

  OperatedSink set(String... keysAndValues) {
    for (int i = 0; i < keysAndValues.length; i += 2) {
      settings.put(keysAndValues[i], keysAndValues[i + 1]);
    }
    return this;
  }

  OperatedSink upserting() {
    return set(
        "insert.mode",
        "upsert",
        "pk.mode",
        "record_key",
        "pk.fields",
        "id",
        "delete.enabled",
        "true");
  }

  OperatedSink keepingDeadLetters() {
    kafka.createTopic(deadLetterTopic, 1);
    return set("errors.tolerance", "all", "errors.deadletterqueue.topic.name", deadLetterTopic);
  }

  void send(String... values) {
    Stream.of(values).forEach(value -> send(0, null, value));
  }

  /** Sends a record, or with null a tombstone, to its key's partition. */
  void change(long id, String value) {
    send((int) (id % PARTITIONS), Long.toString(id), value);
  }

  /** Single quotes stand for double ones. */
  void send(int partition, String key, String value) {
    sendAt(null, partition, key, value);
  }

  /** The same with this timestamp, or else the present time. */
  void sendAt(Long timestamp, int partition, String key, String value) {
    var unused =
        producer.send(new ProducerRecord<>(name, partition, timestamp, bytes(key), bytes(value)));
    log.append(
        new TopicPartition(name, partition),
        new SchemaAndValue(Schema.OPTIONAL_BYTES_SCHEMA, bytes(key)),
        new SchemaAndValue(Schema.OPTIONAL_BYTES_SCHEMA, bytes(value)),
        null);
  }

  /** Has the sink catch up, and then stops it. */
  void load() {
    loadWithoutLetters();
    List<DeadLetters.Letter> letters = letters();
    letters.subList(lettersWritten, letters.size()).forEach(this::write);
    lettersWritten = letters.size();
    producer.flush();
  }

  /** Has {@code penstock load} do the sink's work, which is quicker for a large topic. */
  void load(String topic) {
    List<String> line =
        new ArrayList<>(
            List.of(
                Checkout.resolve("bin/penstock").toString(), "load", "--table=t", "--format=json"));
    store.settings().forEach((key, value) -> line.add("--set=" + key + "=" + value));
    line.addAll(
        List.of("--set=offsets.name=" + name, "kafka://" + kafka.bootstrapServers() + "/" + topic));
    try (ChildProcess load = ChildProcess.start("load", line, folder.resolve("load.log"), "KILL")) {
      awaitExit(load);
      load.awaitSuccess();
    }
  }

  /** Waits for as long as it takes. */
  static void awaitExit(ChildProcess process) {
    ProcessHandle.of(process.pid()).ifPresent(handle -> handle.onExit().join());
  }

  void loadWithoutLetters() {
    sink.set(settings).load();
  }

  List<DeadLetters.Letter> letters() {
    return sink.deadLetters().all();
  }

  void write(DeadLetters.Letter letter) {
    SinkRecord rejected = letter.record();
    ProducerRecord<byte[], byte[]> record =
        new ProducerRecord<>(deadLetterTopic, (byte[]) rejected.key(), (byte[]) rejected.value());
    Map.of(
            "topic", name,
            "partition", rejected.kafkaPartition(),
            "offset", letter.offset(),
            "connector.name", name,
            "exception.message", letter.reason())
        .forEach(
            (key, value) ->
                record.headers().add("__connect.errors." + key, value.toString().getBytes(UTF_8)));
    var unused = producer.send(record);
  }

  void expireBefore(int partition, long offset) {
    producer.flush();
    Kafka.await(
        kafka
            .admin()
            .deleteRecords(
                Map.of(new TopicPartition(name, partition), RecordsToDelete.beforeOffset(offset)))
            .all());
  }

  void configure(String topic, String... settings) {
    configure(new ConfigResource(ConfigResource.Type.TOPIC, topic), settings);
  }

  /** Has the broker compact a record away. Changes of row 1001 are sent to close the segments. */
  void compactAway(int partition, long offset) {
    configure(new ConfigResource(ConfigResource.Type.BROKER, ""), "log.cleaner.backoff.ms=200");
    configure(
        name,
        "cleanup.policy=compact",
        "segment.ms=1",
        "min.cleanable.dirty.ratio=0.0",
        "delete.retention.ms=0");
    TopicPartition compacted = new TopicPartition(name, partition);
    try (Sink opened = open()) {
      Wait.until(
          "the record is compacted away",
          () -> {
            send(partition, "1001", "{'box':null}");
            producer.flush();
            return opened
                .brokers()
                .firstRecords(Map.of(compacted, new Offsets(offset, offset + 1)))
                .isEmpty();
          });
    }
  }

  private void configure(ConfigResource resource, String... settings) {
    List<AlterConfigOp> changes =
        Stream.of(settings)
            .map(setting -> setting.split("=", 2))
            .map(
                pair ->
                    new AlterConfigOp(new ConfigEntry(pair[0], pair[1]), AlterConfigOp.OpType.SET))
            .toList();
    Kafka.await(kafka.admin().incrementalAlterConfigs(Map.of(resource, changes)).all());
    Wait.until(
        "the broker has the new settings",
        () -> {
          Config now =
              Kafka.await(kafka.admin().describeConfigs(List.of(resource)).all()).get(resource);
          return changes.stream()
              .map(AlterConfigOp::configEntry)
              .allMatch(
                  entry ->
                      now.get(entry.name()) != null
                          && Objects.equals(now.get(entry.name()).value(), entry.value()));
        });
  }

  /** Changes the table behind the sink's back, by a load with these options. */
  void tamper(String line, String... options) {
    List<String> arguments =
        new ArrayList<>(
            List.of("load", "--set=table.name.format=t", "--set=delivery.guarantee=at_least_once"));
    store.settings().forEach((key, value) -> arguments.add("--set=" + key + "=" + value));
    arguments.addAll(List.of(options));
    arguments.add(write("tamper.ndjson", bytes(line + "\n")).toString());
    Run.of(arguments).endedWith(0);
  }

  /** Runs a command line, whose words are separated by spaces. */
  Run run(String command) {
    return Run.of(arguments(command));
  }

  /** The same in a process of its own. Closing it is SIGKILL. */
  ChildProcess start(String jvmFlags, String command) {
    List<String> line =
        new ArrayList<>(
            List.of(
                "env",
                "JDK_JAVA_OPTIONS=" + jvmFlags,
                Checkout.resolve("bin/penstock").toString()));
    line.addAll(arguments(command));
    return ChildProcess.start(command, line, folder.resolve(System.nanoTime() + ".log"), "KILL");
  }

  Sink open() {
    return new Sink(
        new Connector(connectorFile().toString()),
        Map.of(),
        Map.of("bootstrap.servers", kafka.bootstrapServers()),
        List.of());
  }

  @Override
  public void close() {
    try (store;
        folder;
        producer) {
      sink.close();
    }
  }

  private List<String> arguments(String command) {
    producer.flush();
    List<String> arguments = new ArrayList<>(List.of(command.split(" ")));
    arguments.addAll(
        List.of(
            "--connector=" + connectorFile(), "--bootstrap-server=" + kafka.bootstrapServers()));
    return arguments;
  }

  private Path connectorFile() {
    return write(
        "connector.json",
        new ObjectMapper().valueToTree(Map.of("config", settings)).toString().getBytes(UTF_8));
  }

  private Path write(String file, byte[] content) {
    try {
      return Files.write(folder.resolve(file), content);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static byte[] bytes(String json) {
    return json == null ? null : json.replace('\'', '"').getBytes(UTF_8);
  }
}
