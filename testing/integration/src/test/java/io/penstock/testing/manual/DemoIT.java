package io.penstock.testing.manual;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.penstock.cli.demo.cluster.Checkout;
import io.penstock.cli.demo.cluster.ChildProcess;
import io.penstock.cli.demo.cluster.KafkaJvm;
import io.penstock.cli.demo.cluster.Wait;
import io.penstock.testing.deploy.Shell;
import io.penstock.testing.driver.LongOnly;
import io.penstock.testing.servers.PostgresDatabase;
import io.penstock.testing.servers.PostgresServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DemoIT {
  @TempDir private Path folder;
  private Path demoTemp;

  @BeforeEach
  void makeTheDemosTemporaryFolder() throws IOException {
    demoTemp = Files.createDirectory(folder.resolve("tmp"));
  }

  @Test
  void loadsDuckDbAndCleansUp(@Shown("bin/penstock demo") String command) {
    ChildProcess demo = start(command + " --rows=20000", "");
    demo.awaitSuccess();

    assertThat(demo.log()).contains("100%", "20,000 rows, none missing, none repeated", "rows/s");
    assertThat(demo.log())
        .contains("Exported 20,000 rows", "20,000 records, each the same as its row");
    assertThat(demo.log()).contains("$ penstock status", "LAG", "20,000 records. No row differs.");
    assertThat(demoTemp).isEmptyDirectory();
  }

  @Test
  @LongOnly
  void loadsIcebergWithNoSetUpAndRemovesItsTables(
      @Shown(guide = "lake-in-iceberg", value = "penstock demo") String command)
      throws IOException {
    Path lake = folder.resolve("lake");
    ChildProcess demo = start(command.replace("/tmp/lake", lake.toString()) + " --rows=20000", "");
    demo.awaitSuccess();

    assertThat(demo.log())
        .contains(
            "20,000 rows, none missing, none repeated",
            "20,000 records. No row differs.",
            "20,000 records, each the same as its row");
    try (Stream<Path> files = Files.walk(lake)) {
      assertThat(files.filter(Files::isRegularFile)).containsExactly(lake.resolve("catalog.db"));
    }
  }

  @Test
  @LongOnly
  void leavesAUsersDatabaseAsItWas() throws SQLException {
    PostgresDatabase database = PostgresServer.shared().newDatabase();
    database.execute("CREATE TABLE events AS SELECT 7");

    demo(database, "--rows=1000").awaitSuccess();

    String tables = "SELECT string_agg(tablename, ',') FROM pg_tables WHERE schemaname = 'public'";
    assertThat(query(database, tables)).isEqualTo("events");
    assertThat(query(database, "TABLE events")).isEqualTo("7");
  }

  @Test
  @LongOnly
  void aKeptStackLoadsWhatThePrintedCommandSendsAndEndsWithTheDemo() throws SQLException {
    PostgresDatabase database = PostgresServer.shared().newDatabase();
    List<ProcessHandle> servers;
    try (ChildProcess demo = demo(database, "--rows=10 --keep")) {
      demo.awaitReady(() -> demo.log().contains("tail -f"));
      String send = afterPrefix(demo, "  echo ");
      new Shell(folder, Map.of()).run("echo " + send);
      demo.awaitReady(() -> demo.log().contains("11 rows loaded"));

      String table = afterPrefix(demo, "Created table ");
      assertThat(query(database, "SELECT count(DISTINCT id) FROM " + table)).isEqualTo("11");

      servers = ProcessHandle.of(demo.pid()).orElseThrow().children().filter(this::isJava).toList();
      demo.signal("KILL");
    }
    assertThat(servers).hasSize(2);
    Wait.until("the servers have ended", () -> servers.stream().noneMatch(this::isJava));
  }

  @Test
  void aWrongPasswordFailsBeforeAnyServerStarts() {
    PostgresDatabase database = PostgresServer.shared().newDatabase();

    assertThatThrownBy(demo(database.as(database.user(), "wrong"), "")::awaitSuccess)
        .hasMessageContainingAll("status 1.", "password authentication failed")
        .hasMessageNotContainingAny("Starting", "\tat ");
  }

  @Test
  void wrongUsageExitsWithTwo() {
    assertThatThrownBy(start("bin/penstock demo --rows=0", "")::awaitSuccess)
        .hasMessageContainingAll("status 2.", "--rows must be at least 1");
  }

  private ChildProcess demo(PostgresDatabase database, String options) {
    return start(
        "bin/penstock demo --url %s --user %s %s"
            .formatted(database.url(), database.user(), options),
        database.password());
  }

  private ChildProcess start(String command, String password) {
    Map<String, String> variables =
        Map.of(
            "PENSTOCK_PASSWORD",
            password,
            "JDK_JAVA_OPTIONS",
            String.join(" ", KafkaJvm.QUICK_START)
                + " -Duser.language=en -Duser.country=US -Djava.io.tmpdir="
                + demoTemp);
    return new Shell(Checkout.resolve(""), variables)
        .start("exec " + command, folder.resolve("demo.log"));
  }

  /** False too once the process has ended, even if nobody has collected its status. */
  private boolean isJava(ProcessHandle process) {
    return process.info().command().orElse("").endsWith("java");
  }

  private static String afterPrefix(ChildProcess demo, String prefix) {
    String line = demo.log().lines().filter(l -> l.startsWith(prefix)).findFirst().orElseThrow();
    return line.substring(prefix.length());
  }

  private static String query(PostgresDatabase database, String sql) throws SQLException {
    try (Connection connection = database.connect();
        ResultSet rows = connection.createStatement().executeQuery(sql)) {
      rows.next();
      return rows.getString(1);
    }
  }
}
