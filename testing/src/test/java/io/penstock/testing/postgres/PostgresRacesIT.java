package io.penstock.testing.postgres;

import static io.penstock.testing.contract.Spelling.row;
import static io.penstock.testing.driver.DrivenSink.inBackground;
import static org.assertj.core.api.Assertions.assertThat;

import io.penstock.testing.driver.Await;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Another writer adds a key while an upsert that cannot use ON CONFLICT is under way. */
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
    for (int id = 0; id < 100; id++) {
      produce("{'id':" + id + ",'a':5}");
    }

    loadAgainst("SELECT FROM t FOR UPDATE", RIVAL_ROW);

    assertThat(store.rows("t", "a")).hasSize(100).containsOnly(row(5));
    assertThat(store.values("SELECT b FROM t WHERE id = 1")).containsExactly("7");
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
