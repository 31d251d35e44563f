package io.penstock.testing.export;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.penstock.cli.demo.cluster.Wait;
import io.penstock.exporter.log.LogState;
import io.penstock.testing.driver.LongOnly;
import io.penstock.testing.servers.PostgresServer;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;

/** What befalls the whole server: it removes the log, or another takes its place. */
@LongOnly
class LogServerIT extends DrivenLogScenario {
  private static final PostgresServer SERVER =
      PostgresServer.startWithLog(System.getProperty("postgres.version") != null);

  LogServerIT() {
    super(SERVER);
    store.execute(TABLE);
    log.run();
    store.execute("INSERT INTO t VALUES (1, 'a')");
  }

  @AfterAll
  static void stopServer() {
    SERVER.stop();
  }

  @Test
  void stopsAtAnInvalidatedSlotAndReplacesItOnceReset() {
    store.execute("ALTER SYSTEM SET max_slot_wal_keep_size = 0", "SELECT pg_reload_conf()");
    Wait.until(
        "the slot is lost",
        () -> {
          store.execute(
              "SELECT pg_logical_emit_message(false, '', ''), pg_switch_wal()", "CHECKPOINT");
          return holds("SELECT 1 FROM pg_replication_slots WHERE wal_status = 'lost'");
        });
    store.execute("ALTER SYSTEM RESET max_slot_wal_keep_size", "SELECT pg_reload_conf()");

    assertThatThrownBy(log::run).hasMessageContainingAll("invalidated slot", "reset it");

    log.stored = LogState.NONE;
    assertThat(log.run()).containsExactly("r {id:1,v:a}");
  }

  @Test
  void goesOnAfterAFailoverUnlessItHadExportedMoreThanTheNewServerHas() {
    LogState before = log.stored;
    store.execute(
        "DO $$ BEGIN EXECUTE format('COPY (SELECT) TO %L', current_setting('data_directory') || '/standby.signal'); END $$",
        "CHECKPOINT");
    store.disconnect();
    SERVER.restart();
    store.execute("SELECT pg_promote()", "INSERT INTO t VALUES (2, 'b')");

    assertThat(log.run()).containsExactly("c {id:1,v:a}", "c {id:2,v:b}");
    assertThat(log.stored.history()).isNotEqualTo(before.history());

    // As if the old primary had got this far.
    log.stored =
        new LogState(
            before.history(), log.stored.position(), before.tables(), Map.of(), 0, Map.of());
    assertThatThrownBy(log::run).hasMessageContainingAll("after a failover", "reset it");
  }

  @Test
  void stopsAtAnotherServer() {
    log.settings.putAll(PostgresServer.withLog().newDatabase().settings());

    assertThatThrownBy(log::run).hasMessageContaining("not the one whose log was exported");
  }
}
