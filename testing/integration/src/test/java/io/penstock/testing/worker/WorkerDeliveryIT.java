package io.penstock.testing.worker;

import static io.penstock.testing.worker.Deployment.assertNumbers;
import static io.penstock.testing.worker.Deployment.json;
import static io.penstock.testing.worker.Deployment.numbers;
import static org.assertj.core.api.Assertions.assertThat;

import io.penstock.cli.demo.cluster.Kafka;
import io.penstock.cli.demo.cluster.Wait;
import io.penstock.testing.fixture.Backup;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The checks that rest on how a real worker and its clients are built. */
class WorkerDeliveryIT extends WorkerScenario {
  private static final String NOT_WRITTEN = "dead letter could not be written";

  /** It fits into a topic, but not with a dead letter's headers. */
  private static final String HUGE = "x".repeat(1_048_300);

  @BeforeEach
  void createTable() {
    store.execute("CREATE TABLE t (n bigint, v text)");
    // Otherwise the task could create a deleted topic before the test does.
    sink.set("consumer.override.allow.auto.create.topics", false);
  }

  @Test
  void stopsAtADeadLetterThatIsTooLargeUntilItFits() {
    createDeadLetterTopic(2 << 20);
    sink.keepDeadLetters()
        .fill(json("{'n':0}", "{'n':'x','v':'" + HUGE + "'}", "{'n':1}"))
        .deploy();

    assertStopsAgainAndAgain(NOT_WRITTEN, sink.partition + "@1", "max.request.size");
    assertThat(KAFKA.committedBy(sink.name)).isLessThanOrEqualTo(1);

    sink.stop();
    sink.set("producer.override.max.request.size", 2 << 20).deploy();
    resumeUntil(3);
    assertNumbers(store, 0, 2);
    assertThat(sink.deadLetters()).hasSize(1);
  }

  @Test
  void stopsAtADeadLetterThatTheBrokerRefuses() {
    createDeadLetterTopic(1000);
    sink.keepDeadLetters().fill(json("{'n':'" + "x".repeat(2000) + "'}", "{'n':1}")).deploy();

    assertThat(sink.awaitFailure()).contains("RecordTooLargeException");
    assertThat(store.rows("t")).isEmpty();
  }

  /** The producer refuses the larger record, and the broker the smaller one. */
  @ParameterizedTest
  @ValueSource(ints = {2000, 1_048_300})
  void stopsAtAConvertersErrorWhoseDeadLetterIsRefused(int size) {
    createDeadLetterTopic(1000);
    sink.convertJson().set("value.converter.schemas.enable", false).keepDeadLetters();
    sink.fill(json("{" + "x".repeat(size), "{'n':1}")).deploy();

    assertThat(sink.awaitFailure()).contains("converter", NOT_WRITTEN);
    assertThat(store.rows("t")).isEmpty();
    assertThat(KAFKA.committedBy(sink.name)).isZero();
  }

  @Test
  void passesAConvertersErrorOnceItsDeadLetterIsWritten() {
    sink.convertJson().set("value.converter.schemas.enable", false).keepDeadLetters();

    sink.fill(json("{'n':0}", "{", "{'n':'x'}", "{'n':1}")).deploy().awaitCommitted(4);

    assertNumbers(store, 0, 2);
    assertThat(sink.deadLetters()).hasSize(2);
  }

  @Test
  void stopsAtATopicThatIsRecreatedWhileTheConnectorIsPaused() {
    sink.fill(numbers(0, 1000)).deploy().awaitCommitted(1000);
    pause();

    recreateTopic(numbers(1000, 4000));
    WORKER.rest().resume(sink.name);

    assertStopsAgainAndAgain("was re-created");
    assertNumbers(store, 0, 1000);
    sink.stop();
    WORKER.rest().resetOffsets(sink.name);
    resumeUntil(3000);
    assertNumbers(store, 0, 4000);
  }

  @Test
  void stopsAtATopicThatIsRecreatedWhileALockHoldsTheTaskBack() throws SQLException {
    sink.set("block.rows", 1).fill(numbers(0, 100)).deploy().awaitCommitted(100);
    try (Connection holder = store.database().connect();
        Statement lock = holder.createStatement()) {
      holder.setAutoCommit(false);
      lock.execute("LOCK TABLE t");
      sink.append(numbers(100, 200));
      sink.await(
          "the task waits for the lock",
          () -> !store.query("SELECT 1 FROM pg_locks WHERE NOT granted").isEmpty());
      recreateTopic(numbers(1000, 4000));
    }

    assertStopsAgainAndAgain("was re-created");
    assertThat(store.query("SELECT n FROM t WHERE n >= 1000")).isEmpty();
  }

  @Test
  void takesOverAGroupButStopsWhenItsOwnStateIsRestoredAway() {
    Backup backup = store.backup();
    sink.fill(numbers(0, 100));
    Kafka.await(
        KAFKA
            .admin()
            .alterConsumerGroupOffsets(
                "connect-" + sink.name, Map.of(sink.partition, new OffsetAndMetadata(40)))
            .all());
    sink.deploy().awaitCommitted(100);
    assertNumbers(store, 40, 100);
    sink.stop();

    backup.restore();
    WORKER.rest().resume(sink.name);

    assertStopsAgainAndAgain("is gone from the state table");
    sink.stop();
    WORKER.rest().alterOffset(sink.name, sink.partition, 40);
    resumeUntil(100);
    assertNumbers(store, 40, 100);
  }

  @Test
  void reportsRecordsThatExpiredDuringAPause() {
    sink.fill(numbers(0, 100)).deploy().awaitCommitted(100);
    pause();
    // Long enough to count as a silence, and for the consumer's last fetch to end.
    Wait.sleep(Duration.ofSeconds(3));
    sink.append(numbers(1000, 1040));
    sink.append(numbers(100, 110));
    Kafka.await(
        KAFKA
            .admin()
            .deleteRecords(Map.of(sink.partition, RecordsToDelete.beforeOffset(140)))
            .all());

    resumeUntil(150);

    assertNumbers(store, 0, 110);
    assertThat(WORKER.log()).contains("Offsets 100 to 139 of " + sink.partition + " expired");
  }

  private void pause() {
    WORKER.rest().pause(sink.name);
    Wait.until(
        "the task is paused",
        () -> WORKER.rest().status(sink.name).at("/tasks/0/state").asText().equals("PAUSED"));
  }

  private void assertStopsAgainAndAgain(String... message) {
    assertThat(sink.awaitFailure()).contains(message);
    sink.stop();
    WORKER.rest().resume(sink.name);
    assertThat(sink.awaitFailure()).contains(message);
  }

  private void createDeadLetterTopic(int maxBytes) {
    NewTopic topic =
        new NewTopic(sink.name + "-dead", 1, (short) 1)
            .configs(Map.of("max.message.bytes", Integer.toString(maxBytes)));
    Kafka.await(KAFKA.admin().createTopics(List.of(topic)).all());
  }

  private void recreateTopic(List<byte[]> values) {
    Kafka.await(KAFKA.admin().deleteTopics(List.of(sink.name)).all());
    sink.fill(values);
  }

  private void resumeUntil(long offset) {
    WORKER.rest().resume(sink.name);
    sink.awaitCommitted(offset);
  }
}
