package io.penstock.cli.demo;

import static io.penstock.cli.StoreOptions.PASSWORD_VARIABLE;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.penstock.cli.Penstock;
import io.penstock.cli.demo.cluster.Checkout;
import io.penstock.cli.demo.cluster.ConnectCluster;
import io.penstock.cli.demo.cluster.ConnectWorker;
import io.penstock.cli.demo.cluster.Kafka;
import io.penstock.cli.demo.cluster.KafkaBroker;
import io.penstock.cli.demo.cluster.KafkaJvm;
import io.penstock.cli.demo.cluster.StackException;
import io.penstock.cli.demo.cluster.Wait;
import io.penstock.exporter.ExportJob;
import io.penstock.exporter.ExportSettings;
import io.penstock.loader.kafka.KafkaClients;
import io.penstock.operations.export.JobOptions;
import io.penstock.operations.export.JobRun;
import io.penstock.spi.config.Settings;
import java.io.PrintWriter;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Help.Ansi;

/** A broker, a worker and the sink, from start to checked result. All end with the JVM. */
final class Demo {
  private static final String CONNECTOR = "penstock-demo";
  private static final String TOPIC = "events";
  private static final String EXPORT_TOPIC = "events-exported";
  private static final int PARTITIONS = 4;

  private final DemoTable table;
  private final PrintWriter out;
  private final Kafka kafka;
  private final ConnectWorker worker;

  Demo(DemoTable table, PrintWriter out) {
    this.table = table;
    this.out = out;
    out.println("Starting a Kafka broker");
    kafka = new Kafka(new KafkaBroker(KafkaJvm.QUICK_START).bootstrapServers());
    out.println("Starting a Connect worker with " + Checkout.fullArchive().getFileName());
    worker =
        new ConnectCluster(kafka.bootstrapServers(), Checkout.install(Checkout.fullArchive()))
            .jvmFlags(List.of())
            .set("config.providers", "env")
            .set(
                "config.providers.env.class",
                "org.apache.kafka.common.config.provider.EnvVarConfigProvider")
            .set("config.providers.env.param.allowlist.pattern", PASSWORD_VARIABLE)
            .startWorker();
  }

  void load(int rows) throws SQLException {
    out.printf("Writing %,d JSON events to topic %s%n", rows, TOPIC);
    kafka.createFilledTopic(TOPIC, PARTITIONS, rows, id -> Event.withId(id).json());

    out.println("Deploying the sink at " + worker.rest().url());
    worker.rest().deploy(CONNECTOR, sinkSettings());
    Instant start = Instant.now();
    for (long loaded = 0; loaded < rows; ) {
      loaded = awaitMoreThan(loaded, Instant.now().plus(Wait.PATIENCE));
      out.printf("  %3d%%  %,d rows%n", loaded * 100 / rows, loaded);
    }
    double seconds = Duration.between(start, Instant.now()).toMillis() / 1000.0;

    // DuckDB lets us open its file only once the sink has closed it.
    worker.rest().stop(CONNECTOR);
    EventTally tally = new EventTally("The table", rows);
    table.readInto(tally);
    tally.requireAll();
    out.printf("Checked every value: %,d rows, none missing, none repeated%n", rows);
    out.printf(
        "Loaded in %.1f s, the sink's start-up included: %,.0f rows/s%n", seconds, rows / seconds);
  }

  /** Runs the commands with which an operator would look at the sink. */
  void inspect() {
    for (String command : List.of("status", "verify")) {
      String[] arguments = {
        command,
        "--connector",
        worker.rest().url() + "/connectors/" + CONNECTOR,
        "--bootstrap-server",
        kafka.bootstrapServers()
      };
      out.printf("%n$ penstock %s%n", String.join(" ", arguments));
      if (Penstock.commandLine().setOut(out).execute(arguments) != 0) {
        throw new StackException("penstock " + command + " has found a fault.");
      }
    }
    out.println();
  }

  /** Does what {@code penstock export} does, and checks the topic. */
  void export(int rows) throws InterruptedException {
    out.printf("Exporting the table to topic %s%n", EXPORT_TOPIC);
    Map<String, String> settings = table.exportSettings();
    settings.put(ExportSettings.TOPIC, EXPORT_TOPIC);
    settings.put(ExportSettings.VALUE_FORMAT, "json");
    settings.put(ExportSettings.RETRIES, "3");
    new JobRun(
            new ExportJob(new Settings(ExportSettings.definition(), settings)),
            new KafkaClients(Map.of("bootstrap.servers", kafka.bootstrapServers())),
            JobOptions.snapshot(CONNECTOR, PARTITIONS),
            out,
            Ansi.AUTO.enabled())
        .run();
    EventTally.checkTopic(kafka.bootstrapServers(), EXPORT_TOPIC, rows);
    out.printf("Checked the topic: %,d records, each the same as its row%n", rows);
  }

  /** Reports the records that the user sends, on top of those already loaded. */
  void serveUntilInterrupted(int rows) {
    worker.rest().resume(CONNECTOR);
    out.printf("%nThe stack stays up until you press Ctrl-C. Send it a record:%n%n");
    out.printf(
        "  echo %s | %s -cp \"$(cat %s)\" org.apache.kafka.tools.ConsoleProducer"
            + " --bootstrap-server %s --topic %s%n%n",
        quoted(new String(Event.withId(rows).json(), UTF_8)),
        quoted(KafkaJvm.java()),
        quoted(Checkout.kafkaClassPathFile()),
        kafka.bootstrapServers(),
        TOPIC);
    out.printf("Look at the sink:%n%n");
    out.printf("  curl %s/connectors/%s/status%n", worker.rest().url(), CONNECTOR);
    out.printf("  tail -f %s%n%n", quoted(worker.logFile()));
    for (long loaded = rows; ; ) {
      loaded = awaitMoreThan(loaded, Instant.MAX);
      out.printf("%,d rows loaded%n", loaded);
    }
  }

  private Map<String, String> sinkSettings() {
    Map<String, String> settings = table.sinkSettings();
    settings.put("connector.class", "io.penstock.connector.PenstockSinkConnector");
    settings.put("topics", TOPIC);
    settings.put("tasks.max", "2");
    settings.put("value.converter", ConnectCluster.BYTES_CONVERTER);
    settings.put("value.format", "json");
    settings.put("consumer.override.isolation.level", "read_committed");
    settings.put("consumer.override.max.poll.records", "10000");
    return settings;
  }

  /** The group's offsets follow the store's commits, and can be read while DuckDB is locked. */
  private long awaitMoreThan(long loaded, Instant deadline) {
    while (Instant.now().isBefore(deadline)) {
      Wait.sleep(Duration.ofMillis(200));
      worker.checkAlive();
      worker.rest().checkNotFailed(CONNECTOR);
      long committed = kafka.committedBy(CONNECTOR);
      if (committed > loaded) {
        return committed;
      }
    }
    throw new StackException("The load has stalled. The worker's log:\n" + worker.log());
  }

  private static String quoted(Object shellWord) {
    return "'" + shellWord.toString().replace("'", "'\\''") + "'";
  }
}
