package io.penstock.testing.contract;

import static io.penstock.testing.driver.DrivenSink.inBackground;
import static io.penstock.testing.fixture.ColumnType.INT32;
import static io.penstock.testing.fixture.ColumnType.INT64;
import static io.penstock.testing.fixture.ColumnType.TEXT_LIST;
import static io.penstock.testing.fixture.ColumnType.TIMESTAMP;
import static io.penstock.testing.fixture.Spelling.row;
import static org.assertj.core.api.Assertions.assertThat;

import io.penstock.testing.driver.Await;
import io.penstock.testing.driver.Effort;
import io.penstock.testing.driver.TaskDriver;
import io.penstock.testing.fixture.ColumnSpec.Rule;
import io.penstock.testing.fixture.StoreFixture;
import io.penstock.testing.fixture.StoreFixture.Capability;
import java.io.IOException;
import java.util.concurrent.CompletableFuture;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.apache.kafka.connect.data.Struct;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Only the bad record is rejected, whoever finds the fault, and it is never lost. */
public abstract class BadRowsContract extends SinkScenario<StoreFixture> {
  public BadRowsContract(StoreFixture store) {
    super(store);
  }

  @ParameterizedTest
  @ValueSource(strings = {"'x'", "-1"})
  @Essential
  void commitsTheRowsBeforeABadRecordAndStopsThere(String bad) {
    produceBadRecordAmongTen(bad);

    String failure = sink.loadUntilFailure();

    assertThat(failure).contains("Record t-0@5 (topic t, partition 0, offset 5)", "column \"n\": ");
    assertNumbers(0, 5);
    assertThat(sink.groupOffsets().getOrDefault(T0, 0L)).isLessThanOrEqualTo(5);
    assertThat(sink.loadUntilFailure()).contains("t-0@5");
    assertNumbers(0, 5);
  }

  @ParameterizedTest
  @ValueSource(strings = {"'x'", "-1"})
  @Essential
  @Smoke
  void reportsABadRecordAndLoadsItsNeighbours(String bad) {
    produceBadRecordAmongTen(bad);

    sink.tolerateErrors().load();
    sink.load();

    assertNumbers(0, 10);
    assertOneDeadLetter("Record t-0@5 (topic t, partition 0, offset 5)", "column \"n\": ");
  }

  @Test
  @EngineOnly
  void stopsAtABadRecordWhenADeadLetterTopicIsSetWithoutTolerance() {
    produceBadRecordAmongTen("-1");

    assertThat(sink.set("errors.deadletterqueue.topic.name", "dead").loadUntilFailure())
        .contains("t-0@5");
    assertNumbers(0, 5);
  }

  /** Each halving takes an emulated server a second. */
  @Test
  void findsThreeRefusedRowsAmongMany() {
    long half = store.isEmulated() && !Effort.LONG ? 16 : 25_000;
    store.createTable("t", INT64.named("n", Rule.NOT_NEGATIVE));
    produce("{'n':" + store.refusedNumber() + "}");
    produceNumbers(T0, 0, half - 1);
    produce("{'n':" + store.refusedNumber() + "}");
    produceNumbers(T0, half - 1, 2 * half - 3);
    produce("{'n':" + store.refusedNumber() + "}");

    sink.tolerateErrors().set("commit.interval.ms", 300).load();

    assertNumbers(0, 2 * half - 3);
    assertThat(sink.deadLetters().offsets()).containsExactly(0L, half, 2 * half - 1);
  }

  /** A store that defers its writes refuses a span only after its dead letters have left. */
  @Test
  @EngineOnly
  void reportsARecordOnceThoughItsSpanIsThenRefused() {
    store.createTable("t", INT64.named("n", Rule.NOT_NEGATIVE));
    produceNumbers(T0, 0, 3);
    TaskDriver task =
        sink.tolerateErrors()
            .set("key.converter", "org.apache.kafka.connect.converters.ByteArrayConverter")
            .set("commit.interval.ms", NEVER)
            .set("commit.rows", 3)
            .start();
    task.runUntil("the table is known", () -> !numbers("t").isEmpty());
    produce("{'n':'x'}", "{'n':3}", "{'n':" + store.refusedNumber() + "}", "{'n':4}");

    task.drain().stop();

    assertNumbers(0, 5);
    assertThat(sink.deadLetters().offsets()).containsExactlyInAnyOrder(3L, 5L);
  }

  @Test
  void rejectsTheLaterOfTwoRowsWithOneKey() {
    store.createTable("t", INT32.named("id", Rule.UNIQUE), INT64.named("n"));
    produce("{'id':1,'n':0}", "{'id':2,'n':1}", "{'id':1,'n':3}", "{'id':3,'n':2}");

    sink.tolerateErrors().load();

    if (store.has(Capability.UNIQUE_KEYS)) {
      assertNumbers(0, 3);
      assertOneDeadLetter("t-0@2");
    } else {
      assertNumbers(0, 4);
    }
  }

  @Test
  void leavesNoTraceOfARejectedRecordInTheNext() {
    store.createTable(
        "t", INT32.named("id"), TIMESTAMP.named("ts"), TEXT_LIST.named("l"), INT32.named("n"));
    produce("{'id':1,'ts':'2024-03-01T00:00:00','l':['a'],'n':'x'}", "{'id':2,'n':5}");

    sink.tolerateErrors().load();

    assertThat(store.rows("t")).containsExactly(row(2, null, store.nullList(), 5));
  }

