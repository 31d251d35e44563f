package io.penstock.testing.mariadb;

import static io.penstock.testing.driver.DrivenSink.allAtOnce;
import static org.assertj.core.api.Assertions.assertThat;

import io.penstock.testing.contract.SinkScenario;
import io.penstock.testing.driver.Await;
import io.penstock.testing.driver.DrivenSink;
import io.penstock.testing.driver.TaskDriver;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

/** Two writers of one key, where an upsert takes two statements. */
class MariaDbRacesIT extends SinkScenario<MariaDbFixture> {
  private static final String AT_THE_GATE =
      "SELECT id FROM information_schema.processlist WHERE db = DATABASE() AND state = 'User lock'";

  MariaDbRacesIT() {
    super(new MariaDbFixture());
  }

  @Test
  void anUpsertReachesARowThatAnotherWriterCommitsMeanwhile() throws SQLException {
    store.execute("CREATE TABLE t (id INT PRIMARY KEY, code INT UNIQUE, a INT, b INT)");
    produce("{'id':1,'a':5}");
    try (Connection other = store.database().connect("");
        Statement statement = other.createStatement()) {
      statement.execute("BEGIN");
      statement.execute("INSERT INTO t (id, b) VALUES (1, 7)");
      CompletableFuture<Void> load =
          DrivenSink.inBackground(sink.set("insert.mode", "upsert")::load);
      Await.until("the upsert waits", () -> store.status("Innodb_row_lock_current_waits") > 0);
      statement.execute("COMMIT");
      load.join();
    }

    assertThat(store.rows("t", "a", "b")).containsExactly(List.of("5", "7"));
  }

  @Test
  void noUpsertIsLostWhileTwoTasksAddTheSameKeys() {
    store.execute("CREATE TABLE t (id INT PRIMARY KEY, code INT UNIQUE, a INT, b INT)");
    for (int id = 0; id < 1500; id++) {
      produce(T0, "{'id':" + id + ",'a':5}");
      produce(T1, "{'id':" + id + ",'b':7}");
    }
    sink.set("insert.mode", "upsert").set("block.rows", 1).set("commit.rows", 1);

    allAtOnce(List.of(sink.startTask().assign(T0), sink.startTask().assign(T1)), TaskDriver::drain);

    assertThat(store.rows("t", "a", "b")).hasSize(1500).containsOnly(List.of("5", "7"));
  }

  @Test
  void anUpsertReachesARowThatIsAddedBetweenItsLookAndItsInsert() throws SQLException {
    store.execute(
        "CREATE TABLE t (id INT PRIMARY KEY, code INT UNIQUE, a INT, b INT)",
        "CREATE TRIGGER gate BEFORE INSERT ON t FOR EACH ROW DO GET_LOCK(DATABASE(), 60)");
    produce("{'id':1,'a':5}");
    CompletableFuture<Void> load;
    try (Connection other = store.database().connect("");
        Statement statement = other.createStatement()) {
      statement.execute("DO GET_LOCK(DATABASE(), 60)");
      load = DrivenSink.inBackground(sink.set("insert.mode", "upsert")::load);
      Await.until("the upsert has found no row", () -> !store.values(AT_THE_GATE).isEmpty());
      statement.execute("INSERT INTO t (id, b) VALUES (1, 7)");
    }
    load.join();

    assertThat(store.rows("t", "a", "b")).containsExactly(List.of("5", "7"));
  }
}
