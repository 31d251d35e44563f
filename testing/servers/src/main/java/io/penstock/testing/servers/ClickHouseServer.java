package io.penstock.testing.servers;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.penstock.cli.demo.cluster.AtExit;
import io.penstock.cli.demo.cluster.Checkout;
import io.penstock.cli.demo.cluster.ChildProcess;
import io.penstock.cli.demo.cluster.Loopback;
import io.penstock.cli.demo.cluster.TempFolder;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;
import org.testcontainers.containers.GenericContainer;
import org.testcontainers.images.builder.Transferable;

/**
 * A real ClickHouse server that is removed when the JVM exits: a container where a Docker engine
 * answers, else the engine that {@code bin/lib/clickhouse-server} installs.
 */
public final class ClickHouseServer {
  private static final int HTTP_PORT = 8123;
  private static final String ADMIN = "admin";

  /** That of every user. The build sets it, for the workers to find in their environment too. */
  private static final String PASSWORD =
      Objects.requireNonNullElseGet(
          System.getenv("PENSTOCK_TEST_PASSWORD"), () -> UUID.randomUUID().toString());

  /** The image has such a cluster of its own. No test connects to it. */
  private static final String CLUSTER =
      "<remote_servers><default><shard><replica><host>127.0.0.1</host><port>9000</port></replica></shard></default></remote_servers>";

  /** The server's own stand-in for Keeper, with which replicated tables can be created. */
  private static final String KEEPER =
      "<zookeeper><implementation>testkeeper</implementation></zookeeper><macros><shard>1</shard><replica>a</replica></macros>"
          + "<default_replica_path>/tests/{database}/{table}</default_replica_path>";

  private static @Nullable ClickHouseServer shared;

  private final ClickHouseDatabase system;
  private final AtomicInteger databases = new AtomicInteger();

  private final ServerInstance instance;

  private ClickHouseServer(String host, int port, ServerInstance instance) {
    system = new ClickHouseDatabase(host, port, "system", ADMIN, PASSWORD);
    this.instance = instance;
    instance.awaitReady(this::answers);
  }

  public static synchronized ClickHouseServer shared() {
    if (shared == null) {
      shared = start();
    }
    return shared;
  }

  /** A server of its own. */
  public static ClickHouseServer start() {
    return Docker.answers() ? inContainer() : fromEngine();
  }

  public static boolean isEmulated() {
    return !Docker.answers() && !System.getProperty("os.arch").equals("amd64");
  }

  /** An empty database, reached as the administrator. */
  public ClickHouseDatabase newDatabase() {
    return newDatabase("test_" + databases.incrementAndGet());
  }

  public ClickHouseDatabase newDatabase(String name) {
    system.execute("CREATE DATABASE " + name);
    return new ClickHouseDatabase(system.host(), system.port(), name, ADMIN, PASSWORD);
  }

  /** Crashes the server, and returns once it has recovered. */
  public void restart() {
    instance.restart(this::answers);
  }

  /** Ends a server of one's own before the JVM does. */
  public void stop() {
    instance.crash();
  }

  private static ClickHouseServer inContainer() {
    GenericContainer<?> container =
        AtExit.close(new GenericContainer<>("clickhouse/clickhouse-server:26.7"));
    container
        .withExposedPorts(HTTP_PORT)
        .withEnv("CLICKHOUSE_SKIP_USER_SETUP", "1")
        .withCopyToContainer(Transferable.of(users()), "/etc/clickhouse-server/users.d/tests.xml")
        .withCopyToContainer(
            Transferable.of("<clickhouse>" + KEEPER + "</clickhouse>"),
            "/etc/clickhouse-server/config.d/tests.xml");
    ServerInstance instance = ServerInstance.start(container, HTTP_PORT);
    return new ClickHouseServer(container.getHost(), container.getMappedPort(HTTP_PORT), instance);
  }

  private static ClickHouseServer fromEngine() {
    TempFolder folder = TempFolder.create("clickhouse");
    Path log = folder.resolve("clickhouse.log");
    String script = Checkout.resolve("bin/lib/clickhouse-server").toString();
    ChildProcess.start("Installing ClickHouse", List.of(script, "install"), log, "TERM")
        .awaitSuccess();
    Path config =
        folder.write(
            "config.xml",
            "<clickhouse><users_config>"
                + folder.write("users.xml", users())
                + "</users_config>"
                + CLUSTER
                + KEEPER
                + "</clickhouse>");
    int port = Loopback.freePort();

    List<String> run =
        List.of(
            script,
            "run",
            Integer.toString(port),
            folder.resolve("data").toString(),
            config.toString());
    return new ClickHouseServer(
        Loopback.HOST, port, ServerInstance.of(ChildProcess.start("ClickHouse", run, log, "KILL")));
  }

  private static String users() {
    try (InputStream template =
        ClickHouseServer.class.getResourceAsStream("clickhouse-users.xml")) {
      return new String(Objects.requireNonNull(template).readAllBytes(), UTF_8)
          .replace("${password}", PASSWORD);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private boolean answers() {
    try {
      return system.execute("SELECT 1").equals("1");
    } catch (UncheckedIOException stillStarting) {
      return false;
    }
  }
}