  @Test
  @EngineOnly
  void rejectsMessagesThatAreNoRecords() {
    createNumbersTable();
    produce("{'n':7", "", "7", "{'n':7} x", "{'n':7,'n':8}", "{'n':" + "[".repeat(100_000));
    produceBytes(T0, new byte[] {-1, -2});
    produceNumbers(T0, 0, 1);

    sink.tolerateErrors().load();

    assertNumbers(0, 1);
    assertThat(sink.deadLetters().offsets()).isEqualTo(range(0, 7));
  }

  @Test
  @EngineOnly
  void rejectsARecordAboveTheSizeLimit() {
    createNumbersTable();
    produce("{'n':7}" + " ".repeat(5000), "{'n':0}");

    sink.set("record.max.bytes", 4096).tolerateErrors().load();

    assertNumbers(0, 1);
    assertOneDeadLetter("record.max.bytes");
  }

  @Test
  @EngineOnly
  void refusesATombstoneUnlessToldToIgnoreIt() {
    createNumbersTable();
    produceBytes(T0, null);
    produceNumbers(T0, 0, 1);
    produceBytes(T0, null);

    assertThat(sink.loadUntilFailure()).contains("t-0@0", "behavior.on.null.values");
    sink.set("behavior.on.null.values", "ignore").load();

    assertNumbers(0, 1);
  }

  @Test
  @EngineOnly
  void failsOnASchemaOfWhichNoRecordCouldLoad() {
    createNumbersTable();
    produce(
        new Struct(SchemaBuilder.struct().field("other", Schema.INT32_SCHEMA).build())
            .put("other", 1));

    assertThat(sink.takeConvertedValues().tolerateErrors().loadUntilFailure()).contains("other");
    assertThat(sink.deadLetters().all()).isEmpty();
    assertThat(sink.groupOffsets().getOrDefault(T0, 0L)).isZero();
  }

  @Test
  @EngineOnly
  void failsPastTheLimitOfRejectedRows() {
    createNumbersTable();
    produce("{'n':'a'}", "{'n':'b'}");
    TaskDriver task = sink.tolerateErrors().set("errors.max.rows", 2).start().drain();

    produce("{'n':'c'}");

    assertThat(task.awaitFailure()).contains("errors.max.rows");
  }

  @Test
  @EngineOnly
  void dropsBadRecordsOnlyWhenThatIsAllowed() {
    produceBadRecordAmongTen("-1");
    sink.set("errors.tolerance", "all").set("errors.log.enable", true);

    assertThat(sink.validate().get("errors.tolerance")).contains("errors.drop.allowed");
    sink.unset("errors.log.enable").set("errors.drop.allowed", true);
    assertThat(sink.validate()).isEmpty();
    sink.load();

    assertNumbers(0, 10);
  }

  @Test
  @Essential
  void storesNoOffsetPastADeadLetterUntilItIsAcknowledged() {
    produceBadRecordAmongTen("-1");
    CompletableFuture<Void> acknowledgement = sink.deadLetters().hold();

    CompletableFuture<Void> load = inBackground(sink.tolerateErrors()::load);
    Await.until("the record is reported", () -> !sink.deadLetters().all().isEmpty());
    Await.stays(() -> assertThat(numbers("t")).isSubsetOf(range(0, 5)));
    acknowledgement.complete(null);
    load.join();

    assertNumbers(0, 10);
  }

  @Test
  @EngineOnly
  void reportsARecordAgainIfItsDeadLetterWasLost() {
    produceBadRecordAmongTen("'x'");
    CompletableFuture<Void> acknowledgement = sink.deadLetters().hold();

    CompletableFuture<Void> failing = inBackground(sink.tolerateErrors()::loadUntilFailure);
    Await.until("the record is reported", () -> !sink.deadLetters().all().isEmpty());
    acknowledgement.completeExceptionally(new IOException("the broker is gone"));
    failing.join();
    sink.load();

    assertNumbers(0, 10);
    assertThat(sink.deadLetters().offsets()).containsExactly(5L, 5L);
  }

  /** By then the sink no longer holds the records that it has sent. */
  @Test
  @EngineOnly
  void findsARefusedRowAfterALongRunOfGoodOnes() {
    store.createTable("t", INT64.named("n", Rule.NOT_NEGATIVE));
    produceNumbers(T0, 0, 51_000);
    TaskDriver task = sink.tolerateErrors().set("commit.interval.ms", 200).start().drain();
    produceNumbers(T0, 51_000, 51_010);
    produce("{'n':'x'}", "{'n':" + store.refusedNumber() + "}");
    produceNumbers(T0, 51_010, 51_020);

    task.drain();

    assertNumbers(0, 51_020);
    assertThat(sink.deadLetters().offsets()).containsOnly(51_010L, 51_011L);
  }

  /** The parser refuses text, and the store a negative number. */
  private void produceBadRecordAmongTen(String bad) {
    store.createTable("t", INT64.named("n", Rule.NOT_NEGATIVE));
    produceNumbers(T0, 0, 5);
    produce("{'n':" + bad.replace("-1", store.refusedNumber()) + "}");
    produceNumbers(T0, 5, 10);
  }
}
