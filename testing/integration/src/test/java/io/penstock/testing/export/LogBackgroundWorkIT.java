package io.penstock.testing.export;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.penstock.cli.demo.cluster.Wait;
import io.penstock.testing.driver.LongOnly;
import io.penstock.testing.servers.PostgresServer;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;

/** An export beside autovacuum and synchronous replication, which the shared servers lack. */
@LongOnly
class LogBackgroundWorkIT extends DrivenLogScenario {
  private static final PostgresServer SERVER =
      PostgresServer.startDurableWithLog(System.getProperty("postgres.version") != null);

  LogBackgroundWorkIT() {
    super(SERVER);
  }

  @AfterAll
  static void stopServer() {
    SERVER.stop();
  }

  @Test
  void publishesATableThatAutovacuumIsBusyWith() {
    store.execute(
        TABLE
            + " WITH (fillfactor = 10, autovacuum_vacuum_cost_delay = 100, autovacuum_vacuum_cost_limit = 1)",
        "INSERT INTO t SELECT generate_series(1, 50000); DELETE FROM t WHERE id > 1");
    // A session reports its counts of rows when it ends, at the latest.
    store.disconnect();
    configure("autovacuum_naptime", "1s");
    Wait.until(
        "the vacuum has begun",
        () -> holds("SELECT 1 FROM pg_stat_progress_vacuum WHERE relid = 't'::regclass"));

    assertThat(log.set("query.retry.attempts", 1).run()).containsExactly("r {id:1,v:null}");
  }

  @Test
  void refusesAServerThatWouldTakeItForASynchronousStandby() {
    store.execute(TABLE);
    configure("synchronous_standby_names", "ANY 1 (*)");
    try {
      assertThatThrownBy(log::check).hasMessageContaining("synchronous_standby_names");
      configure("synchronous_standby_names", "ANY 1 (one, two)");
      log.check();
    } finally {
      configure("synchronous_standby_names", "");
    }
  }

  private void configure(String name, String value) {
    store.execute("ALTER SYSTEM SET %s = '%s'".formatted(name, value), "SELECT pg_reload_conf()");
    Wait.until(
        "the setting is in force",
        () -> holds("SELECT 1 WHERE current_setting('%s') = '%s'".formatted(name, value)));
  }
}
