package io.penstock.testing.postgres;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.penstock.testing.contract.export.ExportScenario;
import io.penstock.testing.contract.export.ExportedRecords;
import io.penstock.testing.export.BusyWriters;
import io.penstock.testing.servers.PostgresDatabase;
import io.penstock.testing.servers.PostgresServer;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The export runs as a role that may only select, with default settings, while another writes. */
class PostgresLateCommitsIT extends ExportScenario<PostgresFixture> {
  private static final String DELAY = "timestamp.delay.interval.ms";
  private static final String INSERT = "INSERT INTO t DEFAULT VALUES";

  PostgresLateCommitsIT() {
    super(new PostgresFixture());
  }

  @ParameterizedTest
  @ValueSource(strings = {"incrementing", "timestamp", "timestamp+incrementing"})
  void waitsForAnOpenTransactionButNotForOneThatRolledBack(String mode) throws SQLException {
    follow(mode, "id bigserial PRIMARY KEY, at timestamptz NOT NULL DEFAULT now()");
    try (Connection slow = store.database().connect();
        Statement session = slow.createStatement()) {
      session.execute("BEGIN; " + INSERT);
      store.execute(INSERT);
      assertIdleForLongerThanTheClocksMargin();
      session.execute("COMMIT");
      source.awaitExactly(2);
      session.execute("BEGIN; " + INSERT + "; ROLLBACK; " + INSERT);
    }
    source.awaitExactly(3);

    assertThat(ids()).containsExactly(1L, 2L, 4L);
    assertThat(source.declaresExactlyOnce()).isTrue();
  }

  @Test
  void waitsForATransactionThatHasItsTimeButHasNotWrittenYet() throws SQLException {
    follow("timestamp", "id serial PRIMARY KEY, at timestamptz NOT NULL DEFAULT now()");
    try (Connection slow = store.database().connect();
        Statement session = slow.createStatement()) {
      session.execute("BEGIN");
      store.execute(INSERT);
      assertIdleForLongerThanTheClocksMargin();
      session.execute(INSERT + "; COMMIT");
    }
    source.awaitExactly(2);

    assertThat(ids()).containsExactly(2L, 1L);
  }

  @Test
  void waitsForATransactionThatGoesOnAsAPreparedOne() throws SQLException {
    follow("incrementing", "id int GENERATED ALWAYS AS IDENTITY PRIMARY KEY");
    String name = "'" + store.database().name() + "'";
    try (Connection slow = store.database().connect();
        Statement session = slow.createStatement()) {
      session.execute("BEGIN; " + INSERT);
      store.execute(INSERT);
      source.assertIdle();
      session.execute("PREPARE TRANSACTION " + name);
    }
    try {
      source.assertIdle();
    } finally {
      store.execute("COMMIT PREPARED " + name);
    }
    source.awaitExactly(2);

    assertThat(ids()).containsExactly(1L, 2L);
  }

  @Test
  void doesNotWaitForOtherDatabases() throws SQLException {
    try (Connection other = PostgresServer.shared().newDatabase().connect();
        Statement session = other.createStatement()) {
      session.execute("BEGIN; CREATE TABLE t (id int)");
      follow("incrementing", "id serial PRIMARY KEY");
      store.execute(INSERT);

      source.awaitExactly(1);
    }
  }

  /** The server rounds times both ways, and a later row can have a lower key in the same second. */
  @ParameterizedTest
  @CsvSource({
    "timestamptz(0) DEFAULT now(),UTC",
    "timestamp(0) DEFAULT now() + interval '0',America/Denver"
  })
  void missesNoRowOfACoarseClockAmongBusyWriters(String column, String zone) {
    source.set(DELAY, 250);
    follow(
        "timestamp",
        "k uuid PRIMARY KEY DEFAULT md5(random()::text)::uuid, id serial, at "
            + column
            + " NOT NULL");
    BusyWriters writers = new BusyWriters(store.database(), zone);
    try (writers) {
      source.runUntil("rows have come", () -> !source.records().isEmpty());
      source.crashAt(source.records().size() + 5);
      source.start();
    }
    source.awaitExactly(store.rows("t", "id").size());

    assertThat(ids()).containsExactlyInAnyOrderElementsOf(ExportedRecords.ids(store));
  }

  @Test
  void followsLocalTimesInTheConfiguredZone() {
    source.set("db.timezone", "Asia/Tokyo");
    store.execute("SET TIME ZONE 'Asia/Tokyo'");
    follow("timestamp", "id serial PRIMARY KEY, at timestamp NOT NULL DEFAULT LOCALTIMESTAMP");

    store.execute(INSERT);

    source.awaitExactly(1);
  }

