package io.penstock.testing.contract;

import static io.penstock.testing.fixture.ColumnType.INT64;
import static io.penstock.testing.fixture.ColumnType.TEXT;
import static org.assertj.core.api.Assertions.assertThat;

import io.penstock.testing.driver.Await;
import io.penstock.testing.driver.TaskDriver;
import io.penstock.testing.fixture.StoreFixture;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** When rows are committed, and how a task keeps within its memory. */
public abstract class FlowControlContract extends SinkScenario<StoreFixture> {
  public FlowControlContract(StoreFixture store) {
    super(store);
    store.createTable("t", INT64.named("n"), TEXT.named("pad"));
  }

  @Test
  @EngineOnly
  void commitsALoneRecordOnAnIdleTopic() {
    produceNumbers(T0, 0, 1);

    sink.set("commit.interval.ms", 200)
        .start()
        .runUntil("the row is stored", () -> !numbers("t").isEmpty());

    assertNumbers(0, 1);
  }

  @Test
  @EngineOnly
  void gathersManyPollsIntoOneCommit() {
    produceNumbers(T0, 0, 100);
    TaskDriver task = sink.set("commit.interval.ms", NEVER).set("commit.rows", 100).start();

    for (int poll = 0; poll < 33; poll++) {
      task.deliver(3);
    }
    Await.stays(() -> assertNumbers(0, 0));
    task.runUntil("the rows are stored", () -> !numbers("t").isEmpty());

    assertNumbers(0, 100);
  }

  @Test
  @EngineOnly
  void commitsWhenEnoughBytesHaveCome() {
    producePadded(T0, 0, 30, 10_000);

    sink.set("commit.interval.ms", NEVER)
        .set("commit.bytes", 100_000)
        .start()
        .runUntil("rows are stored", () -> numbers("t").size() >= 10);

    assertThat(numbers("t")).startsWith(0L, 1L).doesNotHaveDuplicates();
  }

  @Test
  void letsInARecordLargerThanItsMemory() {
    producePadded(T0, 0, 3, 3_000_000);

    sink.set("memory.bytes", 1 << 20).load();

    assertNumbers(0, 3);
    assertThat(store.rows("t", "pad")).allMatch(row -> row.get(0).length() == 3_000_000);
  }

  @Test
  @EngineOnly
  void pausesWhenFullAndResumesThroughARebalance() {
    produce("{'n':'bad'}");
    producePadded(T0, 0, 50, 50_000);
    // Nothing can commit while the dead letter is in doubt.
    CompletableFuture<Void> acknowledgement = sink.deadLetters().hold();
    TaskDriver task =
        sink.set("memory.bytes", 1 << 20)
            .set("commit.interval.ms", 1)
            .set("block.rows", 1)
            .tolerateErrors()
            .start();
    task.runUntil("partitions are paused", () -> !task.paused().isEmpty());
    acknowledgement.complete(null);
    producePadded(T1, 50, 100, 50_000);

    task.rebalanceEagerly(List.of(T0, T1));
    task.runUntil("all rows are stored", () -> numbers("t").size() >= 100);

    assertNumbers(0, 100);
  }

  @ParameterizedTest
  @ValueSource(strings = {"allow", "always", "never", "2"})
  @EngineOnly
  void starvesNoPartition(String concurrency) {
    for (int i = 0; i < 5; i++) {
      produceNumbers(new TopicPartition("t", i), 700L * i, 700L * (i + 1));
    }

    sink.set("sources.concurrency", concurrency)
        .start()
        .runUntil("all rows are stored", () -> numbers("t").size() >= 3500);

    assertNumbers(0, 3500);
  }

  private void producePadded(TopicPartition partition, long from, long to, int padding) {
    range(from, to)
        .forEach(n -> produce(partition, "{'n':" + n + ",'pad':'" + "x".repeat(padding) + "'}"));
  }
}
