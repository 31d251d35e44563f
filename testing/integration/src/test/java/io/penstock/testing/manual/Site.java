package io.penstock.testing.manual;

import static org.assertj.core.api.Assertions.assertThat;

import io.penstock.cli.demo.cluster.Checkout;
import io.penstock.cli.demo.cluster.ChildProcess;
import io.penstock.cli.demo.cluster.KafkaJvm;
import io.penstock.cli.demo.cluster.Loopback;
import io.penstock.cli.demo.cluster.TempFolder;
import io.penstock.testing.clickhouse.ClickHouseFixture;
import io.penstock.testing.deploy.Shell;
import io.penstock.testing.fixture.StoreFixture;
import io.penstock.testing.mariadb.MariaDbFixture;
import io.penstock.testing.postgres.PostgresFixture;
import io.penstock.testing.servers.FakeSchemaRegistry;
import io.penstock.testing.servers.KafkaServer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;

/**
 * A reader's machine: a folder to type in, and a store. Examples run there as they are shown, but
 * for their addresses, logins and absolute paths, and the name {@code orders}.
 */
final class Site implements AutoCloseable {
  static final String CONNECT = Loopback.HOST + ":" + Loopback.freePort();
  static final String METRICS = Loopback.HOST + ":" + Loopback.freePort();

  /** One for all stores, as a worker has one. The ClickHouse server's users have it already. */
  private static final String PASSWORD = System.getenv("PENSTOCK_TEST_PASSWORD");

  private static final String ADDRESS =
      "((?:\\w+://|localhost|bootstrap[.-]servers?[ =])[^\\s\"',]*)";

  /** The table, the topic and the user, so that no other test has them. */
  final String orders = "orders" + UUID.randomUUID().toString().substring(0, 8);

  final FakeSchemaRegistry registry = new FakeSchemaRegistry();

  private final TempFolder folder = TempFolder.create("manual");
  private StoreFixture store;

  Site() {
    new Shell(folder.path(), Map.of("FROM", Checkout.resolve("").toString()))
        .run("mkdir opt; ln -s \"$FROM/bin\" \"$FROM/cli\" \"$FROM/connector\" .");
  }

  /** Kafka's jars come from Maven, without its scripts, so this writes one onto the PATH. */
  void installKafkaScript(String name, String mainClass) {
    Path script =
        write(
            "tools/" + name,
            """
            #!/bin/sh
            exec '%s' -Xmx512m -Djava.io.tmpdir="$PWD" -Dorg.slf4j.simpleLogger.defaultLogLevel=warn $KAFKA_OPTS \\
              -cp "$(cat '%s')" %s "$@"
            """
                .formatted(KafkaJvm.java(), Checkout.kafkaClassPathFile(), mainClass));
    assertThat(script.toFile().setExecutable(true)).isTrue();
  }

  /** The store that examples' URLs then lead to. */
  <F extends StoreFixture> F use(F fixture) {
    store = fixture;
    if (fixture instanceof MariaDbFixture mariaDb) {
      mariaDb.execute("GRANT ALL ON * TO %s IDENTIFIED BY '%s'".formatted(orders, PASSWORD));
    } else if (fixture instanceof PostgresFixture postgres) {
      postgres.execute("CREATE ROLE %s SUPERUSER LOGIN PASSWORD '%s'".formatted(orders, PASSWORD));
    }
    return fixture;
  }

  StoreFixture store() {
    return store;
  }

  /** Fails if the result could reach anything but the tests' own servers and this folder. */
  String adapt(String example) {
    String kafka = KafkaServer.shared().bootstrapServers();
    String url = store == null ? "" : store.settings().get("connection.url");
    String user =
        store instanceof ClickHouseFixture ? store.settings().get("connection.user") : orders;
    String adapted =
        example
            .replaceAll("\\borders", orders)
            .replaceAll("(--user |connection\\.user\\W+)\\w+", "$1" + user)
            .replace("PENSTOCK_PASSWORD=secret", "PENSTOCK_PASSWORD=" + PASSWORD)
            .replace("localhost:9092", kafka)
            .replace("localhost:8083", CONNECT)
            .replace("=9404:", "=" + METRICS + ":")
            .replaceAll("https?://(localhost|registry-\\d):8081", registry.url())
            .replaceAll("/opt\\b", path("opt").toString());
    for (String shown : Page.find("\\b((?:jdbc|file|s3|iceberg):[^\\s\"]+)", adapted)) {
      assertThat(url)
          .as("the store of " + shown)
          .startsWith(Page.find("((?:jdbc:)?\\w+:)", shown).get(0));
      adapted = adapted.replace(shown, url);
    }
    String rest = url.isEmpty() ? adapted : adapted.replace(url, "");
    assertThat(Page.find(ADDRESS, rest))
        .allMatch(address -> Stream.of(kafka, CONNECT, registry.url()).anyMatch(address::contains));
    assertThat(Page.find("(?<![\\w./*-])(/\\w\\S*)", rest))
        .allMatch(path -> path.startsWith(folder.path().toString()));
    return adapted;
  }

  Path path(String name) {
    return folder.resolve(name.replace("orders", orders));
  }

  Path write(String name, String text) {
    try {
      Files.createDirectories(path(name).getParent());
      return Files.writeString(path(name), text);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Returns the output, or throws with it if a command fails. */
  String run(String... commands) {
    return shell().run(script(commands));
  }

  ChildProcess start(String... commands) {
    return shell().start(script(commands), path("log"));
  }

  /** Adapts the files of {@code config/} that the commands name, too. */
  private String script(String... commands) {
    String script = String.join("\n", commands);
    Page.find("(config/[\\w./-]+)", script).forEach(file -> write(file, adapt(Page.read(file))));
    return adapt(script);
  }

  private Shell shell() {
    return new Shell(
        folder.path(),
        Map.of(
            "PATH",
            path("bin") + ":" + path("tools") + ":" + System.getenv("PATH"),
            "JDK_JAVA_OPTIONS",
            String.join(" ", KafkaJvm.QUICK_START) + " -Duser.language=en -Duser.country=US"));
  }

  @Override
  public void close() {
    try (folder;
        registry) {
      if (store != null) {
        store.close();
      }
    }
  }
}
