package io.penstock.testing.postgres;

import static org.assertj.core.api.Assertions.assertThat;

import io.penstock.cli.demo.cluster.Wait;
import io.penstock.testing.driver.TaskDriver;
import io.penstock.testing.fixture.Backup;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The checks of dead letters, topics and consumer groups, which are the same for every store. */
class DeliveryChecksIT extends PostgresScenario {
  private static final String RECREATED = "Topic t was re-created or truncated";
  private static final String GONE = "stored offset of t-0 is gone";

  @BeforeEach
  void createTableAndTenRecords() {
    createNumbersTable();
    produceNumbers(T0, 0, 10);
  }

  @ParameterizedTest
  @ValueSource(strings = {"exactly_once", "at_least_once"})
  void passesNoRecordWhoseDeadLetterIsTooLarge(String guarantee) {
    produce("{'n':'" + "x".repeat(5000) + "'}", "{'n':10}");
    sink.set("delivery.guarantee", guarantee).tolerateErrors().deadLetters().limitValuesTo(1000);

    assertThat(sink.loadUntilFailure()).contains("t-0@10", "producer.override.max.request.size");
    assertThat(sink.groupOffsets().get(T0)).isLessThanOrEqualTo(10);

    sink.deadLetters().limitValuesTo(10_000);
    sink.load();
    assertNumbers(0, 11);
    assertThat(sink.deadLetters().offsets()).containsExactly(10L);
  }

  @Test
  void boundsTheReasonInADeadLetter() {
    store.execute(
        "CREATE FUNCTION refuse() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN"
            + " RAISE check_violation USING MESSAGE = repeat('x', 100000); END $$",
        "CREATE TRIGGER refuse BEFORE INSERT ON t FOR EACH ROW WHEN (NEW.n = 5)"
            + " EXECUTE FUNCTION refuse()");

    sink.tolerateErrors().load();

    assertOneDeadLetter("t-0@5");
    assertThat(sink.deadLetters().reasons().get(0)).hasSizeLessThan(2100);
  }

  @Test
  void refusesDeadLettersThatAreNeverAcknowledged() {
    String acks = "producer.override.acks";

    assertThat(sink.tolerateErrors().set(acks, 0).validate()).containsOnlyKeys(acks);
  }

  @Test
  void findsARecreatedTopicWhoseLastLoadedOffsetHoldsNoRecord() {
    sink.load();
    recreateWithThirtyRecords();
    log.compact(T0, 9);

    assertThat(sink.set("transforms", "edited").loadUntilFailure()).contains(RECREATED);
    assertNumbers(0, 10);
  }

  @Test
  void findsATopicRecreatedUnderAnOffsetThatTheUserSet() {
    sink.alterOffset(T0, 10);
    TaskDriver task = sink.start().drain();
    recreateWithThirtyRecords();

    assertThat(task.awaitFailure()).contains(RECREATED);
    assertThat(sink.loadUntilFailure()).contains(RECREATED);
    assertNumbers(0, 0);
  }

  @Test
  void findsATopicRecreatedDuringASilenceOnBrokersWithoutTopicIds() {
    log.hideTopicIds();
    TaskDriver task = sink.start().drain();
    Duration silence = Duration.ofMillis(2100);

    Wait.sleep(silence);
    produceNumbers(T0, 10, 12);
    task.drain();
    recreateWithThirtyRecords();
    Wait.sleep(silence);

    assertThat(task.awaitFailure()).contains(RECREATED);
    assertThat(sink.loadUntilFailure()).contains(RECREATED);
    assertNumbers(0, 12);
  }

  @Test
  void losesNoOtherPartitionsFirstRecordsWhenAGapCannotBeExplained() {
    TaskDriver task = sink.startTask().assign(T0, T1).drain();
    Wait.sleep(Duration.ofMillis(2100));
    produceNumbers(T0, -2, 0);
    log.compact(T0, 10);
    log.compact(T0, 11);
    produceNumbers(T0, 10, 20);
    produceNumbers(T1, 20, 30);
    log.ignoreOffsetRequests();

    task.drain();

    assertNumbers(0, 30);
  }

