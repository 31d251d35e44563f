package io.penstock.testing.export;

import static org.assertj.core.api.Assertions.assertThat;

import io.penstock.testing.driver.LongOnly;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The statements that change a partition's rows without a trace in the log. */
class LogPartitionsIT extends DrivenLogScenario {
  private static final String POLICY = "log.removed.partitions";

  @Test
  void reportsADroppedPartitionUntilItsRowsAreWithdrawn() {
    reportsARemovalUntilItsRowsAreWithdrawn("DROP TABLE low");
  }

  @ParameterizedTest
  @LongOnly
  @ValueSource(
      strings = {
        "ALTER TABLE t DETACH PARTITION low",
        "ALTER TABLE t DETACH PARTITION low CONCURRENTLY",
        "TRUNCATE low"
      })
  void reportsARemovalUntilItsRowsAreWithdrawn(String removal) {
    export("text");
    store.execute(removal);
    assertThat(log.run()).isEmpty();
    assertReported();

    store.execute("INSERT INTO t VALUES (12, '3')");
    assertThat(log.run()).containsExactly("c {id:12,v:3}");
    assertReported();

    assertThat(log.set(POLICY, "export").run())
        .containsExactly("t", "r {id:11,v:2}", "r {id:12,v:3}");
    assertThat(log.export.problems()).isEmpty();
  }

  @Test
  @LongOnly
  void noticesAPartitionThatCameAndWentBetweenTwoRuns() {
    String[] cameAndWent = {
      "CREATE TABLE later PARTITION OF t FOR VALUES FROM (20) TO (30)",
      "INSERT INTO t VALUES (21, '3')",
      "DROP TABLE later"
    };
    export("text");
    store.execute(cameAndWent);
    assertThat(log.run()).containsExactly("c {id:21,v:3}");
    assertReported();

    assertThat(log.set(POLICY, "skip").run()).isEmpty();
    store.execute(cameAndWent);
    assertThat(log.set(POLICY, "export").run())
        .containsExactly("c {id:21,v:3}", "t", "r {id:1,v:1}", "r {id:11,v:2}");
    assertThat(log.run()).isEmpty();
  }

  @Test
  @LongOnly
  void keepsTheRowsQuietlyIfToldToForThatTable() {
    export("text");
    store.execute("TRUNCATE low");
    log.run();
    assertReported();

    log.set("tables.a.match", "t").set("tables.a." + POLICY, "skip");
    store.execute("INSERT INTO t VALUES (2, '3')", "DROP TABLE high");
    assertThat(log.run()).containsExactly("c {id:2,v:3}");
    assertThat(log.export.problems()).isEmpty();
  }

  @ParameterizedTest
  @LongOnly
  @ValueSource(
      strings = {
        "TRUNCATE low; INSERT INTO t VALUES (2, '3')",
        "TRUNCATE low; COPY low FROM PROGRAM 'echo 2,3' (FORMAT csv, FREEZE)",
        "TRUNCATE low; INSERT INTO t VALUES (2, '3'); COMMIT; CLUSTER low USING low_pkey",
        "ALTER TABLE t DETACH PARTITION low; UPDATE low SET id = 2, v = '3'; ALTER TABLE t ATTACH PARTITION low FOR VALUES FROM (0) TO (10)"
      })
  void startsOverAfterAReload(String reload) {
    export("text");
    store.execute(reload);

    assertThat(log.run()).endsWith("t", "r {id:2,v:3}", "r {id:11,v:2}");
    assertThat(log.export.problems()).isEmpty();
    assertThat(log.run()).isEmpty();
  }

  @ParameterizedTest
  @LongOnly
  @ValueSource(strings = {"text", "int"})
  void startsOverWhenAnEmptiedPartitionIsFilledLater(String type) throws SQLException {
    export(type);
    log.follow();
    store.execute("TRUNCATE low");
    log.await(() -> !log.export.problems().isEmpty());
    try (Connection open = store.database().connect();
        Statement statement = open.createStatement()) {
      statement.execute("BEGIN; LOCK low; INSERT INTO low VALUES (2, '3')");
      store.execute("INSERT INTO high VALUES (12, '4')");
      log.awaitEvent("c {id:12,v:4}");
      assertThat(log.events).doesNotContain("t");
      statement.execute("COMMIT");
    }
    log.awaitEvent("r {id:12,v:4}");
    log.await(() -> log.export.problems().isEmpty());

    assertThat(log.events).endsWith("t", "r {id:2,v:3}", "r {id:11,v:2}", "r {id:12,v:4}");
  }

  @Test
  @LongOnly
  void hasNothingToReportAfterATruncateOfTheWholeTable() {
    export("text");
    store.execute("TRUNCATE t");

    assertThat(log.run()).containsOnly("t");
    assertThat(log.export.problems()).isEmpty();
  }

