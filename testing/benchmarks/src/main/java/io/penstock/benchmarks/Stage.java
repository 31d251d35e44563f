package io.penstock.benchmarks;

import io.penstock.benchmarks.plugin.EventConverter;
import io.penstock.cli.demo.Event;
import io.penstock.cli.demo.cluster.Checkout;
import io.penstock.cli.demo.cluster.ConnectCluster;
import io.penstock.cli.demo.cluster.ConnectWorker;
import io.penstock.cli.demo.cluster.Kafka;
import io.penstock.cli.demo.cluster.KafkaBroker;
import io.penstock.cli.demo.cluster.TempFolder;
import io.penstock.testing.servers.FakeSchemaRegistry;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.LongFunction;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;

/** What every scenario shares: the broker, the topics of events, and how workers are set up. */
public final class Stage {
  public static final int PARTITIONS = 4;
  public static final int TASKS = 2;
  static final String HEAP = "512m";

  private final Options options;
  private final KafkaBroker broker = new KafkaBroker(List.of());
  private final Kafka kafka = new Kafka(broker.bootstrapServers());
  private final FakeSchemaRegistry registry = new FakeSchemaRegistry();
  private final FakeSchemaRegistry.Entry schema = registry.register("events", AvroEvents.SCHEMA);
  private final Set<String> filledTopics = new HashSet<>();

  Stage(Options options) {
    this.options = options;
  }

  public Kafka kafka() {
    return kafka;
  }

  public FakeSchemaRegistry registry() {
    return registry;
  }

  public Duration brokerCpuTime() {
    return broker.cpuTime();
  }

  /**
   * What every sink gets alike: a topic, filled on first use, that holds each event {@code copies}
   * times, the converter, and the consumer's tuning.
   */
  public Map<String, String> commonSettings(Input input, int copies) {
    return commonSettings(input, topic(input, copies));
  }

  /** The same for a topic of changes, whose keys are the ids. */
  public Map<String, String> commonSettings(Input input, ChangeStream changes) {
    if (filledTopics.add("changes")) {
      System.out.printf("  filling topic changes with %,d changes%n", options.rows);
      kafka.createFilledTopic(
          "changes",
          PARTITIONS,
          options.rows,
          i -> ByteBuffer.allocate(Long.BYTES).putLong(changes.idAt(i)).array(),
          i -> changes.deletesAt(i) ? null : schema.frame(AvroEvents.encode(changes.eventAt(i))));
    }
    Map<String, String> settings = commonSettings(input, "changes");
    settings.put("key.converter", EventConverter.class.getName());
    return settings;
  }

  public Map<String, String> commonSettings(Input input, String topic) {
    Map<String, String> settings = new HashMap<>();
    settings.put("topics", topic);
    settings.put("tasks.max", Integer.toString(TASKS));
    if (input == Input.STRUCTS) {
      settings.put("value.converter", EventConverter.class.getName());
    } else {
      settings.put("key.converter", ConnectCluster.BYTES_CONVERTER);
      settings.put("value.converter", ConnectCluster.BYTES_CONVERTER);
    }
    settings.put("consumer.override.isolation.level", "read_committed");
    settings.put("consumer.override.max.poll.records", Integer.toString(options.pollRecords));
    settings.put("consumer.override.max.partition.fetch.bytes", Integer.toString(4 << 20));
    settings.put("consumer.override.receive.buffer.bytes", Integer.toString(1 << 20));
    return settings;
  }

  /** How Penstock is told of the input, with the user's own settings on top. */
  public Map<String, String> penstockSettings(Input input) {
    Map<String, String> settings =
        new HashMap<>(
            switch (input) {
              case AVRO, PROTOBUF, JSON_SCHEMA ->
                  Map.of(
                      "value.format",
                      input.name().toLowerCase(Locale.ROOT),
                      "schema.registry.url",
                      registry.url());
              case JSON -> Map.of("value.format", "json");
              case CSV -> Map.of("value.format", "csv");
              case STRUCTS -> Map.<String, String>of();
            });
    settings.putAll(options.penstockSettings);
    return settings;
  }

