package io.penstock.benchmarks.export;

import io.penstock.benchmarks.Options;
import io.penstock.benchmarks.Stage;
import io.penstock.benchmarks.store.MariaDbInsert;
import io.penstock.cli.demo.cluster.Checkout;
import io.penstock.cli.demo.cluster.ConnectWorker;
import io.penstock.cli.demo.cluster.StackException;
import io.penstock.testing.servers.PostgresDatabase;
import java.io.IOException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;
import java.util.zip.ZipFile;

/**
 * A source connector that is measured, and how it is tuned.
 *
 * @param name what a peer's cases begin with
 * @param tuning the settings that it always gets
 */
public record SourceContender(String name, Supplier<Path> plugin, Map<String, String> tuning) {
  public static final String CONFLUENT = "io.confluent.connect.jdbc.JdbcSourceConnector";

  static final String DEBEZIUM = "io.debezium.connector.postgresql.PostgresConnector";

  private static final String JSON_CONVERTER = "org.apache.kafka.connect.json.JsonConverter";

  public static final Map<String, String> CONVERTING_TO_JSON =
      Map.of(
          "key.converter", JSON_CONVERTER,
          "key.converter.schemas.enable", "false",
          "value.converter", JSON_CONVERTER,
          "value.converter.schemas.enable", "false",
          "value.converter.decimal.format", "NUMERIC");

  private static final String PENSTOCK = "source";

  /** With the example's settings: exactly once, and with keys, neither of which the peer offers. */
  public static SourceContender penstock(Options options) {
    Map<String, String> tuning = common("io.penstock.connector.PenstockSourceConnector");

    tuning.putAll(forKeys(Stage.PARTITIONS));
    tuning.put("transaction.boundary", "interval");
    tuning.put("transaction.boundary.interval.ms", "500");
    tuning.putAll(options.penstockSettings);
    return new SourceContender(PENSTOCK, () -> Checkout.install(Checkout.fullArchive()), tuning);
  }

  /** Each makes one pass with no ORDER BY, which is its fastest way. */
  public static List<SourceContender> peers(Options options) {
    List<SourceContender> peers = new ArrayList<>();
    options.peers.forEach(
        (name, folder) -> {
          if (holdsConfluentsSource(folder)) {
            Map<String, String> tuning = common(CONFLUENT);
            tuning.putAll(CONVERTING_TO_JSON);
            tuning.putAll(
                Map.of(
                    "mode",
                    "bulk",
                    "poll.interval.ms",
                    "3600000",
                    "batch.max.rows",
                    "10000",
                    "poll.linger.ms",
                    "100"));
            tuning.putAll(options.settingsOfPeer(name + "-source"));
            peers.add(
                new SourceContender(
                    name + "-source", () -> MariaDbInsert.withDriver(folder), tuning));
          }
        });
    return peers;
  }

  /**
   * Debezium's PostgreSQL source. It gets large batches, a parallel snapshot and no optional
   * headers or statistics, and is spared the cost of delivering exactly once.
   */
  static SourceContender debezium(Options options, PostgresDatabase database) {
    Map<String, String> tuning = common(DEBEZIUM);
    tuning.putAll(CONVERTING_TO_JSON);
    tuning.put("database.hostname", database.host());
    tuning.put("database.port", Integer.toString(database.port()));
    tuning.put("database.dbname", database.name());
    tuning.put("database.user", database.user());
    tuning.put("database.password", database.password());
    tuning.put("plugin.name", "pgoutput");
    tuning.put("topic.prefix", ExportInput.TOPIC_PREFIX.replace(".", ""));
    tuning.put("extended.headers.enabled", "false");
    tuning.put("statistics.metrics.enabled", "false");
    tuning.put("max.batch.size", "8192");
    tuning.put("max.queue.size", "32768");
    tuning.put("poll.interval.ms", "10");
    tuning.put("snapshot.max.threads", Integer.toString(Stage.TASKS));
    tuning.putAll(options.settingsOfPeer("debezium-log"));
    return new SourceContender(
        "debezium", () -> Checkout.resolve("testing/debezium-source/target/plugin"), tuning);
  }

  /** Keyed records fill a batch for every partition at once, so the manual asks for these. */
  public static Map<String, String> forKeys(int partitions) {
    return Map.of(
        "producer.override.batch.size",
        Integer.toString(Math.min(1 << 18, (16 << 20) / partitions)),
        "producer.override.linger.ms",
        "500");
  }

  public boolean isPenstock() {
    return name.equals(PENSTOCK);
  }

  public ConnectWorker startWorker(Stage stage) {
    return stage
        .cluster(List.of(plugin.get()))
        .set("exactly.once.source.support", isPenstock() ? "enabled" : "disabled")
        .startWorker();
  }

  public Map<String, String> settings(Map<String, String> job) {
    Map<String, String> settings = new HashMap<>(tuning);
    settings.putAll(job);
    return settings;
  }

  private static Map<String, String> common(String connectorClass) {
    Map<String, String> settings = new HashMap<>();
    settings.put("connector.class", connectorClass);
    settings.put("tasks.max", Integer.toString(Stage.TASKS));
    settings.put("producer.override.compression.type", "lz4");
    settings.put("producer.override.batch.size", "262144");
    settings.put("producer.override.linger.ms", "100");
    settings.put("producer.override.send.buffer.bytes", "-1");
    settings.put("producer.override.max.in.flight.requests.per.connection", "5");
    return settings;
  }

  private static boolean holdsConfluentsSource(Path folder) {
    try (Stream<Path> files = Files.walk(folder, FileVisitOption.FOLLOW_LINKS)) {
      for (Path file : files.filter(f -> f.toString().endsWith(".jar")).toList()) {
        try (ZipFile jar = new ZipFile(file.toFile())) {
          if (jar.getEntry(CONFLUENT.replace('.', '/') + ".class") != null) {
            return true;
          }
        }
      }
      return false;
    } catch (IOException e) {
      throw new StackException("--peer: cannot read folder " + folder, e);
    }
  }
}
