package io.penstock.testing.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.penstock.testing.driver.Await;
import io.penstock.testing.driver.RunsAlone;
import io.penstock.testing.driver.TaskDriver;
import io.penstock.testing.fixture.StoreFixture;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

/** The calls that a worker makes when things are not going straight ahead. */
public abstract class LifecycleContract extends SinkScenario<StoreFixture> {
  public LifecycleContract(StoreFixture store) {
    super(store);
  }

  @Test
  @Essential
  void validatesWithoutChangingTheDatabase() {
    assertThat(sink.set("auto.create", true).validate()).isEmpty();
    assertThat(store.tables()).isEmpty();
  }

  @Test
  @EngineOnly
  void idlesAndStopsWithNoPartitions() {
    TaskDriver task = sink.startTask();

    assertThat(task.poll(10)).isZero();
    task.commit();
    task.stop();

    assertThat(sink.groupOffsets()).isEmpty();
  }

  @Test
  @EngineOnly
  void stopsWithPartitionsThatWereRevokedLongBefore() {
    createNumbersTable();
    produceNumbers(T0, 0, 5);
    produceNumbers(T1, 5, 10);
    TaskDriver task = sink.start().drain();
    task.revoke(T1);
    produceNumbers(T1, 10, 15);
    sink.startTask().assign(T1).drain();

    task.stop();

    assertNumbers(0, 15);
    assertThat(sink.groupOffsets()).isEqualTo(Map.of(T0, 5L, T1, 10L));
  }

  @Test
  @EngineOnly
  void commitsNoGroupOffsetForRowsThatAreNotStored() {
    createNumbersTable();
    produceNumbers(T0, 0, 10);
    TaskDriver task = sink.set("commit.interval.ms", NEVER).start();
    task.deliver(10);

    task.commit();
    task.stop();

    assertThat(sink.groupOffsets().getOrDefault(T0, 0L)).isLessThanOrEqualTo(numbers("t").size());
  }

  @Test
  @EngineOnly
  void failsOnAnIdleTopicWhenThePipelineHasFailed() {
    produceNumbers(T0, 0, 10);
    TaskDriver task = sink.start();

    assertThatThrownBy(() -> task.runUntil("the task fails", () -> false))
        .isInstanceOf(TaskDriver.TaskFailure.class);
    assertThat(sink.groupOffsets().getOrDefault(T0, 0L)).isZero();
  }

  @Test
  @EngineOnly
  void commitsPastATailThatATransformDropped() {
    createNumbersTable();
    produceNumbers(T0, 0, 1010);
    sink.transform(record -> record.kafkaOffset() < 10 ? record : null);

    sink.load();

    assertNumbers(0, 10);
    assertThat(sink.groupOffsets()).containsEntry(T0, 1010L);
  }

  @Test
  @EngineOnly
  void bringsTheGroupUpToTheStoredOffsetOnAnIdleTopic() {
    createNumbersTable();
    produceNumbers(T0, 0, 10);
    sink.load();
    sink.groupOffsets().clear();

    sink.load();

    assertThat(sink.groupOffsets()).containsEntry(T0, 10L);
  }

  @Test
  @RunsAlone
  void leavesNoThreadBehind() {
    createNumbersTable();
    produceNumbers(T0, 0, 10);
    Set<Thread> before = sinkThreads();
    TaskDriver task = sink.start().drain();
    assertThat(before.containsAll(sinkThreads())).isFalse();

    task.abandon();

    Await.until("the task's threads have ended", () -> before.containsAll(sinkThreads()));
  }

  private static Set<Thread> sinkThreads() {
    return Thread.getAllStackTraces().keySet().stream()
        .filter(thread -> thread.getName().startsWith("penstock"))
        .collect(Collectors.toSet());
  }
}
