package io.penstock.testing.export;

import static org.assertj.core.api.Assertions.assertThat;

import io.penstock.cli.demo.cluster.Wait;
import io.penstock.exporter.StoredJson;
import io.penstock.testing.driver.DrivenSink;
import io.penstock.testing.driver.LongOnly;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

/** How snapshots join the stream, at the start and when tables come and go. */
class LogSnapshotsIT extends DrivenLogScenario {
  private static final Pattern EVENT = Pattern.compile("(\\w+) \\{id:(\\d+)(?:,v:(\\w+))?}");
  private static final String READERS =
      "SELECT 1 FROM pg_locks WHERE relation = 't'::regclass AND pid <> pg_backend_pid() AND database = (SELECT oid FROM pg_database WHERE datname = current_database())";

  @Test
  void resumesASnapshotUnderWritesWithEachRowsVersionsInOrder() {
    fill(3000);
    log.set("split.ranges", 4);
    Random random = new Random(Long.getLong("seed", 1));
    AtomicBoolean stopping = new AtomicBoolean();
    CompletableFuture<Void> writer =
        DrivenSink.inBackground(
            () -> {
              for (int version = 1; !stopping.get(); version += 2) {
                store
                    .database()
                    .execute(
                        "INSERT INTO t VALUES (%s, '%s') ON CONFLICT (id) DO UPDATE SET v = excluded.v"
                            .formatted(random.nextInt(3300), version),
                        "UPDATE t SET v = '%s' WHERE id %% 500 = %s"
                            .formatted(version + 1, random.nextInt(500)),
                        "DELETE FROM t WHERE id = " + random.nextInt(3300));
              }
            });
    for (int crash = 0; crash < 4; crash++) {
      log.runFor(650);
    }
    assertThat(log.stored.snapshots()).isNotEmpty();
    log.run();
    stopping.set(true);
    writer.join();
    log.run();

    assertTopicEqualsTable();
  }

  @Test
  void addsATableWithoutExportingTheOthersAgainAndForgetsOneThatIsLeftOut() {
    store.execute(
        TABLE,
        "CREATE TABLE u (id int PRIMARY KEY)",
        "INSERT INTO t VALUES (1, 'a'); INSERT INTO u VALUES (1)");
    log.set("table.whitelist", "t").run();
    store.execute("INSERT INTO t VALUES (2, 'b'); INSERT INTO u VALUES (2)");
    assertThat(log.set("table.whitelist", "t,u").run())
        .containsExactly("c {id:2,v:b}", "u r {id:1}", "u r {id:2}");

    store.execute("DELETE FROM u WHERE id = 1");
    assertThat(log.set("table.whitelist", "t").run()).isEmpty();
    assertThat(published()).containsExactly("t");

    assertThat(log.set("table.whitelist", "t,u").run()).containsExactly("u t", "u r {id:2}");
  }

  @Test
  void losesNoDeleteWhenASnapshotsRecordsWereDeliveredButNotItsState() {
    store.execute(TABLE, "INSERT INTO t VALUES (1, 'a'), (2, 'b')");
    log.isExactlyOnce = false;
    runWithoutStoringStates();
    store.execute("DELETE FROM t WHERE id = 1; INSERT INTO t VALUES (3, 'c')");
    assertThat(log.run())
        .containsExactly("d {id:1,v:null}", "tombstone {id:1}", "r {id:2,v:b}", "r {id:3,v:c}");

    store.execute("CREATE TABLE u (id int PRIMARY KEY); INSERT INTO u VALUES (1)");
    runWithoutStoringStates();
    store.execute("UPDATE u SET id = 2");
    assertThat(log.run())
        .containsExactly("u d {id:1}", "u tombstone {id:1}", "u c {id:2}", "u r {id:2}");
  }

  @Test
  void followsTablesThatAreCreatedRenamedAndReplaced() {
    store.execute(TABLE, "INSERT INTO t VALUES (1, 'a')");
    log.follow();
    log.awaitEvent("r {id:1,v:a}");

    store.execute(
        "BEGIN; INSERT INTO t VALUES (2, 'b'); ALTER TABLE t RENAME TO old;"
            + TABLE
            + "; INSERT INTO t VALUES (3, 'c'); COMMIT");
    log.await(() -> log.events.size() >= 6);
    store.execute("INSERT INTO t VALUES (4, 'd')");
    log.awaitEvent("c {id:4,v:d}");

    assertThat(log.events)
        .filteredOn(event -> !event.startsWith("old"))
        .containsExactly("r {id:1,v:a}", "c {id:2,v:b}", "t", "r {id:3,v:c}", "c {id:4,v:d}");
    assertThat(log.events).contains("old r {id:1,v:a}", "old r {id:2,v:b}");
  }

  @Test
  @LongOnly
  void keepsStreamingWhileANewTableWaitsForATransactionAndWhileItIsRead() throws SQLException {
    store.execute("CREATE TABLE u (id int PRIMARY KEY)");
    log.set("table.whitelist", "u").run();
    fill(1000);
    try (Connection open = store.database().connect();
        Statement statement = open.createStatement()) {
      statement.execute("BEGIN; INSERT INTO t VALUES (1001, '1')");
      log.set("table.whitelist", "t,u").set("log.snapshot.turn.ms", 1).follow();
      log.await(() -> published().contains("t"));
      store.execute("INSERT INTO u VALUES (1)");
      log.awaitEvent("u c {id:1}");
      statement.execute("COMMIT");
    }
    log.awaitEvent("r {id:1,v:0}");
    store.execute("INSERT INTO u VALUES (2)");
    log.awaitEvent("r {id:1001,v:1}");

    assertThat(log.events).containsSubsequence("u c {id:2}", "r {id:1000,v:0}");
    assertTopicEqualsTable();
  }

