package io.penstock.testing.export;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.penstock.cli.demo.cluster.Wait;
import io.penstock.testing.driver.LongOnly;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** An export asks for few rights, does the database no harm, and never goes on past a gap. */
class LogSafetyIT extends DrivenLogScenario {
  @Test
  void namesTheStatementsThatAUserWithNoGrantsLacksAndNeedsNoOthers() {
    store.execute(
        TABLE, "INSERT INTO t VALUES (1, 'a')", "ALTER TABLE t ENABLE ROW LEVEL SECURITY");
    String user = useNewRole();

    List<String> lacking = catchThrowable(log::check).getMessage().lines().skip(1).toList();

    assertThat(lacking)
        .map(statement -> statement.replace(user, "u").replace(store.database().name(), "slot"))
        .satisfiesExactlyInAnyOrder(
            first -> assertThat(first).isEqualTo("ALTER ROLE \"u\" REPLICATION;"),
            second -> assertThat(second).startsWith("ALTER ROLE u BYPASSRLS;"),
            third -> assertThat(third).isEqualTo("GRANT SELECT ON public.t TO u;"),
            fourth ->
                assertThat(fourth)
                    .startsWith("CREATE PUBLICATION \"slot\" FOR TABLE ONLY \"public\".\"t\""));
    lacking.forEach(store::execute);
    log.run();
    store.execute("UPDATE t SET v = 'b'");
    assertThat(log.run()).containsExactly("u {id:1,v:b}");
  }

  @Test
  void goesOnWhileANewTableWaitsForItsGrants() {
    store.execute(TABLE, "CREATE PUBLICATION everything FOR ALL TABLES");
    String user = useNewRole();
    store.execute("ALTER ROLE " + user + " REPLICATION", "GRANT SELECT ON t TO " + user);
    log.set("log.publication", "everything").run();
    store.execute(
        "CREATE TABLE u (id int PRIMARY KEY); INSERT INTO u VALUES (1); INSERT INTO t VALUES (1)");

    log.follow();
    log.awaitEvent("c {id:1,v:null}");
    assertThat(log.export.problems())
        .singleElement()
        .asString()
        .contains("GRANT SELECT ON public.u");
    assertThat(log.export.metrics().read().tablesWithProblems()).isOne();

    store.execute("GRANT SELECT ON u TO " + user);
    log.awaitEvent("u r {id:1}");
    assertThat(log.export.problems()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "CREATE TABLE t (id int) | REPLICA IDENTITY FULL",
        "CREATE TABLE t (id int PRIMARY KEY DEFERRABLE) | not deferrable",
        "CREATE TABLE t (id int PRIMARY KEY); ALTER TABLE t REPLICA IDENTITY NOTHING | no replica identity",
        "CREATE TABLE t (id int) PARTITION BY LIST (id); ALTER TABLE t REPLICA IDENTITY FULL | each new partition",
        "CREATE TABLE t (id int PRIMARY KEY) PARTITION BY LIST (id); CREATE TABLE p PARTITION OF t DEFAULT; ALTER TABLE p REPLICA IDENTITY NOTHING | has a partition, p,",
        "CREATE TABLE t (id int PRIMARY KEY, n int NOT NULL UNIQUE); ALTER TABLE t REPLICA IDENTITY USING INDEX t_n_key | holds only [n]",
        "CREATE UNLOGGED TABLE t (id int PRIMARY KEY) | not in the log",
        "CREATE VIEW t AS SELECT 1 | a view has no log"
      })
  void publishesNoTableThatItCannotFollowSafely(String creation, String advice) {
    store.execute(creation);

    assertThatThrownBy(log.set("table.whitelist", "t")::run).hasMessageContaining(advice);

    assertThat(published()).isEmpty();
    assertThat(holds("SELECT 1 FROM pg_replication_slots WHERE database = current_database()"))
        .isFalse();
  }

  @Test
  void refusesAPublicationThatWouldHideChanges() {
    assumePostgres15(store);
    store.execute(
        TABLE
            + " PARTITION BY LIST (id); CREATE TABLE p PARTITION OF t DEFAULT; CREATE TABLE u (id int PRIMARY KEY)",
        "CREATE PUBLICATION inserts FOR TABLE t WITH (publish = 'insert')",
        "CREATE PUBLICATION roots FOR ALL TABLES WITH (publish_via_partition_root)",
        "CREATE PUBLICATION part FOR TABLE u WHERE (id > 1)");

    assertThatThrownBy(log.set("table.whitelist", "t").set("log.publication", "inserts")::check)
        .hasMessageContainingAll(
            "SET (publish = 'insert, update, delete, truncate')",
            "SET (publish_via_partition_root)");
    assertThatThrownBy(log.set("table.whitelist", "p").set("log.publication", "roots")::check)
        .hasMessageContaining("as those of its parent");
    assertThatThrownBy(log.set("table.whitelist", "u").set("log.publication", "part")::check)
        .hasMessageContaining("row filter");
  }

