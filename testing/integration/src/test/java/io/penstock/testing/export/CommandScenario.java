package io.penstock.testing.export;

import static org.assertj.core.api.Assertions.assertThat;

import io.penstock.cli.Penstock;
import io.penstock.cli.demo.cluster.Checkout;
import io.penstock.cli.demo.cluster.ChildProcess;
import io.penstock.cli.demo.cluster.Kafka;
import io.penstock.testing.contract.export.ExportedRecords;
import io.penstock.testing.postgres.PostgresFixture;
import io.penstock.testing.servers.KafkaServer;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.common.IsolationLevel;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.io.TempDir;

/** A test of {@code penstock export}, from table {@code t} of a new database to a new topic. */
abstract class CommandScenario {
  static final Kafka KAFKA = KafkaServer.shared();

  /** What a run has printed, on both streams. */
  record Outcome(int status, String output) {
    String succeeded() {
      return endedWith(0);
    }

    String endedWith(int expected) {
      assertThat(status).as(output).isEqualTo(expected);
      assertThat(output).doesNotContain("\tat ");
      return output;
    }
  }

  final PostgresFixture store;
  final String topic;

  /** The options that every run gets. */
  final Map<String, String> options = new HashMap<>();

  String password;

  /** The jars that a started command finds on its class path. */
  String drivers = "";

  @TempDir Path folder;

  CommandScenario() {
    this(new PostgresFixture());
  }

  CommandScenario(PostgresFixture store) {
    this.store = store;
    topic = "export-" + store.database().port() + "-" + store.database().name();
    password = store.database().password();
    options.putAll(
        Map.of(
            "--url", store.database().url(),
            "--user", store.database().user(),
            "--table", "t",
            "--topic", topic,
            "--bootstrap-server", KAFKA.bootstrapServers()));
  }

  @AfterEach
  void closeStore() {
    store.close();
  }

  /** Creates {@code t} with the ids from 1, and text of that length in each row. */
  void fill(int rows, int width) {
    store.execute(
        "CREATE TABLE t (id bigserial, at timestamptz NOT NULL DEFAULT now(), pad text)",
        "INSERT INTO t (pad) SELECT repeat('x', %d) FROM generate_series(1, %d)"
            .formatted(width, rows),
        "ALTER TABLE t ADD PRIMARY KEY (id)",
        "ANALYZE t");
  }

  /** Points the runs at another store, and returns the option that chooses it. */
  String exportFrom(Map<String, String> settings) {
    options.putAll(
        Map.of(
            "--url",
            settings.get("connection.url"),
            "--user",
            settings.getOrDefault("connection.user", "")));
    password = settings.getOrDefault("connection.password", "");
    drivers =
        Stream.of(org.sqlite.JDBC.class, org.h2.Driver.class)
            .map(driver -> driver.getProtectionDomain().getCodeSource().getLocation().getPath())
            .collect(Collectors.joining(":"));
    return "--set=store=" + settings.getOrDefault("store", "auto");
  }

  /** Runs the command inside this JVM, which is quicker. */
  Outcome run(String... more) {
    return execute(arguments(more));
  }

  /** Runs any command inside this JVM, with the store's password. */
  Outcome execute(List<String> command) {
    List<String> arguments = new ArrayList<>(command);
    arguments.add("--set=connection.password=" + password);
    StringWriter output = new StringWriter();
    PrintWriter writer = new PrintWriter(output, true);
    int status =
        Penstock.commandLine()
            .setOut(writer)
            .setErr(writer)
            .execute(arguments.toArray(String[]::new));
    return new Outcome(status, output.toString());
  }

  CompletableFuture<Outcome> runInBackground(String... more) {
    return CompletableFuture.supplyAsync(() -> run(more), work -> new Thread(work).start());
  }

  /** Starts {@code bin/penstock}. Closing it is SIGKILL. */
  ChildProcess start(String jvmFlags, String... more) {
    List<String> command =
        new ArrayList<>(
            List.of(
                "env",
                "PENSTOCK_PASSWORD=" + password,
                "CLASSPATH=" + drivers,
                "JDK_JAVA_OPTIONS=-Duser.language=en -XX:TieredStopAtLevel=1 -Djava.io.tmpdir="
                    + folder
                    + " "
                    + jvmFlags,
                Checkout.resolve("bin/penstock").toString()));
    command.addAll(arguments(more));
    return ChildProcess.start(
        "The export", command, folder.resolve(System.nanoTime() + ".log"), "KILL");
  }

  /** Committed or not, with the markers of transactions. */
  long sent() {
    return ExportedRecords.end(topic, IsolationLevel.READ_UNCOMMITTED);
  }

  long committed() {
    return ExportedRecords.end(topic, IsolationLevel.READ_COMMITTED);
  }

  void assertEachRowOnce() {
    assertThat(ExportedRecords.ids(topic)).isEqualTo(ExportedRecords.ids(store));
  }

  private List<String> arguments(String... more) {
    List<String> arguments = new ArrayList<>(List.of("export"));
    options.forEach((option, value) -> arguments.add(option + "=" + value));
    arguments.addAll(List.of(more));
    return arguments;
  }
}