  @Test
  void startsATableWithNoKeyOverWithATruncate() {
    store.execute(
        "CREATE TABLE t (id int); ALTER TABLE t REPLICA IDENTITY FULL; INSERT INTO t VALUES (1), (1), (2)");
    log.runFor(2);

    assertThat(log.run()).containsExactly("t", "r {id:1}", "r {id:1}", "r {id:2}");
  }

  @Test
  void completesTheUpdatesOfRowsThatTheSnapshotHasYetToReach() {
    store.execute(
        "CREATE TABLE t (id int PRIMARY KEY, v text); ALTER TABLE t ALTER v SET STORAGE EXTERNAL",
        "INSERT INTO t SELECT generate_series(1, 3), repeat('x', 3000)");
    log.runFor(1);
    store.execute("UPDATE t SET id = id WHERE id > 1", "DELETE FROM t WHERE id = 3");

    assertThat(log.run())
        .map(event -> event.replace("x".repeat(3000), "x"))
        .containsExactly(
            "u {id:2,v:x}",
            "c {id:3,v:__debezium_unavailable_value}",
            "d {id:3,v:null}",
            "tombstone {id:3}",
            "r {id:2,v:x}");
  }

  @Test
  void releasesItsLocksWhileNobodyTakesItsRecords() {
    fill(1000);
    log.patience = Duration.ofMillis(100);
    log.follow();
    log.awaitEvent("r {id:1,v:0}");

    Wait.until("the table is not locked", () -> !holds(READERS));
    store.execute("UPDATE t SET v = '1' WHERE id IN (1, 1000)");

    log.awaitEvent("r {id:1000,v:1}");
    assertTopicEqualsTable();
  }

  @Test
  @LongOnly
  void makesWayForASchemaChange() {
    fill(3000);
    log.batchRows = 1;
    log.follow();
    log.await(() -> !log.events.isEmpty());

    CompletableFuture<Void> change = alterInBackground();
    log.await(
        () -> {
          Wait.sleep(Duration.ofMillis(10));
          return change.isDone();
        });

    change.join();
    assertThat(log.stored.snapshots()).isNotEmpty();
    log.await(() -> log.stored.snapshots().isEmpty());
    assertTopicEqualsTable();
  }

  @Test
  void makesWayForASchemaChangeThatItsReadersAreWaitingBehind() {
    store.execute(TABLE, "INSERT INTO t VALUES (1, '0')");
    for (String table : List.of("a", "b", "c")) {
      store.execute(
          "CREATE TABLE %1$s (id int PRIMARY KEY); INSERT INTO %1$s SELECT generate_series(1, 4)"
              .formatted(table));
    }
    log.batchRows = 1;
    log.follow();
    log.await(() -> !log.events.isEmpty());
    CompletableFuture<Void> change = alterInBackground();
    Wait.until(
        "the change has begun",
        () ->
            change.isDone()
                || holds("SELECT 1 FROM pg_locks WHERE relation = 't'::regclass AND NOT granted"));

    log.awaitEvent("r {id:1,v:0}");
    change.join();
  }

  @Test
  @LongOnly
  void takesAThousandTables() {
    store.execute(
        "DO $$ BEGIN FOR n IN 1..1000 LOOP EXECUTE format('CREATE TABLE t%1$s (id int PRIMARY KEY); INSERT INTO t%1$s VALUES (1)', n); END LOOP; END $$");
    assertThat(log.run()).hasSize(1000);
    store.execute("INSERT INTO t500 VALUES (2)");

    assertThat(log.run()).containsExactly("t500 c {id:2}");
    assertThat(StoredJson.write(log.stored.toMap())).hasSizeLessThan(120_000);
  }

  @Test
  @LongOnly
  void resumesWhenTheServerEndsTheTransactionThatHoldsTheSnapshot() {
    fill(3000);
    log.set("split.ranges", 8).follow();
    log.await(() -> !log.events.isEmpty());

    assertThat(
            store.query(
                "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = current_database() AND query ~ 'export_snapshot|blocking_pids' AND state <> 'active'"))
        .hasSize(1);

    log.await(() -> log.stored.snapshots().isEmpty());
    assertTopicEqualsTable();
  }

  private void runWithoutStoringStates() {
    log.storesStates = false;
    assertThat(log.run()).isNotEmpty();
    log.storesStates = true;
  }

  private CompletableFuture<Void> alterInBackground() {
    return DrivenSink.inBackground(
        () -> store.database().execute("ALTER TABLE t ALTER v SET DEFAULT '0'"));
  }

  private void fill(int rows) {
    store.execute(TABLE, "INSERT INTO t SELECT generate_series(1, " + rows + "), '0'", "ANALYZE t");
  }

  /** Column {@code v} is a number that only grows. */
  private void assertTopicEqualsTable() {
    Map<Integer, Integer> rows = new TreeMap<>();
    Map<Integer, Integer> newest = new HashMap<>();
    for (String event : log.events) {
      Matcher parts = EVENT.matcher(event);
      if (parts.matches()) {
        int id = Integer.parseInt(parts.group(2));
        if (parts.group(1).matches("[rcu]")) {
          int version = Integer.parseInt(parts.group(3));
          assertThat(version).as(event).isGreaterThanOrEqualTo(newest.getOrDefault(id, 0));
          newest.put(id, version);
          rows.put(id, version);
        } else {
          rows.remove(id);
        }
      }
    }
    assertThat(rows.entrySet().stream().map(Object::toString).toList())
        .isEqualTo(store.values("SELECT id || '=' || v FROM t ORDER BY id"));
    assertThat(log.events)
        .filteredOn(event -> event.matches("[rcu] \\{.*"))
        .doesNotHaveDuplicates();
  }
}
