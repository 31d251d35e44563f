package io.penstock.testing.postgres;

import static io.penstock.testing.driver.DrivenSink.inBackground;
import static io.penstock.testing.fixture.ColumnType.TEXT;
import static org.assertj.core.api.Assertions.assertThat;

import io.penstock.testing.driver.Await;
import io.penstock.testing.driver.TaskDriver;
import io.penstock.testing.servers.TcpProxy;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Outages are waited out. They reject nothing, and lose or repeat no row. */
class PostgresOutagesIT extends PostgresScenario {
  private final TcpProxy proxy = new TcpProxy(store.database().host(), store.database().port());

  @BeforeEach
  void connectThroughTheProxy() {
    createNumbersTable();
    sink.set(store.database().at(proxy.host(), proxy.port()).settings()).tolerateErrors();
  }

  @AfterEach
  void nothingWasRejected() {
    proxy.close();
    assertThat(sink.deadLetters().all()).isEmpty();
  }

  @Test
  void startsWhileTheServerIsDown() {
    produceNumbers(T0, 0, 10);
    proxy.cutAndRefuse();

    CompletableFuture<Void> load = inBackground(sink::load);
    Await.stays(() -> assertThat(load).isNotDone());
    proxy.heal();
    load.join();

    assertNumbers(0, 10);
  }

  @Test
  void wakesItselfWhenTheServerIsBackOnAnIdleTopic() {
    TaskDriver task = loadTenAndProduceTenMore();
    proxy.cutAndRefuse();

    Await.stays(() -> assertNothingMoves(task));
    proxy.heal();
    task.runUntil("the rows are stored", () -> numbers("t").size() >= 20);

    assertNumbers(0, 20);
  }

  @Test
  void asksTheStoreAfterACommitWhoseReplyWasLost() {
    TaskDriver task = loadTenAndProduceTenMore();

    CompletableFuture<Void> dropped = proxy.dropRepliesAfter("COMMIT\0");
    task.runUntil(
        "the commit has happened unheard", () -> dropped.isDone() && numbers("t").size() == 20);
    proxy.cut();
    produceNumbers(T0, 20, 30);
    task.drain();

    assertNumbers(0, 30);
  }

  @Test
  void waitsForACommitThatIsStillRunningBeforeItResumes() throws SQLException {
    sink.set("postgres.claim.wait.ms", 60_000);
    TaskDriver task = loadTenAndProduceTenMore();
    // A held cursor runs its query during COMMIT, even when constraints are set immediate.
    store.createTrigger(
        "AFTER UPDATE",
        "penstock_offsets",
        """
        IF NEW.next_offset > OLD.next_offset THEN
          EXECUTE format('DECLARE c%s CURSOR WITH HOLD FOR SELECT pg_advisory_xact_lock(1)', NEW.next_offset);
        END IF;
        RETURN NULL;
        """);

    CompletableFuture<Void> load;
    try (Connection gate = holdLocksOf("SELECT pg_advisory_xact_lock(1)")) {
      load = inBackground(task::drain);
      Await.until(
          "COMMIT is running",
          () -> store.sinkBackendHas("query = 'COMMIT' AND wait_event = 'advisory'"));
      proxy.cut();
      Await.until(
          "the new claim waits",
          () -> store.sinkBackendHas("query <> 'COMMIT' AND wait_event_type = 'Lock'"));
      gate.rollback();
    }
    load.join();

    assertNumbers(0, 20);
  }

  @Test
  void givesUpASilentConnection() {
    sink.set("connection.timeout.ms", 1000);
    TaskDriver task = loadTenAndProduceTenMore();

    CompletableFuture<Void> dropped = proxy.dropRepliesAfter("COPY");
    task.drain();

    assertThat(dropped).isDone();
    assertNumbers(0, 20);
  }

  @Test
  void failsOnAStalledNetworkWhenRetriesRunOut() {
    sink.set("connection.timeout.ms", 1000).set("max.retries", 1);
    TaskDriver task = loadTenAndProduceTenMore();
    proxy.stall();

    assertThat(task.awaitFailure()).contains("max.retries");
    assertThat(sink.groupOffsets()).containsEntry(T0, 10L);
    proxy.heal();
    sink.load();

    assertNumbers(0, 20);
  }

  @Test
  void givesUpAConnectionThatTakesNoMoreBytes() {
    store.addColumn("t", TEXT.named("pad"));
    sink.set("connection.timeout.ms", 1000)
        .set("max.retries", 1)
        .set("commit.interval.ms", NEVER)
        .set("block.rows", 1);
    produceNumbers(T0, 0, 1);
    TaskDriver task = sink.start();
    task.runUntil(
        "COPY has begun", () -> store.sinkBackendHas("state = 'active' AND query LIKE '%COPY%'"));

    proxy.stall();
    produce("{'pad':'" + "x".repeat(30_000_000) + "'}");

    assertThat(task.awaitFailure()).contains("max.retries");
  }

  @Test
  void stopsWhileTheNetworkIsStalled() {
    sink.set("connection.timeout.ms", NEVER);
    TaskDriver task = loadTenAndProduceTenMore();
    proxy.stall();
    Await.stays(() -> assertNothingMoves(task));

    task.stop();
    proxy.heal();
    sink.load();

    assertNumbers(0, 20);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"disk_full", "out_of_memory", "deadlock_detected", "query_canceled", "io_error"})
  void retriesErrorsThatAreNotTheDatasFault(String condition) {
    store.execute("CREATE SEQUENCE attempts");
    store.createTrigger(
        "BEFORE INSERT",
        "t",
        "IF NEW.n = 5 AND nextval('attempts') <= 4 THEN RAISE "
            + condition
            + "; END IF; RETURN NEW;");
    produceNumbers(T0, 0, 10);

    sink.load();

    assertNumbers(0, 10);
    assertThat(store.values("SELECT last_value FROM attempts")).containsExactly("5");
  }

  @Test
  void waitsForAReadOnlyServerToTakeWritesAgain() {
    TaskDriver task = loadTenAndProduceTenMore();
    String alter =
        "ALTER DATABASE " + store.database().name() + " SET default_transaction_read_only = ";

    store.execute(alter + "on");
    proxy.cut();
    Await.stays(() -> assertNothingMoves(task));
    store.execute(alter + "off");
    task.drain();

    assertNumbers(0, 20);
  }

  @Test
  void stopsPollingWhileTheTableIsLocked() throws SQLException {
    store.addColumn("t", TEXT.named("pad"));
    range(0, 2000).forEach(n -> produce("{'n':" + n + ",'pad':'" + "x".repeat(10_000) + "'}"));
    TaskDriver task = sink.set("memory.bytes", 2_000_000).start();
    AtomicInteger polled = new AtomicInteger();

    try (Connection lock = holdLocksOf("LOCK t IN SHARE MODE")) {
      Await.until(
          "the task pauses", () -> polled.addAndGet(task.poll(20)) > 0 && !task.paused().isEmpty());
      Await.stays(() -> assertThat(polled.addAndGet(task.poll(20))).isLessThanOrEqualTo(220));
      lock.rollback();
    }
    task.drain();

    assertNumbers(0, 2000);
  }

  private TaskDriver loadTenAndProduceTenMore() {
    produceNumbers(T0, 0, 10);
    TaskDriver task = sink.start().drain();
    produceNumbers(T0, 10, 20);
    return task;
  }

  private void assertNothingMoves(TaskDriver task) {
    task.poll(100);
    task.commit();
    assertNumbers(0, 10);
    assertThat(sink.groupOffsets()).containsEntry(T0, 10L);
  }
}