  @Test
  void loadsPartitionsThatConnectNeverOpened() {
    sink.load();
    sink.commitToGroup(T0, new OffsetAndMetadata(4));
    TopicPartition opened = new TopicPartition("t", 2);
    TaskDriver task = sink.startTask().assign(opened).drain();
    produceNumbers(opened, 10, 20);
    produceNumbers(T0, 20, 30);
    produceNumbers(T1, 30, 40);

    task.assignWithoutOpening(T0).assignWithoutOpening(T1).drain();

    assertNumbers(0, 40);
  }

  @Test
  void loadsAPausedPartitionThatComesBackUnopened() {
    TaskDriver task = sink.set("sources.concurrency", "never").startTask().assign(T0, T1);
    task.runUntil("a partition is paused", () -> !task.paused().isEmpty());
    produceNumbers(T0, 10, 20);
    produceNumbers(T1, 20, 30);

    task.revoke(T0, T1);
    task.assignWithoutOpening(T0).assignWithoutOpening(T1).drain();

    assertNumbers(0, 30);
  }

  @Test
  void findsALogThatWasTruncatedAndHasGrownAgain() {
    sink.load();
    log.truncateTo(T0, 5);
    produceNumbers(T0, 10, 40);

    assertThat(sink.loadUntilFailure()).contains(RECREATED);
    assertNumbers(0, 10);
  }

  @Test
  void readsARecreatedTopicFromItsStartWhenAtLeastOnceIsChosen() {
    TaskDriver task = sink.set("delivery.guarantee", "at_least_once").start().drain();
    recreateWithThirtyRecords();

    task.drain();

    assertNumbers(0, 40);
  }

  @Test
  void goesOnWhenATransformSetsAnotherTimestampEachTime() {
    AtomicLong clock = new AtomicLong();
    sink.set("transforms", "restamp").set("transforms.restamp.type", "com.example.Restamp");
    sink.transform(
        r -> r.newRecord("t", 0, null, null, r.valueSchema(), r.value(), clock.incrementAndGet()));
    sink.load();
    produceNumbers(T0, 10, 20);

    sink.load();

    assertNumbers(0, 20);
  }

  @Test
  void keepsTheStopOfARunningTaskWhoseOffsetIsGone() {
    TaskDriver task = sink.set("offsets.check.interval.ms", 50).start().drain();

    store.execute("DELETE FROM penstock_offsets");

    assertThat(task.awaitFailure()).contains(GONE);
    assertThat(sink.loadUntilFailure()).contains(GONE);
    sink.alterOffset(T0, 10);
    sink.load();
    assertNumbers(0, 10);
  }

  @Test
  void stopsWhereTheFirstReleaseHadPassedRecordsAndNothingIsStored() {
    sink.commitToGroup(T0, new OffsetAndMetadata(10, "7"));

    assertThat(sink.loadUntilFailure()).contains("earlier release", "to 10 to go on");
    assertThat(sink.loadUntilFailure()).contains("earlier release", "to 10 to go on");
  }

  @Test
  void goesOnWhereTheFirstReleaseHadPassedNoRecordThatIsLeft() {
    log.expireBefore(T0, 4);
    sink.commitToGroup(T0, new OffsetAndMetadata(4, "7"));

    sink.load();

    assertNumbers(4, 10);
  }

  @Test
  void takesOverAGroupThroughRestartsButNotAgainAfterARestore() {
    sink.commitToGroup(T0, new OffsetAndMetadata(10));
    sink.load();
    Backup backup = store.backup();
    produceNumbers(T0, 10, 20);
    sink.load();
    assertNumbers(10, 20);

    backup.restore();

    assertThat(sink.loadUntilFailure()).contains(GONE);
  }

  @Test
  void takesOverTheGroupOfAPipelineWithAnotherOffsetsName() {
    sink.load();
    produceNumbers(T0, 10, 20);

    sink.set("offsets.name", "successor").load();

    assertNumbers(0, 20);
  }

  private void recreateWithThirtyRecords() {
    log.recreate(T0);
    produceNumbers(T0, 10, 40);
  }
}
