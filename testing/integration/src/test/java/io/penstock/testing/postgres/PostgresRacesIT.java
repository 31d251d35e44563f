package io.penstock.testing.postgres;

import static io.penstock.testing.driver.DrivenSink.inBackground;
import static io.penstock.testing.fixture.Spelling.row;
import static org.assertj.core.api.Assertions.assertThat;

import io.penstock.testing.driver.Await;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.postgresql.PGConnection;

/**
 * Another writer adds or removes a key while an upsert that cannot use ON CONFLICT is under way.
 */
class PostgresRacesIT extends PostgresScenario {
  private static final String RIVAL_ROW = "INSERT INTO t (id, b) VALUES (1, 7)";

  PostgresRacesIT() {
    store.execute("CREATE TABLE t (id int PRIMARY KEY, a int, b int CHECK (b > 0))");
    sink.set("insert.mode", "upsert");
  }

  @ParameterizedTest
  @ValueSource(strings = {"auto", "jdbc"})
  void theRowIsNotYetCommittedWhenTheUpsertLooks(String storeName) throws SQLException {
    produce("{'id':1,'a':5}");
    sink.set("store", storeName);

    loadAgainst(RIVAL_ROW, "SELECT");

    assertThat(store.rows("t")).containsExactly(row(1, 5, 7));
  }

  @Test
  void theRowIsCommittedWhileASingleUpsertRuns() throws SQLException {
    store.execute(
        "CREATE FUNCTION gate() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN PERFORM pg_advisory_xact_lock(1); RETURN NULL; END'",
        "CREATE TRIGGER gate BEFORE INSERT OR UPDATE ON t EXECUTE FUNCTION gate()");
    produce("{'id':1,'a':5}");

    loadAgainst("SELECT pg_advisory_xact_lock(1)", RIVAL_ROW);

    assertThat(store.rows("t")).containsExactly(row(1, 5, 7));
  }

  @Test
  void theRowIsCommittedWhileASetOfUpsertsRuns() throws SQLException {
    store.execute("INSERT INTO t (id) VALUES (0)");
    produceUpserts(0, 100);

    loadAgainst("SELECT FROM t FOR UPDATE", RIVAL_ROW);

    assertThat(store.rows("t", "a")).hasSize(100).containsOnly(row(5));
    assertThat(store.values("SELECT b FROM t WHERE id = 1")).containsExactly("7");
  }

  @ParameterizedTest
  @CsvSource({"auto, 1", "auto, 100", "jdbc, 1", "jdbc, 100"})
  void theRowIsRemovedWhileTheUpsertWaitsForIt(String storeName, int records) throws SQLException {
    store.execute(RIVAL_ROW);
    produceUpserts(1, records);
    sink.set("store", storeName);

    loadAgainst("DELETE FROM t", "SELECT");

    assertThat(store.rows("t", "a", "b")).hasSize(records).containsOnly(row(5, null));
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 100})
  void theRowIsReplacedWhileTheUpsertWaitsForIt(int records) throws SQLException {
    store.execute("INSERT INTO t (id) VALUES (1)");
    produceUpserts(1, records);

    loadAgainst("DELETE FROM t", RIVAL_ROW);

    assertThat(store.rows("t", "a")).hasSize(records).containsOnly(row(5));
    assertThat(store.values("SELECT b FROM t WHERE id = 1")).containsExactly("7");
  }

  @ParameterizedTest
  @CsvSource({
    "auto, v, upsert, 1",
    "auto, t, update, 1",
    "auto, t, update, 100",
    "jdbc, t, upsert, 100",
    "jdbc, t, update, 1"
  })
  void aRowThatWasNotLockedIsReplacedWhileItsUpdateWaits(
      String storeName, String table, String mode, int records) throws SQLException {
    store.execute("INSERT INTO t (id) VALUES (1)", "CREATE VIEW v AS SELECT * FROM t");
    produceUpserts(1, records);
    sink.set("store", storeName)
        .set("table.name.format", table)
        .set("insert.mode", mode)
        .set("pk.mode", "record_value")
        .set("pk.fields", "id");
    loadAgainst("DELETE FROM t", RIVAL_ROW);
    assertThat(store.query("SELECT a, b FROM t WHERE id = 1")).containsExactly(row(5, 7));
  }

  @Test
  void theRowOfAViewIsRemovedWhileTheUpsertWaitsForIt() throws SQLException {
    store.execute(RIVAL_ROW, "CREATE VIEW v AS SELECT * FROM t");
    produceUpserts(1, 1);
    sink.set("table.name.format", "v").set("pk.mode", "record_value").set("pk.fields", "id");

    loadAgainst("DELETE FROM t", "SELECT");

    assertThat(store.rows("t")).containsExactly(row(1, 5, null));
  }

  @Test
  void eachRowOfOneMessageMayLoseARace() throws SQLException {
    produce("1,5\n2,5");
    sink.set("value.format", "csv").set("csv.columns", "id,a");
    CompletableFuture<Void> loading;
    try (Connection first = holdLocksOf(RIVAL_ROW);
        Connection second = holdLocksOf("INSERT INTO t (id, b) VALUES (2, 7)")) {
      loading = inBackground(sink::load);
      for (Connection rival : List.of(first, second)) {
        int pid = rival.unwrap(PGConnection.class).getBackendPID();
        Await.until(
            "the sink waits", () -> store.sinkBackendHas(pid + " = ANY (pg_blocking_pids(pid))"));
        rival.commit();
      }
    }
    loading.join();

    assertThat(store.rows("t", "a", "b")).containsExactly(row(5, 7), row(5, 7));
  }

  private void produceUpserts(int firstId, int count) {
    for (int id = firstId; id < firstId + count; id++) {
      produce("{'id':" + id + ",'a':5}");
    }
  }

  /** The rival holds the load up with its first statement, and then runs its last and commits. */
  private void loadAgainst(String first, String last) throws SQLException {
    CompletableFuture<Void> loading;
    try (Connection rival = holdLocksOf(first);
        Statement statement = rival.createStatement()) {
      loading = inBackground(sink::load);
      Await.until("the sink waits", () -> store.sinkBackendHas("wait_event_type = 'Lock'"));
      statement.execute(last);
      rival.commit();
    }
    loading.join();
  }
}
