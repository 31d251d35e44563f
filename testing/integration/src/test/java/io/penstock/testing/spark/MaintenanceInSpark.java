package io.penstock.testing.spark;

import static io.penstock.testing.fixture.Spelling.row;
import static org.assertj.core.api.Assertions.assertThat;

import io.penstock.testing.driver.DrivenSink;
import io.penstock.testing.driver.TaskDriver;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Spark maintains a table with no key, where nothing can hide a repeated row. */
abstract class MaintenanceInSpark extends SparkScenario {
  private static final int ROUNDS = 4;
  private static final int BATCH = 50;

  @ParameterizedTest
  @ValueSource(ints = {2, 3})
  void compactsAndExpiresWhileTasksLoadAndCrash(int version) {
    createInSpark("t", "n bigint", "PARTITIONED BY (bucket(2, n))", version);
    List<TopicPartition> partitions = List.of(T0, T1);
    long produced = 0;
    int compacted = 0;

    for (int round = 0; round < ROUNDS; round++) {
      // Only the table can now say where to go on.
      sink.groupOffsets().clear();
      List<TaskDriver> tasks = partitions.stream().map(p -> sink.startTask().assign(p)).toList();
      CompletableFuture<Integer> maintenance =
          CompletableFuture.supplyAsync(
              () -> {
                int files = compact();
                expireAllButTheNewestSnapshot();
                return files;
              });
      do {
        for (TopicPartition partition : partitions) {
          produceNumbers(partition, produced, produced += BATCH);
        }
        DrivenSink.allAtOnce(tasks, TaskDriver::drain);
      } while (!maintenance.isDone());
      compacted += maintenance.join();
      produceNumbers(T0, produced, produced += BATCH);
      tasks.get(0).deliver(BATCH);
      tasks.forEach(TaskDriver::abandon);
    }
    sink.load();

    assertThat(compacted).isPositive();
    assertNumbersInSpark(produced);
  }

  @Test
  void positionsOutliveEverySnapshotOfTheSink() {
    createInSpark("t", "n bigint", "", 2);
    for (int n = 0; n < 3 * BATCH; n += BATCH) {
      produceNumbers(T0, n, n + BATCH);
      sink.load();
    }
    assertThat(compact()).isGreaterThanOrEqualTo(3);
    spark.sql("CALL system.rewrite_manifests('default.t')");
    expireAllButTheNewestSnapshot();
    assertThat(values("SELECT operation FROM default.t.snapshots")).containsExactly("replace");

    sink.groupOffsets().clear();
    produceNumbers(T0, 3 * BATCH, 4 * BATCH);
    sink.load();

    assertNumbersInSpark(4 * BATCH);
  }

  @Test
  void theRowsThatARollbackRemovesAreLoadedAgain() {
    createInSpark("t", "n bigint", "", 2);
    produceNumbers(T0, 0, BATCH);
    sink.load();
    String snapshot = values("SELECT snapshot_id FROM default.t.refs").get(0);
    produceNumbers(T0, BATCH, 2 * BATCH);
    sink.load();

    spark.sql("CALL system.rollback_to_snapshot('default.t', " + snapshot + ")");
    spark.sql("INSERT INTO t VALUES (" + 3 * BATCH + ")");
    produceNumbers(T0, 2 * BATCH, 3 * BATCH);
    sink.load();

    assertNumbersInSpark(3 * BATCH + 1);
  }

  @Test
  void theRowsThatSparkDeletesStayDeleted() {
    createInSpark("t", "n bigint", "", 2);
    produceNumbers(T0, BATCH, 2 * BATCH);
    sink.load();

    spark.sql("TRUNCATE TABLE t");
    expireAllButTheNewestSnapshot();
    produceNumbers(T0, 0, BATCH);
    sink.load();

    assertNumbersInSpark(BATCH);
  }

  private void assertNumbersInSpark(long count) {
    assertThat(spark.sql("SELECT count(*), count(DISTINCT n), min(n), max(n) FROM t"))
        .containsExactly(row(count, count, 0, count - 1));
  }
}
