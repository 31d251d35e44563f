package io.penstock.testing.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.penstock.testing.driver.TaskDriver;
import io.penstock.testing.fixture.StoreFixture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a task does when the log, the table or the offsets have changed since it last loaded. */
public abstract class ResumingContract extends SinkScenario<StoreFixture> {
  private static final String NAMES_THE_RESET = "/offsets";

  public ResumingContract(StoreFixture store) {
    super(store);
  }

  @BeforeEach
  void loadAHundredRecords() {
    createNumbersTable();
    produceNumbers(T0, 0, 100);
    sink.load();
  }

  @ParameterizedTest
  @ValueSource(ints = {30, 100, 150})
  void stopsAtARecreatedTopicUntilOffsetsAreReset(int records) {
    log.recreate(T0);
    sink.groupOffsets().clear();
    produceNumbers(T0, 100, 100 + records);

    assertThat(sink.loadUntilFailure()).contains("Topic t was re-created", NAMES_THE_RESET);
    assertNumbers(0, 100);

    sink.resetOffsets();
    sink.load();
    assertNumbers(0, 100 + records);
  }

  @ParameterizedTest
  @ValueSource(ints = {30, 300})
  @EngineOnly
  void stopsAtATopicThatIsRecreatedWhileItRuns(int records) {
    TaskDriver task = sink.start().drain();

    log.recreate(T0);
    produceNumbers(T0, 100, 100 + records);

    assertThat(task.awaitFailure()).contains("Topic t was re-created", NAMES_THE_RESET);
    assertThat(sink.loadUntilFailure()).contains("Topic t was re-created");
    assertNumbers(0, 100);
  }

  @Test
  @EngineOnly
  void goesOnWhenTheLastLoadedRecordWasCompactedAway() {
    produceNumbers(T0, 100, 110);
    log.compact(T0, 99, 100, 102, 103, 104, 106, 107, 108);

    sink.load();

    assertThat(numbers("t")).hasSize(103).endsWith(99L, 101L, 105L, 109L);
  }

  @Test
  @EngineOnly
  void goesOnWhenATransformNowChangesTimestamps() {
    sink.transform(
        r ->
            r.newRecord(r.topic(), r.kafkaPartition(), null, null, r.valueSchema(), r.value(), 7L));
    sink.set("transforms", "restamp").set("transforms.restamp.type", "com.example.Restamp");
    produceNumbers(T0, 100, 110);

    sink.load();

    assertNumbers(0, 110);
  }

  @Test
  @EngineOnly
  void goesOnWhenATransformNowDropsTheLastLoadedRecord() {
    sink.transform(record -> record.kafkaOffset() == 99 ? null : record);
    produceNumbers(T0, 100, 110);

    sink.load();

    assertNumbers(0, 110);
  }

  @Test
  @EngineOnly
  void loadsWhatIsLeftAfterRecordsHaveExpired() {
    produceNumbers(T0, 1000, 1040);
    produceNumbers(T0, 100, 110);
    log.expireBefore(T0, 140);

    sink.load();

    assertNumbers(0, 110);
  }

  @Test
  @EngineOnly
  void neverLetsAResetToLatestSkipRecords() {
    String override = "consumer.override.auto.offset.reset";
    produceNumbers(T0, 1000, 1040);
    produceNumbers(T0, 100, 110);
    log.expireBefore(T0, 140);
    assertThat(sink.set(override, "latest").validate()).containsOnlyKeys(override);

    assertThat(sink.unset(override).onWorkerThatResetsToLatest().loadUntilFailure())
        .contains(override);

    TaskDriver task = sink.onWorkerThatHidesItsConsumer().start();
    AtomicInteger end = new AtomicInteger(110);
    BooleanSupplier keepProducing =
        () -> {
          produceNumbers(T0, end.get(), end.incrementAndGet());
          return false;
        };
    assertThatThrownBy(() -> task.runUntil("the task fails", keepProducing))
        .hasMessageContaining(override);
    sink.set(override, "earliest").load();

    assertNumbers(0, end.get());
  }

  @Test
  @Essential
  void doesNotRemakeAVanishedTableUntilOffsetsAreReset() {
    store.dropTable("t");
    produceNumbers(T0, 100, 110);

    assertThat(sink.set("auto.create", true).loadUntilFailure()).contains(NAMES_THE_RESET);
    assertThat(store.tables()).doesNotContain("t");

    sink.resetOffsets();
    sink.load();
    assertNumbers(0, 110);
  }

  @Test
  void doesNotRemakeATableThatVanishesWhileItRuns() {
    produceNumbers(T0, 100, 110);
    TaskDriver task = sink.set("auto.create", true).tolerateErrors().start().drain();

    store.dropTable("t");
    produceNumbers(T0, 110, 120);

    assertThat(task.awaitFailure()).contains(NAMES_THE_RESET);
    assertThat(store.tables()).doesNotContain("t");
    assertThat(sink.deadLetters().all()).isEmpty();
  }

  @Test
  @EngineOnly
  void doesNotRemakeAVanishedTableForAnotherPartition() {
    store.dropTable("t");
    produceNumbers(T1, 100, 110);

    assertThat(sink.set("auto.create", true).startTask().assign(T1).awaitFailure())
        .contains(NAMES_THE_RESET);
    assertThat(store.tables()).doesNotContain("t");
  }

  @Test
  void replaysAfterAResetThatIsRepeated() {
    store.emptyTable("t");

    sink.resetOffsets();
    sink.resetOffsets();
    sink.load();

    assertNumbers(0, 100);
  }

  @Test
  @Essential
  void replaysFromAnAlteredOffsetAndLeavesOtherPartitionsAlone() {
    produceNumbers(T1, 1000, 1010);
    sink.load();
    store.emptyTable("t");

    sink.alterOffset(T0, 40);
    sink.groupOffsets().remove(T1);
    sink.load();

    assertNumbers(40, 100);
  }

  @Test
  @EngineOnly
  void skipsToAnOffsetThatIsMovedAhead() {
    produce("{'n':'bad'}", "{'n':100}");

    sink.alterOffset(T0, 101);
    sink.load();

    assertNumbers(0, 101);
  }
}
