package io.penstock.testing.clickhouse;

import static org.assertj.core.api.Assertions.assertThat;

import io.penstock.testing.clickhouse.HttpBalancer.Request;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Offsets reach the server's disk only after their rows. */
class ClickHouseDurabilityIT extends ClickHouseScenario {
  private static final String SYNC = "SYSTEM SYNC FILE CACHE";
  private static final String ROWS = "INSERT INTO `t`";
  private static final String STATE = "INSERT INTO `penstock_offsets`";
  private static final String UNSYNCED =
      " (n Int64) ENGINE = MergeTree ORDER BY n SETTINGS non_replicated_deduplication_window = 1000";

  ClickHouseDurabilityIT() {
    sink.unset(POOL_SECRET);
    produceNumbers(T0, 0, 5);
    produceNumbers(T1, 5, 10);
    throughBalancer("admin");
    committingAt(10);
  }

  @Test
  void syncsOnceBetweenTheInsertsAndTheOffsetsIfAViewsTargetDoesNot() {
    createNumbersTable();
    store.execute(
        "CREATE TABLE copies" + UNSYNCED,
        "CREATE MATERIALIZED VIEW copying TO copies AS SELECT n FROM t");
    sink.load();

    assertThat(writes())
        .extracting(Request::sql)
        .containsExactly(STATE, STATE, ROWS, ROWS, SYNC, STATE);
  }

  @Test
  void leavesATableThatSyncsItselfAlone() {
    createNumbersTable();
    store.execute("ALTER TABLE t MODIFY SETTING fsync_after_insert = true");
    sink.load();

    assertThat(writes()).extracting(Request::sql).containsExactly(STATE, STATE, ROWS, ROWS, STATE);
  }

  @Test
  void syncsEachNodeThatTookRows() {
    store.execute("CREATE TABLE t" + UNSYNCED);
    balancer.routeInTurn(3);
    sink.load();

    List<Request> writes =
        writes().stream().filter(request -> !request.sql().equals(STATE)).toList();
    assertThat(writes).extracting(Request::sql).containsExactly(ROWS, SYNC, ROWS, SYNC);
    assertThat(writes.get(1).node()).isEqualTo(writes.get(0).node());
    assertThat(writes.get(3).node()).isEqualTo(writes.get(2).node());
    assertNumbers(0, 10);
  }

  @Test
  void syncsUnderAtLeastOnceToo() {
    store.execute("CREATE TABLE t" + UNSYNCED);
    sink.set("delivery.guarantee", "at_least_once").load();

    assertThat(writes()).extracting(Request::sql).containsExactly(ROWS, SYNC);
  }

  @Test
  void storesNoOffsetsIfTheServerRestartsBeforeItSyncs() {
    store.execute("CREATE TABLE t" + UNSYNCED);
    balancer.route(sql -> sql.equals(SYNC) ? 1 : 0);

    assertThat(sink.set("max.retries", 0).loadUntilFailure()).contains("has restarted");
    assertThat(store.values("SELECT next_offset FROM penstock_offsets FINAL WHERE kind = 'state'"))
        .containsExactly("0", "0");
  }

  @ParameterizedTest
  @CsvSource({"0, true", "100000, false"})
  void repeatsARangeInDoubtAfterARestartOnlyIfTheMachineStayedUp(int machineUptime, boolean stops) {
    createNumbersTable();
    loseTheAnswerAndCrash(10);
    // The server started after the intent, whatever second that was logged in.
    balancer.rewrite(
        (node, sql) ->
            sql.replace("now()) - uptime()", "now()) + 1")
                .replace(
                    "system.asynchronous_metrics",
                    "(SELECT 'OSUptime' AS metric, %d - 1 AS value)".formatted(machineUptime)));
    throughBalancer("admin");

    if (stops) {
      assertThat(sink.loadUntilFailure()).contains("may or may not", "machine has restarted");
    } else {
      sink.load();
      assertNumbers(0, 10);
    }
  }

  /** Inserts, cut to their tables, and syncs. */
  private List<Request> writes() {
    return balancer.requests().stream()
        .filter(request -> request.sql().startsWith("INSERT") || request.sql().equals(SYNC))
        .map(request -> new Request(request.node(), request.sql().replaceFirst("` .*", "`")))
        .toList();
  }
}
