package io.penstock.testing.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.penstock.testing.Detour;
import io.penstock.testing.contract.SinkScenario;
import io.penstock.testing.driver.Await;
import io.penstock.testing.driver.DrivenSink;
import io.penstock.testing.driver.DrivenSource;
import io.penstock.testing.driver.TaskDriver;
import io.penstock.testing.fixture.ColumnSpec;
import io.penstock.testing.fixture.ColumnType;
import io.penstock.testing.fixture.SqlFixture;
import io.penstock.testing.jdbc.H2Fixture;
import io.penstock.testing.jdbc.PlainPostgresFixture;
import io.penstock.testing.mariadb.MariaDbFixture;
import io.penstock.testing.postgres.PostgresFixture;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;

/** Connections that die while idle, hang, or stay on a server that has been demoted. */
class ConnectionsIT {
  @Nested
  class ToPostgres extends ServerCases {
    ToPostgres() {
      super(new PostgresFixture());
    }
  }

  @Nested
  class ToPostgresAsAnyDatabase extends ServerCases {
    ToPostgresAsAnyDatabase() {
      super(new PlainPostgresFixture());
    }

    @Test
    void aFrozenWriterLosesItsLocksToTheTimeOut() {
      produceNumbers(T0, 0, 10);
      CompletableFuture<Void> frozen = detour.proxy().stallAt("next_offset = $1");
      sink.set("connection.timeout.ms", 2000);
      TaskDriver zombie = sink.start();
      zombie.runUntil("it holds the lock of a key", frozen::isDone);

      sink.set(store.settings()).load();

      assertNumbers(0, 10);
    }
  }

  @Nested
  class ToMariaDb extends ServerCases {
    ToMariaDb() {
      super(new MariaDbFixture());
    }

    @Override
    String idleTimeOut() {
      return "&sessionVariables=wait_timeout=1";
    }

    @Override
    String sessions() {
      return "SELECT 1 FROM information_schema.processlist WHERE db = DATABASE() AND id <> CONNECTION_ID()";
    }

    @Override
    String demotion() {
      return "SET SESSION TRANSACTION READ ONLY";
    }
  }

  @Nested
  class ToAnH2Server extends Cases {
    ToAnH2Server() {
      super(H2Fixture.served());
    }
  }

  abstract static class Cases extends SinkScenario<SqlFixture> {
    final Detour detour;
    final DrivenSource source;

    Cases(SqlFixture store) {
      super(store);
      store.createTable("t", ColumnType.INT64.named("n", ColumnSpec.Rule.KEY));
      detour = new Detour(store.settings());
      sink.set("connection.url", detour.url()).tolerateErrors();
      source =
          new DrivenSource(store.settings())
              .set("connection.url", detour.url())
              .set("mode", "incrementing")
              .set("timestamp.delay.interval.ms", 1);
    }

    @AfterEach
    void nothingWasRejected() {
      detour.close();
      source.close();
      assertThat(sink.deadLetters().all()).isEmpty();
    }

    @Test
    void aLoadAndAnExportGiveUpOnASilentServer() {
      produceNumbers(T0, 0, 10);
      TaskDriver task =
          sink.set("connection.timeout.ms", 2000).set("max.retries", 1).start().drain();
      source
          .set("connection.timeout.ms", 2000)
          .set("query.retry.attempts", 1)
          .start()
          .awaitExactly(10);
      detour.proxy().stall();
      produceNumbers(T0, 10, 20);

      assertThat(task.awaitFailure()).contains("max.retries");
      assertThatThrownBy(() -> source.awaitExactly(20))
          .hasMessageContaining("query.retry.attempts");
      assertThat(sink.validate()).containsOnlyKeys("connection.url");
    }

    @Test
    void aLoadAndAnExportStopThoughTheServerIsSilent() {
      produceNumbers(T0, 0, 10);
      TaskDriver task = sink.set("connection.timeout.ms", NEVER).start().drain();
      source.set("connection.timeout.ms", NEVER).start().awaitExactly(10);
      detour.proxy().stall();
      produceNumbers(T0, 10, 20);
      Await.stays(() -> task.poll(10));

      task.abandon();
      CompletableFuture<Void> stopping = DrivenSink.inBackground(source::stop);

      assertThat(stopping).succeedsWithin(Duration.ofSeconds(30));
      assertNumbers(0, 10);
    }
  }

  abstract static class ServerCases extends Cases {
    ServerCases(SqlFixture store) {
      super(store);
    }

    /** What makes the server end idle sessions, as the end of a URL. */
    String idleTimeOut() {
      return "?options=-c%20idle_session_timeout=500";
    }

    String sessions() {
      return "SELECT 1 FROM pg_stat_activity WHERE datname = current_database() AND application_name = 'penstock'";
    }

    /** Makes its own session read-only for good, and no other. */
    String demotion() {
      return "SET default_transaction_read_only = on";
    }

    @Test
    void aLoadAndAnExportGoOnAfterTheServerHasEndedThemForIdling() {
      produceNumbers(T0, 0, 10);
      TaskDriver task = sink.set("connection.url", detour.url() + idleTimeOut()).start().drain();
      source
          .set("connection.url", detour.url() + idleTimeOut())
          .set("poll.interval.ms", 2000)
          .start()
          .awaitExactly(10);
      Await.until("the server has ended both", () -> store.query(sessions()).isEmpty());
      produceNumbers(T0, 10, 20);

      task.drain();

      assertNumbers(0, 20);
      source.awaitExactly(20);
    }

    @Test
    void aLoadSurvivesConnectionsThatKeepBreaking() {
      TaskDriver task = sink.set("block.rows", 50).startTask().assign(T0, T1);
      for (int round = 0; round < 16; round++) {
        int before = numbers("t").size();
        produceNumbers(round % 2 == 0 ? T0 : T1, 500L * round, 500L * (round + 1));
        task.runUntil("more rows are stored", () -> numbers("t").size() > before);
        detour.proxy().cut();
      }
      task.drain();

      assertNumbers(0, 8000);
    }

    @Test
    void aLoadLeavesAConnectionThatHasTurnedReadOnly() {
      TaskDriver task = sink.set("commit.sql", demotion()).startTask().assign(T0);
      for (int n = 0; n < 3; n++) {
        produceNumbers(T0, n, n + 1);
        task.drain();
      }

      assertNumbers(0, 3);
    }
  }
}
