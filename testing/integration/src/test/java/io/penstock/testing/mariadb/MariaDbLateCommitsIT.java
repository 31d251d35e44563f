package io.penstock.testing.mariadb;

import static org.assertj.core.api.Assertions.assertThat;

import io.penstock.testing.contract.export.ExportScenario;
import io.penstock.testing.driver.Await;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** With no delay, only the wait for open transactions keeps these rows from being skipped. */
class MariaDbLateCommitsIT extends ExportScenario<MariaDbFixture> {
  private static final String DELAY = "timestamp.delay.interval.ms";
  private static final String INSERT = "INSERT INTO t () VALUES ()";

  MariaDbLateCommitsIT() {
    super(new MariaDbFixture());
  }

  @BeforeEach
  void createTable() {
    store.execute(
        "CREATE TABLE t (id bigint AUTO_INCREMENT PRIMARY KEY, at timestamp(6) NOT NULL DEFAULT now(6))");
    source.set("mode", "incrementing");
  }

  @ParameterizedTest
  @ValueSource(strings = {"incrementing", "timestamp"})
  void waitsForAnOpenTransaction(String mode) throws SQLException {
    source.set("mode", mode).set("timestamp.column.name", mode.equals("timestamp") ? "at" : "");
    assertThat(source.validate()).isEmpty();
    try (Connection slow = store.database().connect("");
        Statement session = slow.createStatement()) {
      session.execute("BEGIN");
      session.execute(INSERT);
      store.execute(INSERT);
      assertIdleThroughSeveralListings();
      session.execute("COMMIT");
    }
    source.awaitExactly(2);

    assertThat(ids()).containsExactly(1L, 2L);
  }

  @Test
  void waitsForAnXaTransactionThatOutlivesItsConnection() throws SQLException {
    String name = "'" + store.database().name() + "'";
    try (Connection slow = store.database().connect("");
        Statement session = slow.createStatement()) {
      session.execute("XA START " + name);
      session.execute(INSERT);
      store.execute(INSERT);
      assertIdleThroughSeveralListings();
      session.execute("XA END " + name);
      session.execute("XA PREPARE " + name);
    }
    try {
      source.assertIdle();
      source.assertIdle();
    } finally {
      store.execute("XA COMMIT " + name);
    }
    source.awaitExactly(2);

    assertThat(ids()).containsExactly(1L, 2L);
  }

  @Test
  void waitsForAStatementThatHasItsTimeButHasNotWrittenYet() {
    String lock = "'" + store.database().name() + "'";
    store.execute("DO GET_LOCK(" + lock + ", 0)");
    var slow =
        CompletableFuture.runAsync(
            () ->
                store
                    .database()
                    .execute("INSERT INTO t (id) VALUES (6 + GET_LOCK(" + lock + ", 60))"),
            work -> new Thread(work).start());
    String waiting = "SELECT ID FROM information_schema.PROCESSLIST WHERE STATE = 'User lock'";
    Await.until("the statement waits", () -> !store.values(waiting).isEmpty());
    store.execute(INSERT);

    source.set("mode", "timestamp").set("timestamp.column.name", "at");
    assertIdleThroughSeveralListings();
    store.execute("DO RELEASE_LOCK(" + lock + ")");
    slow.join();
    source.awaitExactly(2);

    assertThat(ids()).containsExactly(7L, 1L);
  }

  @Test
  void asksAUserWhoCannotSeeTransactionsForAGrantOrADelay() {
    store.execute(INSERT);
    source.set(store.newUser("SELECT"));

    assertThat(source.validate().get(DELAY)).contains("could skip rows", "PROCESS");
    assertThat(source.runUntilFailure()).contains(DELAY);
    source.set(DELAY, 1).start().awaitExactly(1);
  }

  @Test
  void stopsWhenTheCounterHasStartedAgain() {
    store.execute(INSERT, INSERT, INSERT);
    source.set(store.newUser("SELECT")).set(DELAY, 0).start().awaitExactly(3);
    store.execute("DELETE FROM t WHERE id = 3");
    source.start().assertIdle();
    source.stop();

    store.execute("TRUNCATE t", INSERT);

    assertThat(source.runUntilFailure()).contains("counter was restarted");
  }

  private void assertIdleThroughSeveralListings() {
    source.set(DELAY, 0).start();
    for (int i = 0; i < 4; i++) {
      source.assertIdle();
    }
  }
}
