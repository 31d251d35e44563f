package io.penstock.testing.iceberg;

import static org.assertj.core.api.Assertions.assertThat;

import io.penstock.testing.contract.SinkScenario;
import io.penstock.testing.driver.DrivenSink;
import io.penstock.testing.driver.TaskDriver;
import io.penstock.testing.fixture.ColumnType;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;

/** Each row is loaded once, whatever else happens to its table's history. */
class IcebergPositionsIT extends SinkScenario<IcebergFixture> {
  private final OtherEngine engine = new OtherEngine(store, "t");

  IcebergPositionsIT() {
    super(IcebergFixture.embedded());
    createNumbersTable();
  }

  @Test
  void goesOnAfterAllItsSnapshotsHaveExpired() throws IOException {
    load(T0, 0, 10);
    engine.append(10L);
    engine.compact();
    engine.expireAllButCurrent();
    sink.groupOffsets().put(T0, 0L);

    load(T0, 11, 20);

    assertNumbers(0, 20);
  }

  @Test
  void loadsAgainWhatARollbackRemovedFromEachPartition() throws IOException {
    load(T0, 0, 10);
    load(T1, 10, 20);
    long kept = engine.snapshot();
    load(T0, 20, 30);
    load(T1, 30, 40);
    engine.rollBackTo(kept);
    engine.append(40L);

    load(T0, 41, 50);

    assertNumbers(0, 50);
  }

  @Test
  void noticesARollbackWhileItRuns() {
    produceNumbers(T0, 0, 10);
    TaskDriver task = sink.start().drain();
    long kept = engine.snapshot();
    produceNumbers(T0, 10, 20);
    task.drain();

    engine.rollBackTo(kept);
    produceNumbers(T0, 20, 30);
    task.drain();

    assertNumbers(0, 30);
  }

  @Test
  void rollsBackToASnapshotOfAnotherEngineWhoseAncestorsHaveExpired() throws IOException {
    load(T0, 0, 10);
    engine.compact();
    engine.expireAllButCurrent();
    long kept = engine.snapshot();
    load(T0, 10, 20);
    engine.rollBackTo(kept);

    load(T0, 20, 30);

    assertNumbers(0, 30);
  }

  @Test
  void noticesARollbackWhoseSnapshotsHaveAllExpired() throws IOException {
    load(T0, 0, 10);
    long kept = engine.snapshot();
    load(T0, 10, 20);
    engine.rollBackTo(kept);
    engine.append(20L);
    engine.compact();
    engine.expireAllButCurrent();

    load(T0, 21, 30);

    assertNumbers(0, 30);
  }

  @Test
  void asksWhereToStartAfterARollbackToBeforeItsFirstCommit() throws IOException {
    engine.append(0L);
    long kept = engine.snapshot();
    load(T0, 1, 10);
    engine.rollBackTo(kept);

    assertThat(sink.loadUntilFailure()).contains("stored offset of t-0 is gone", "PATCH");
    sink.alterOffset(T0, 0);

    load(T0, 10, 20);

    assertNumbers(0, 20);
  }

  @Test
  void asksForTheOffsetIfARollbackLeftNoTraceOfIt() throws IOException {
    load(T0, 0, 10);
    engine.compact();
    long kept = engine.snapshot();
    load(T0, 10, 20);
    engine.rollBackTo(kept);
    engine.expireAllButCurrent();
    store.table("t").updateProperties().set("write.metadata.previous-versions-max", "1").commit();

    assertThat(sink.loadUntilFailure()).contains("was rolled back", "t-0", "PATCH");

    sink.alterOffset(T0, 10);
    sink.load();
    assertNumbers(0, 20);
  }

  @Test
  void keepsAnOffsetThatWasMovedPastTheRowsOfARollback() {
    load(T0, 0, 10);
    long kept = engine.snapshot();
    load(T0, 100, 110);
    engine.rollBackTo(kept);
    sink.alterOffset(T0, 20);

    load(T0, 10, 20);

    assertNumbers(0, 20);
  }

  @Test
  void reloadsOnlyTheTableThatWasRolledBackIfAPartitionFeedsSeveral() {
    store.createTable("u", ColumnType.INT64.named("n"));
    sink.set("table.name.format", "${value.to}").set("unknown.fields", "ignore");
    loadIntoBoth(0, 10);
    long kept = engine.snapshot();
    loadIntoBoth(10, 20);
    engine.rollBackTo(kept);

    loadIntoBoth(20, 30);

    assertNumbers(0, 30);
    assertThat(numbers("u")).isEqualTo(range(0, 30));
  }

  @Test
  void manyTasksAllGetTheirRowsIn() {
    List<TopicPartition> partitions =
        IntStream.range(0, 8).mapToObj(i -> new TopicPartition("t", i)).toList();
    partitions.forEach(
        each -> produceNumbers(each, each.partition() * 100L, (each.partition() + 1) * 100L));
    sink.set("commit.rows", 25).set("block.rows", 25);

    DrivenSink.allAtOnce(partitions, each -> sink.startTask().assign(each).drain().stop());

    assertNumbers(0, 800);
  }

  @Test
  void theTasksOfAWorkerShareSnapshots() {
    sink.set("commit.interval.ms", 1500);
    List<TaskDriver> tasks = new ArrayList<>();
    for (int i = 0; i < 8; i++) {
      tasks.add(sink.startTask().assign(new TopicPartition("t", i)).drain());
    }
    IntStream.range(0, 8).forEach(i -> produceNumbers(new TopicPartition("t", i), i, i + 1));

    DrivenSink.allAtOnce(tasks, TaskDriver::drain);

    assertNumbers(0, 8);
    assertThat(store.table("t").snapshots()).hasSizeLessThan(8);
  }

  private void load(TopicPartition partition, long from, long to) {
    produceNumbers(partition, from, to);
    sink.load();
  }

  private void loadIntoBoth(long from, long to) {
    range(from, to).forEach(n -> produce("{'to':'t','n':" + n + "}", "{'to':'u','n':" + n + "}"));
    sink.load();
  }
}
