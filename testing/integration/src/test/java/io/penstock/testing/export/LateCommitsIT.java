package io.penstock.testing.export;

import static io.penstock.testing.fixture.ColumnSpec.Rule.NOT_NULL;
import static io.penstock.testing.fixture.ColumnType.INT64;
import static org.assertj.core.api.Assertions.assertThat;

import io.penstock.testing.TestStore;
import io.penstock.testing.clickhouse.ClickHouseFixture;
import io.penstock.testing.contract.export.ExportedRecords;
import io.penstock.testing.contract.export.Transfer;
import io.penstock.testing.driver.Await;
import io.penstock.testing.driver.DrivenSource;
import io.penstock.testing.fixture.ExportFixture;
import io.penstock.testing.jdbc.PlainPostgresFixture;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A cursor waits for the writers that a store shows, and otherwise asks for a delay. */
class LateCommitsIT {
  private static final String DELAY = "timestamp.delay.interval.ms";

  @ParameterizedTest
  @EnumSource(names = {"H2", "SQLITE"})
  void asksForADelayWhereNoTransactionsAreShown(TestStore kind) {
    try (ExportFixture store = (ExportFixture) kind.newFixture();
        DrivenSource source = following(store)) {
      Transfer.insert(store, "t", List.of("{\"id\":1}"));

      assertThat(source.validate().get(DELAY)).contains("could skip rows", "open transactions");
      assertThat(source.runUntilFailure()).contains(DELAY);
      source.set(DELAY, 0).start().awaitExactly(1);
    }
  }

  @Test
  void waitsForATransactionOfPostgresThroughPlainJdbc() throws SQLException {
    try (PlainPostgresFixture store = new PlainPostgresFixture();
        DrivenSource source = following(store);
        Connection slow = connect(store.settings());
        Statement session = slow.createStatement()) {
      assertThat(source.validate()).isEmpty();
      session.execute("BEGIN; INSERT INTO t VALUES (1)");
      store.execute("INSERT INTO t VALUES (2)");

      source.set(DELAY, 0).start().assertIdle();
      session.execute("COMMIT");

      assertThat(idsOf(source.awaitExactly(2))).containsExactly(1L, 2L);
    }
  }

  @Test
  void waitsForAnInsertThatClickHouseIsRunning() {
    try (ClickHouseFixture store = new ClickHouseFixture();
        DrivenSource source = following(store)) {
      assertThat(source.validate()).isEmpty();
      var slow =
          CompletableFuture.runAsync(
              () -> store.execute("INSERT INTO t SELECT 1 + sleep(3) + sleep(2.9)"),
              work -> new Thread(work).start());
      String inserts = "SELECT query_id FROM system.processes WHERE query_kind = 'Insert'";
      Await.until("the insert runs", () -> slow.isDone() || !store.values(inserts).isEmpty());
      store.execute("INSERT INTO t VALUES (2)");

      source.set(DELAY, 0).start().awaitExactly(2);

      assertThat(idsOf(source)).containsExactly(1L, 2L);
    }
  }

  private static DrivenSource following(ExportFixture store) {
    store.createKeyedTable("t", List.of("id"), INT64.named("id", NOT_NULL));
    return new DrivenSource(store.settings()).set("mode", "incrementing");
  }

  private static List<Long> idsOf(DrivenSource source) {
    return source.texts().stream().map(ExportedRecords::idOf).toList();
  }

  private static Connection connect(Map<String, String> settings) throws SQLException {
    return DriverManager.getConnection(
        settings.get("connection.url"),
        settings.get("connection.user"),
        settings.get("connection.password"));
  }
}