  @ParameterizedTest
  @LongOnly
  @ValueSource(strings = {"text", "int"})
  void readsNothingAgainAfterAVacuumFull(String type) {
    export(type);
    store.execute("UPDATE t SET v = '3'");
    log.run();
    store.execute("VACUUM FULL t", "CLUSTER low USING low_pkey");

    assertThat(log.run()).isEmpty();
    assertThat(log.export.problems()).isEmpty();
  }

  @Test
  @LongOnly
  void tellsAVacuumFullFromAReloadWithGrantsOnTheParentOnly() {
    export("text");
    String user = store.database().name() + "_reader";
    store.execute(
        "CREATE ROLE %1$s LOGIN REPLICATION PASSWORD 'secret'; GRANT SELECT ON t TO %1$s"
            .formatted(user),
        "VACUUM FULL low");
    log.set("connection.user", user).set("connection.password", "secret");
    assertThat(log.run()).isEmpty();

    store.execute("TRUNCATE low; INSERT INTO t VALUES (2, '3')");
    assertThat(log.run()).endsWith("t", "r {id:2,v:3}", "r {id:11,v:2}");
  }

  @ParameterizedTest
  @LongOnly
  @ValueSource(strings = {"text", "int"})
  void startsOverAfterAPartitionWasUnloggedWhateverTheSettings(String type) {
    log.set(POLICY, "skip").set("log.rewrites", "skip");
    export(type);
    store.execute(
        "ALTER TABLE low SET UNLOGGED", "UPDATE low SET id = 2", "ALTER TABLE low SET LOGGED");
    assertThat(log.run()).containsExactly("t", "r {id:2,v:1}", "r {id:11,v:2}");

    store.execute(
        "CREATE UNLOGGED TABLE later PARTITION OF t FOR VALUES FROM (20) TO (30)",
        "INSERT INTO t VALUES (21, '3')",
        "ALTER TABLE later SET LOGGED");
    assertThat(log.run()).containsExactly("t", "r {id:2,v:1}", "r {id:11,v:2}", "r {id:21,v:3}");
  }

  @Test
  @LongOnly
  void doesNotCountTheTimeThatAPartitionWasUnloggedBeforeItWasAttached() {
    log.set("log.rewrites", "skip");
    export("text");
    store.execute(
        "CREATE UNLOGGED TABLE later (LIKE t); INSERT INTO later VALUES (21, '3')",
        "ALTER TABLE later SET LOGGED",
        "ALTER TABLE t ATTACH PARTITION later FOR VALUES FROM (20) TO (30)");

    assertThat(log.run()).isEmpty();
  }

  @Test
  @LongOnly
  void doesNotTakeANewPartitionThatWasTruncatedForOneThatWasUnlogged() {
    log.set(POLICY, "skip");
    export("text");
    store.execute("CREATE TABLE later PARTITION OF t FOR VALUES FROM (20) TO (30)");
    store.execute("TRUNCATE later");

    assertThat(log.run()).isEmpty();
  }

  @Test
  @LongOnly
  void doesNotTakeTheRowsOfAnHeirAsProofThatItsParentStayedInTheLog() {
    store.execute(
        TABLE,
        "CREATE TABLE heir (PRIMARY KEY (id)) INHERITS (t)",
        "INSERT INTO t VALUES (1, 'a'); INSERT INTO heir VALUES (11, 'b')",
        "CREATE PUBLICATION whole FOR ALL TABLES WITH (publish_via_partition_root)");
    log.set("table.whitelist", "t").set("log.publication", "whole").run();
    store.execute(
        "ALTER TABLE t SET UNLOGGED", "UPDATE ONLY t SET id = 2", "ALTER TABLE t SET LOGGED");

    assertThat(log.run()).containsExactly("t", "r {id:2,v:a}");
  }

  /** A value of type text gives each partition a TOAST table. */
  private void export(String type) {
    store.execute(
        "CREATE TABLE t (id int PRIMARY KEY, v " + type + ") PARTITION BY RANGE (id)",
        "CREATE TABLE low PARTITION OF t FOR VALUES FROM (0) TO (10)",
        "CREATE TABLE high PARTITION OF t FOR VALUES FROM (10) TO (20)",
        "INSERT INTO t VALUES (1, '1'), (11, '2')");
    assertThat(log.set("table.whitelist", "t").set("split.ranges", 1).run()).hasSize(2);
  }

  private void assertReported() {
    assertThat(log.export.problems())
        .singleElement()
        .asString()
        .contains("public.t", POLICY + "=export", POLICY + "=skip");
    assertThat(log.export.metrics().read().tablesWithProblems()).isOne();
  }
}
