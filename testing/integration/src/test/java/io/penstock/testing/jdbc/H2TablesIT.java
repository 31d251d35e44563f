package io.penstock.testing.jdbc;

import static io.penstock.testing.driver.DrivenSink.allAtOnce;
import static io.penstock.testing.fixture.Spelling.row;
import static org.assertj.core.api.Assertions.assertThat;

import io.penstock.testing.driver.DrivenSink;
import io.penstock.testing.driver.TaskDriver;
import io.penstock.testing.mariadb.MariaDbFixture;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class H2TablesIT extends JdbcTablesContract<H2Fixture> {
  H2TablesIT() {
    super(new H2Fixture());
  }

  @Test
  void findsKeysAsTheDatabaseComparesThem() {
    store.execute("CREATE TABLE t (k VARCHAR_IGNORECASE, v INT)");
    produce("{'k':'ab','v':1}", "{'k':'cd','v':2}", "{'k':'AB','v':3}");
    upsertBy("k").load();
    assertThat(store.rows("t")).containsExactlyInAnyOrder(row("ab", 3), row("cd", 2));
  }

  @Test
  void losesNoRowWhileTasksRaceToAlterATable() {
    createNumbersTable();
    List<TopicPartition> partitions =
        IntStream.range(0, 6).mapToObj(i -> new TopicPartition("t", i)).toList();
    sink.set("auto.evolve", true);
    List<TaskDriver> tasks = partitions.stream().map(own -> sink.startTask().assign(own)).toList();
    for (int round = 0; round < 30; round++) {
      for (TopicPartition own : partitions) {
        produce(
            own,
            "{'n':%d,'c%d':1}"
                .formatted(6 * round + own.partition(), own.partition() < 4 ? round : 0));
      }
      allAtOnce(tasks, TaskDriver::drain);
    }
    assertNumbers(0, 180);
  }

  @Test
  void altersNoTableOnAServerThatOtherWorkersMayShare() {
    produce("{'n':0,'added':1}");
    try (H2Fixture served = H2Fixture.served()) {
      served.execute("CREATE TABLE t (n BIGINT)");

      assertThat(sink.set(served.settings()).set("auto.evolve", true).loadUntilFailure())
          .contains("Alter it yourself");
    }
  }

  @Test
  void refusesAStateTableThatIgnoresCase() {
    createNumbersTable();
    produceNumbers(T0, 0, 10);
    sink.set("table.name.format", "t").load();
    store.execute(
        "ALTER TABLE penstock_offsets ALTER COLUMN topic SET DATA TYPE VARCHAR_IGNORECASE");
    produceNumbers(new TopicPartition("T", 0), 10, 15);
    assertThat(sink.loadUntilFailure()).contains("topic T", "binary collation");
    assertNumbers(0, 10);
  }

  @Test
  void refusesAFileWhoseCommitsAreDelayed(@TempDir Path folder) {
    assertThat(
            sink.set("connection.url", "jdbc:h2:" + folder.resolve("db"))
                .validate()
                .get("connection.url"))
        .contains(";WRITE_DELAY=0");
  }

  @Test
  void namesAMissingDriverAndShowsNoPassword() {
    assertThat(
            sink.set("connection.url", "jdbc:absent:user/CANARY@db")
                .validate()
                .get("connection.url"))
        .contains("jdbc:absent URL", "lib folder")
        .doesNotContain("CANARY");
    assertThat(sink.set("jdbc.driver.class", "java.lang.String").validate())
        .containsKey("jdbc.driver.class");
  }

  @Test
  void sendsMariaDbToItsOwnStore() {
    try (MariaDbFixture other = new MariaDbFixture()) {
      assertThat(sink.set(other.settings()).set("store", "jdbc").validate().get("store"))
          .contains("remove store=jdbc");
    }
  }

  @Test
  void losesNoRowWhileSomebodyElseAltersTheTable() {
    store.execute("CREATE TABLE t (n BIGINT) AS SELECT * FROM system_range(0, 19999)");
    TaskDriver task = sink.set("commit.rows", 1).set("block.rows", 1).startTask().assign(T0);
    produceNumbers(T0, 20_000, 20_001);
    task.drain();
    CompletableFuture<Void> altering =
        DrivenSink.inBackground(
            () ->
                IntStream.range(0, 5)
                    .forEach(
                        c ->
                            store.execute(
                                "SET LOCK_TIMEOUT 60000", "ALTER TABLE t ADD c" + c + " INT")));

    int next = 20_001;
    for (; !altering.isDone(); next++) {
      produceNumbers(T0, next, next + 1);
      task.drain();
    }

    altering.join();
    assertNumbers(0, next);
  }

  @Test
  void aFileSurvivesAnInterruptDuringACommit(@TempDir Path folder) {
    try (H2Fixture file = new H2Fixture(folder.resolve("db"))) {
      file.execute("CREATE TABLE t (n BIGINT)");
      file.execute(
          "CREATE ALIAS interrupt AS 'void run() { Thread.currentThread().interrupt(); }'");
      file.disconnect();
      produceNumbers(T0, 0, 3);

      sink.set(file.settings()).set("commit.sql", "CALL interrupt()").set("max.retries", 0);
      assertThat(sink.loadUntilFailure()).contains("InterruptedException");

      assertThat(file.rows("t")).containsExactlyInAnyOrder(row(0), row(1), row(2));
    }
  }

  @Test
  void refusesATableThatAFileDoesNotKeep(@TempDir Path folder) {
    try (H2Fixture file = new H2Fixture(folder.resolve("db"))) {
      file.execute("CREATE MEMORY TABLE t (n BIGINT) NOT PERSISTENT");
      file.disconnect();
      produceNumbers(T0, 0, 1);
      assertThat(sink.set(file.settings()).loadUntilFailure()).contains("MEMORY", "at_least_once");
    }
  }
}