  /** A worker of its own for one sink, so that no other sink's code shapes what the JIT makes. */
  public ConnectWorker startWorker(List<Path> pluginFolders) {
    return cluster(pluginFolders).startWorker();
  }

  public ConnectCluster cluster(List<Path> pluginFolders) {
    List<String> flags = new ArrayList<>(List.of("-Xms" + HEAP, "-Duser.timezone=UTC"));
    flags.addAll(options.workerFlags);
    boolean foreign = pluginFolders.stream().anyMatch(folder -> !holdsPenstock(folder));
    return new ConnectCluster(kafka.bootstrapServers(), pluginPath(pluginFolders))
        .heap(HEAP)
        .jvmFlags(flags)
        // The user's plugins may lack service manifests.
        .set("plugin.discovery", foreign ? "hybrid_warn" : "service_load")
        // Connect would write a status for each record of a new topic until it has read one back.
        .set("topic.tracking.enable", "false")
        // Connect's default. Frequent commits would make some sinks flush early.
        .set("offset.flush.interval.ms", "60000");
  }

  public FakeSchemaRegistry.Entry register(String subject, String avroSchema) {
    return registry.register(subject, avroSchema);
  }

  public void fillOnce(String topic, int partitions, long count, LongFunction<byte[]> values) {
    fillOnce(topic, partitions, count, i -> null, values);
  }

  public void fillOnce(
      String topic,
      int partitions,
      long count,
      LongFunction<byte @Nullable []> keys,
      LongFunction<byte @Nullable []> values) {
    if (filledTopics.add(topic)) {
      kafka.createFilledTopic(topic, partitions, count, keys, values);
    }
  }

  public static Path penstockFolder() {
    return Checkout.install(Checkout.archive());
  }

  private static boolean holdsPenstock(Path folder) {
    String name = "penstock-kafka-connect-" + Checkout.version();
    return Files.exists(folder.resolve(name)) || Files.exists(folder.resolve(name + "-full"));
  }

  private String topic(Input input, int copies) {
    String topic =
        (input == Input.STRUCTS ? Input.AVRO : input).name().toLowerCase(Locale.ROOT)
            + "_x"
            + copies;
    Function<Event, byte[]> encode =
        switch (input) {
          case JSON -> Event::json;
          case PROTOBUF -> framed(topic, "PROTOBUF", SchemaEvents.PROTOBUF, SchemaEvents::protobuf);
          case JSON_SCHEMA -> framed(topic, "JSON", SchemaEvents.JSON_SCHEMA, Event::json);
          default -> event -> schema.frame(AvroEvents.encode(event));
        };
    long rows = options.rows;
    fillOnce(topic, PARTITIONS, rows * copies, i -> encode.apply(Event.withId(i % rows)));
    return topic;
  }

  private Function<Event, byte[]> framed(
      String topic, String type, String text, Function<Event, byte[]> body) {
    return body.andThen(registry.registerTyped(topic + "-value", type, text)::frame);
  }

  /** The given plugins, and one more that holds the converter and the discarding sink. */
  private static Path pluginPath(List<Path> pluginFolders) {
    Path root = TempFolder.create("bench").path();
    try {
      for (int i = 0; i < pluginFolders.size(); i++) {
        Files.createSymbolicLink(root.resolve("plugin" + i), pluginFolders.get(i).toRealPath());
      }
      Path own = Files.createDirectory(root.resolve("bench"));
      Files.copy(
          Checkout.resolve(
              "testing/benchmarks/target/penstock-benchmarks-" + Checkout.version() + ".jar"),
          own.resolve("bench.jar"));
      String avroJar = Schema.class.getProtectionDomain().getCodeSource().getLocation().toString();
      Files.copy(Path.of(URI.create(avroJar)), own.resolve("avro.jar"));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return root;
  }
}