  @ParameterizedTest
  @ValueSource(strings = {"CACHE 20", "CYCLE", "INCREMENT -1", "INCREMENT 50"})
  void refusesASequenceThatHandsOutLowIdsLateUnlessThereIsADelay(String option) {
    store.execute(
        "CREATE TABLE t (id int GENERATED ALWAYS AS IDENTITY (" + option + ") PRIMARY KEY)",
        INSERT);
    source.set(store.newReader().settings()).set("mode", "incrementing");

    assertThat(source.validate().get(DELAY)).contains("could skip rows", "CACHE");
    assertThat(source.runUntilFailure()).contains(DELAY);

    source.set(DELAY, 1).start().awaitExactly(1);
  }

  @Test
  void refusesTheServersLocalTimesUntilTheirZoneIsNamed() {
    store.execute("CREATE TABLE t (at timestamp NOT NULL DEFAULT now())", INSERT);
    source.set("mode", "timestamp").set("timestamp.column.name", "at");
    assertThat(source.validate().get("db.timezone")).contains("clocks go back");
    source.set("db.timezone", "UTC").start().awaitExactly(1);
  }

  @Test
  void refusesATableThatASubscriptionFillsUnlessThereIsADelay() {
    PostgresDatabase own = store.database();
    store.execute(
        "CREATE TABLE t (id serial PRIMARY KEY) PARTITION BY RANGE (id)",
        "CREATE TABLE part PARTITION OF t DEFAULT",
        INSERT,
        "CREATE PUBLICATION p FOR TABLE t",
        "CREATE SUBSCRIPTION s CONNECTION 'host=%s port=%s dbname=%s user=%s password=%s' PUBLICATION p WITH (enabled = false, create_slot = false, slot_name = NONE)"
            .formatted(own.host(), own.port(), own.name(), own.user(), own.password()));
    source.set(store.newReader().settings()).set("mode", "incrementing");
    for (String table : List.of("part", "t")) {
      assertThat(source.set("table.whitelist", table).validate().get(DELAY))
          .contains("subscription");
    }
    source.set(DELAY, 1).start().awaitExactly(1);
  }

  @Test
  void refusesAStandbyUnlessThereIsADelay() {
    source
        .set(PostgresServer.startStandby().settings())
        .query("SELECT generate_series(1, 3) AS id");
    source
        .set("mode", "incrementing")
        .set("incrementing.column.name", "id")
        .set("validate.non.null", false);

    assertThat(source.runUntilFailure()).contains("standby", DELAY);

    source.set(DELAY, 1).start().awaitExactly(3);
  }

  @Test
  void delaysAColumnThatTheApplicationFillsAndPromisesNoMoreThanItIsTold() {
    follow("timestamp", "id serial PRIMARY KEY, at timestamptz NOT NULL");
    store.execute(
        "INSERT INTO t (at) VALUES (now() - interval '1 hour'), (now() + interval '1 hour')");

    source.awaitExactly(1);

    assertThat(source.declaresExactlyOnce()).isFalse();
    assertThat(source.set(DELAY, 60_000).declaresExactlyOnce()).isTrue();
  }

  @Test
  void stopsWhenNewRowsComeBehindTheCursorButNotWhenTheNewestAreDeleted() {
    follow("incrementing", "id serial PRIMARY KEY");
    store.execute("INSERT INTO t SELECT FROM generate_series(1, 1000)");
    source.awaitExactly(1000);
    store.execute("DELETE FROM t WHERE id > 990");
    source.assertIdle();
    store.execute("TRUNCATE t RESTART IDENTITY");

    assertThatThrownBy(
            () ->
                source.runUntil(
                    "the task fails",
                    () -> {
                      store.execute(INSERT);
                      source.assertIdle();
                      return false;
                    }))
        .hasMessageContaining("counter was restarted");
    assertThat(source.set(store.settings()).runUntilFailure()).contains("counter was restarted");
  }

  @Test
  void holdsNoTransactionOrLockBetweenPolls() {
    source.set("poll.interval.ms", 3_600_000);
    store.execute("CREATE TABLE t (id serial PRIMARY KEY)", INSERT);
    source.set("mode", "incrementing").start().awaitExactly(1);

    assertThat(
            store.values(
                "SELECT state FROM pg_stat_activity WHERE datname = current_database() AND application_name LIKE 'penstock%'"))
        .containsOnly("idle");
    store.execute("SET lock_timeout = '2s'", "ALTER TABLE t ADD s text");
  }

  private void follow(String mode, String columns) {
    store.execute("CREATE TABLE t (" + columns + ")");
    source.set(store.newReader().settings()).set("mode", mode);
    source.set("timestamp.column.name", mode.contains("timestamp") ? "at" : "").start();
  }

  private void assertIdleForLongerThanTheClocksMargin() {
    source.assertIdle();
    source.assertIdle();
  }
}
