package io.penstock.testing.servers;

import io.penstock.cli.demo.cluster.AtExit;
import io.penstock.cli.demo.cluster.ChildProcess;
import io.penstock.cli.demo.cluster.Loopback;
import io.penstock.cli.demo.cluster.TempFolder;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;
import org.testcontainers.containers.wait.strategy.Wait;
import org.testcontainers.images.builder.Transferable;
import org.testcontainers.postgresql.PostgreSQLContainer;

/**
 * A real PostgreSQL server that is removed when the JVM exits: a container where a Docker engine
 * answers, else local binaries in a temporary folder.
 */
public final class PostgresServer {
  private static final String SUPERUSER = "postgres";
  private static final String NEWEST = System.getProperty("postgres.version", "18");
  private static final List<String> TEST_SETTINGS =
      List.of(
          // It would visit each of hundreds of databases once a minute.
          "autovacuum=off",
          "fsync=off",
          "full_page_writes=off",
          "max_connections=300",
          "max_prepared_transactions=10");

  private static final String EMPTY_DATABASE =
      """
      DO $$ DECLARE own name; BEGIN
        PERFORM pg_terminate_backend(pid) FROM pg_stat_activity
          WHERE datname = current_database() AND pid <> pg_backend_pid();
        FOR own IN SELECT nspname FROM pg_namespace WHERE nspname !~ '^(pg_|information_schema$)' LOOP
          EXECUTE format('DROP SCHEMA %I CASCADE', own);
        END LOOP;
        CREATE SCHEMA public;
      END $$""";

  private static @Nullable PostgresServer shared;
  private static @Nullable PostgresServer newest;
  private static @Nullable PostgresServer withLog;

  private final PostgresDatabase maintenance;
  private final ServerInstance instance;
  private final List<String> pgbench;
  private final AtomicInteger databases = new AtomicInteger();
  private @Nullable PostgresDatabase reused;

  private PostgresServer(
      PostgresDatabase maintenance, ServerInstance instance, List<String> pgbench) {
    this.pgbench = pgbench;
    this.maintenance = maintenance;
    this.instance = instance;
  }

  /** The server that all tests of this JVM share. It would not survive a power cut. */
  public static synchronized PostgresServer shared() {
    if (shared == null) {
      shared = start(TEST_SETTINGS);
    }
    return shared;
  }

  /** A shared server of the newest release, or of the one that {@code -Dpostgres.version} names. */
  public static synchronized PostgresServer newest() {
    if (newest == null) {
      newest = start(NEWEST, TEST_SETTINGS, List.of());
    }
    return newest;
  }

  /** A server of its own, with PostgreSQL's durable defaults but for these {@code name=value}s. */
  public static PostgresServer start(List<String> settings) {
    return start(null, settings, List.of());
  }

  /** A shared server whose log can be read. With {@code -Dpostgres.version} it is that release. */
  public static synchronized PostgresServer withLog() {
    if (withLog == null) {
      withLog = startWithLog(System.getProperty("postgres.version") != null);
    }
    return withLog;
  }

  /** A server of its own whose log can be read: the usual release, or else the newest. */
  public static PostgresServer startWithLog(boolean newest) {
    List<String> settings = new ArrayList<>(TEST_SETTINGS);
    settings.addAll(
        List.of(
            "wal_level=logical",
            "max_replication_slots=100",
            "max_wal_senders=30",
            "wal_writer_delay=10ms"));
    return start(newest ? NEWEST : null, settings, List.of());
  }

  /** The same with PostgreSQL's durable defaults. */
  public static PostgresServer startDurableWithLog(boolean newest) {
    return start(newest ? NEWEST : null, List.of("wal_level=logical"), List.of());
  }

  /** The only database of a new hot standby, which waits for a primary for ever. */
  public static PostgresDatabase startStandby() {
    return start(null, TEST_SETTINGS, List.of("standby.signal")).maintenance;
  }

  /**
   * With no version it is the usual server. The signal files are put, empty, into the new data
   * folder.
   */
  private static PostgresServer start(
      @Nullable String version, List<String> settings, List<String> signalFiles) {
    List<String> options = new ArrayList<>();
    settings.forEach(setting -> options.addAll(List.of("-c", setting)));
    String password = UUID.randomUUID().toString();
    if (Docker.answers()) {
      return inContainer(version == null ? "15" : version, options, signalFiles, password);
    }
    PostgresBinaries binaries =
        version == null ? PostgresBinaries.find() : PostgresBinaries.fromCondaForge(version);
    return fromBinaries(binaries, options, signalFiles, password);
  }