  @Test
  void stopsPublishingATableThatLosesItsKeyAndStartsItOverLater() {
    store.execute(TABLE, "INSERT INTO t VALUES (1, 'a')");
    log.follow();
    log.awaitEvent("r {id:1,v:a}");

    store.execute("ALTER TABLE t DROP CONSTRAINT t_pkey");
    log.await(() -> published().isEmpty());
    store.execute("UPDATE t SET v = 'b'", "ALTER TABLE t ADD PRIMARY KEY (id)");

    log.awaitEvent("r {id:1,v:b}");
    assertThat(log.events).containsExactly("r {id:1,v:a}", "t", "r {id:1,v:b}");
  }

  @Test
  @LongOnly
  void startsATableOverIfItsPublicationLeftChangesOutForAWhile() {
    store.execute(TABLE, "INSERT INTO t VALUES (1, 'a'), (2, 'b')");
    log.run();
    String alter = "ALTER PUBLICATION " + store.database().name();
    store.execute(
        alter + " SET (publish = 'insert')",
        "DELETE FROM t WHERE id = 1",
        alter + " SET (publish = 'insert, update, delete, truncate')");

    assertThat(log.run()).containsExactly("t", "r {id:2,v:b}");
  }

  @Test
  void movesTheSlotOnlyToWhatIsStoredAndShowsWhatItHoldsBack() {
    store.execute(TABLE, "INSERT INTO t VALUES (1, 'a')", "CREATE TABLE other (n int)");
    log.set("table.whitelist", "t").set("log.heartbeat.interval.ms", 10).follow();
    log.awaitEvent("r {id:1,v:a}");
    store.execute("INSERT INTO other SELECT generate_series(1, 20000)");
    String passed =
        "SELECT 1 FROM pg_replication_slots WHERE database = current_database() AND confirmed_flush_lsn >= '%s'"
            .formatted(store.values("SELECT pg_current_wal_lsn()::text").get(0));

    Wait.until(
        "the metrics show the log",
        () -> log.export.metrics().read().slot().unconfirmedBytes() > 1_000_000);
    assertThat(holds(passed)).isFalse();

    log.await(() -> holds(passed));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "SELECT pg_drop_replication_slot(current_database()) | is gone",
        "SELECT pg_drop_replication_slot(current_database()); SELECT pg_create_logical_replication_slot(current_database(), 'pgoutput') | beyond the stored position",
        "SELECT pg_replication_slot_advance(current_database(), pg_current_wal_lsn()) | beyond the stored position"
      })
  void stopsIfTheSlotLacksChanges(String damage, String cause) {
    store.execute(TABLE);
    log.run();
    store.execute("INSERT INTO t VALUES (1, 'a')");
    Wait.until(
        "the slot is idle",
        () ->
            !holds(
                "SELECT 1 FROM pg_replication_slots WHERE active AND database = current_database()"));
    store.execute(damage);

    assertThatThrownBy(log::run)
        .hasMessageContainingAll("cannot go on without a gap", cause, "reset it");
    assertThat(log.events).isEmpty();
  }

  @Test
  void neverSkipsTheChangesThatWereMadeWithoutItsPublication() {
    store.execute(TABLE);
    log.run();
    store.execute("DROP PUBLICATION " + store.database().name(), "INSERT INTO t VALUES (1, 'a')");

    // Since PostgreSQL 18 the stream goes on without them.
    if (holds("SELECT 1 WHERE current_setting('server_version_num')::int >= 180000")) {
      assertThat(log.run()).containsExactly("t", "r {id:1,v:a}");
    } else {
      assertThatThrownBy(log::run).hasMessageContainingAll("publication was dropped", "reset it");
    }
  }

  @Test
  @LongOnly
  void leavesTheSlotAndThePublicationOfARunningExportAlone() {
    store.execute(TABLE, "INSERT INTO t VALUES (1, 'a')", "CREATE TABLE u (id int PRIMARY KEY)");
    log.set("table.whitelist", "t").follow();
    log.awaitEvent("r {id:1,v:a}");

    DrivenLog second =
        new DrivenLog(store.database()).set("table.whitelist", "u").set("query.retry.attempts", 0);

    assertThatThrownBy(second::run).hasMessageContaining("is in use");
    assertThat(published()).containsExactly("t");
  }

  private String useNewRole() {
    String user = "exporter_" + store.database().name();
    store.execute("CREATE ROLE " + user + " LOGIN PASSWORD 'secret'");
    log.settings.putAll(store.database().as(user, "secret").settings());
    return user;
  }
}
