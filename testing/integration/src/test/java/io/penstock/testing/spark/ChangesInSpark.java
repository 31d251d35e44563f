package io.penstock.testing.spark;

import static io.penstock.testing.fixture.Spelling.row;
import static org.assertj.core.api.Assertions.assertThat;

import io.penstock.testing.driver.DrivenSink;
import io.penstock.testing.driver.TaskDriver;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** After seeded upserts and deletes by two tasks, Spark sees what a map would hold. */
abstract class ChangesInSpark extends SparkScenario {
  private static final String COLUMNS = "id int NOT NULL, region string, n bigint";
  private static final List<TopicPartition> PARTITIONS = List.of(T0, T1);
  private static final int KEYS = 300;
  private static final int BATCH = 120;

  private final Random random = new Random(Long.getLong("seed", 1));
  private final Map<Integer, List<String>> model = new HashMap<>();
  private long changes;

  ChangesInSpark() {
    sink.set("insert.mode", "upsert")
        .set("delete.enabled", true)
        .set("key.converter", "org.apache.kafka.connect.converters.ByteArrayConverter")
        .set("key.format", "json")
        .set("pk.mode", "record_key");
  }

  /** A change of region moves a row to another partition. */
  @ParameterizedTest
  @CsvSource({"2, ''", "3, ''", "2, region", "3, 'region, bucket(2, id)'"})
  void seesTheModelAfterEachCommit(int version, String spec) {
    sink.set("auto.create", true)
        .set("column.n.type", "bigint")
        .set("iceberg.partition.by", spec)
        .set("iceberg.tables.auto-create-props.format-version", version);
    List<TaskDriver> tasks = startTasks();

    for (int round = 0; round < 6; round++) {
      change(tasks);
      assertModel();
    }

    assertThat(spark.sql("SELECT DISTINCT content, file_format FROM default.t.delete_files"))
        .as("only deletes by position")
        .containsExactly(row(1, version == 2 ? "PARQUET" : "PUFFIN"));
  }

  @ParameterizedTest
  @CsvSource({"2, merge-on-read", "3, merge-on-read", "3, copy-on-write"})
  void theSinkFindsTheRowsThatSparkHasWrittenOrMoved(int version, String mode) {
    createInSpark("t", COLUMNS, "PARTITIONED BY (region)", version);
    spark.sql(
        "ALTER TABLE t SET TBLPROPERTIES ('write.delete.mode' = '%1$s', 'write.update.mode' = '%1$s')"
            .formatted(mode));
    spark.sql("INSERT INTO t SELECT id, 'first', -1 FROM range(" + KEYS + ")");
    for (int id = 0; id < KEYS; id++) {
      model.put(id, row(id, "first", -1));
    }
    List<TaskDriver> tasks = startTasks();
    List<Runnable> steps =
        List.of(
            () -> {
              spark.sql("DELETE FROM t WHERE id % 7 = 0");
              model.keySet().removeIf(id -> id % 7 == 0);
            },
            () -> {
              spark.sql("UPDATE t SET region = 'moved', n = 0 WHERE id % 5 = 0");
              model.replaceAll((id, old) -> id % 5 == 0 ? row(id, "moved", 0) : old);
            },
            () -> spark.sql("CALL system.rewrite_position_delete_files('default.t')"),
            () -> assertThat(compact()).isPositive(),
            () -> spark.sql("ALTER TABLE t REPLACE PARTITION FIELD region WITH bucket(2, id)"),
            () -> spark.sql("CALL system.rewrite_manifests('default.t')"),
            () -> {
              assertThat(compact()).isPositive();
              expireAllButTheNewestSnapshot();
            });

    change(tasks);
    for (Runnable step : steps) {
      step.run();
      change(tasks);
      assertModel();
    }
  }

  @Test
  void theSinkChangesRowsAfterSparkUpgradesTheTableToVersion3() {
    createInSpark("t", COLUMNS, "", 2);
    List<TaskDriver> tasks = startTasks();
    change(tasks);
    change(tasks);

    spark.sql("ALTER TABLE t SET TBLPROPERTIES ('format-version' = '3')");
    change(tasks);

    assertModel();
  }

  /** Spark gives a compaction up if rows of its files change meanwhile. No row may come back. */
  @ParameterizedTest
  @CsvSource({"2", "3"})
  void compactsAndExpiresWhileRowsChange(int version) {
    createInSpark("t", COLUMNS, "PARTITIONED BY (region)", version);
    List<TaskDriver> tasks = startTasks();
    change(tasks);
    int compacted = 0;

    for (int round = 0; round < 5 || compacted == 0; round++) {
      assertThat(round).as("rounds in which no compaction succeeded").isLessThan(20);
      CompletableFuture<Integer> compaction = CompletableFuture.supplyAsync(this::compact);
      // The fewer the changes, the better the chance that the compaction commits.
      for (int left = random.nextInt(8); left > 0 && !compaction.isDone(); left--) {
        change(tasks);
      }
      compacted += compaction.join();
      CompletableFuture<Void> expiry = DrivenSink.inBackground(this::expireAllButTheNewestSnapshot);
      change(tasks);
      expiry.join();
      assertModel();
    }
  }

  private List<TaskDriver> startTasks() {
    return PARTITIONS.stream().map(partition -> sink.startTask().assign(partition)).toList();
  }

  private void change(List<TaskDriver> tasks) {
    for (int i = 0; i < BATCH; i++) {
      int id = random.nextInt(KEYS);
      String value = null;
      if (random.nextInt(4) == 0) {
        model.remove(id);
      } else {
        String region = "r" + random.nextInt(3);
        model.put(id, row(id, region, ++changes));
        value = "{'id':%d,'region':'%s','n':%d}".formatted(id, region, changes);
      }
      produceKeyed(PARTITIONS.get(id % 2), "{'id':" + id + "}", value);
    }
    DrivenSink.allAtOnce(tasks, TaskDriver::drain);
  }

  private void assertModel() {
    assertThat(spark.sql("SELECT id, region, n FROM t"))
        .containsExactlyInAnyOrderElementsOf(model.values());
  }
}