  /** The client of the local binaries, or else the one on the path. */
  public static String psql() {
    return Docker.answers() ? "psql" : PostgresBinaries.find().psql();
  }

  /** An empty database, reached as the superuser. */
  public PostgresDatabase newDatabase() {
    String name = "test_" + databases.incrementAndGet();
    maintenance.execute("CREATE DATABASE " + name);
    return new PostgresDatabase(
        maintenance.host(), maintenance.port(), name, SUPERUSER, maintenance.password());
  }

  /**
   * The same database each time, with its sessions ended and its schemas dropped. That takes a
   * fraction of the time of a new one, and suits tests that change nothing else.
   */
  public synchronized PostgresDatabase emptiedDatabase() {
    if (reused == null) {
      reused = newDatabase();
    }
    reused.execute(EMPTY_DATABASE);
    return reused;
  }

  public ChildProcess startPgbench(PostgresDatabase database, String... options) {
    List<String> command = new ArrayList<>(pgbench);
    command.addAll(List.of(options));
    command.addAll(List.of("-U", SUPERUSER, database.name()));
    return ChildProcess.start(
        "pgbench", command, TempFolder.create("pgbench").resolve("log"), "KILL");
  }

  /**
   * Turns TLS on, with a certificate and its key in PEM. The server writes the files itself, so it
   * owns them.
   */
  public void offerTls(String certificate, String key) {
    String write =
        "COPY (SELECT regexp_split_to_table($$%s$$, E'\\n')) TO PROGRAM 'umask 077; cat >%s'";
    maintenance.execute(
        write.formatted(certificate, "server.crt"),
        write.formatted(key, "server.key"),
        "ALTER SYSTEM SET ssl = on");
    restart();
  }

  /** Crashes the server, and returns once it has recovered. */
  public void restart() {
    instance.restart(() -> accepts(maintenance));
  }

  /** Ends a server of one's own before the JVM does. */
  public void stop() {
    instance.crash();
  }

  /** The CPU time of the server's running processes; unknown in a container. */
  public Optional<Duration> cpuTime() {
    return instance.cpuTime();
  }

  private static PostgresServer inContainer(
      String version, List<String> options, List<String> signalFiles, String password) {
    PostgreSQLContainer container = AtExit.close(new PostgreSQLContainer("postgres:" + version));
    container.withUsername(SUPERUSER).withPassword(password).withDatabaseName("postgres");
    // The image hands arguments that begin with a dash to the server.
    container.setCommand(options.toArray(String[]::new));
    for (String file : signalFiles) {
      container.withCopyToContainer(
          Transferable.of("touch \"$PGDATA/" + file + '"'),
          "/docker-entrypoint-initdb.d/" + file + ".sh");
    }
    // The image starts a server twice, and a standby accepts "read-only connections".
    container.waitingFor(Wait.forLogMessage(".*is ready to accept .*connections.*\\s", 2));
    ServerInstance instance = ServerInstance.start(container, PostgreSQLContainer.POSTGRESQL_PORT);
    int port = container.getMappedPort(PostgreSQLContainer.POSTGRESQL_PORT);
    return new PostgresServer(
        new PostgresDatabase(container.getHost(), port, "postgres", SUPERUSER, password),
        instance,
        List.of("docker", "exec", container.getContainerId(), "pgbench"));
  }

  private static PostgresServer fromBinaries(
      PostgresBinaries binaries, List<String> options, List<String> signalFiles, String password) {
    PostgresDatabase maintenance =
        new PostgresDatabase(Loopback.HOST, Loopback.freePort(), "postgres", SUPERUSER, password);
    ChildProcess process = binaries.start(maintenance, options, signalFiles);
    process.awaitReady(() -> accepts(maintenance));
    List<String> pgbench = new ArrayList<>(List.of("env", "PGPASSWORD=" + password));
    pgbench.addAll(
        List.of(binaries.pgbench(), "-h", maintenance.host(), "-p", "" + maintenance.port()));
    return new PostgresServer(maintenance, ServerInstance.of(process), pgbench);
  }

  static boolean accepts(PostgresDatabase database) {
    try (Connection connection = database.connect()) {
      return connection.isValid(0);
    } catch (SQLException stillStarting) {
      return false;
    }
  }
}
