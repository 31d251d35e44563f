package io.penstock.testing.fuzz;

import static org.assertj.core.api.Assertions.assertThat;

import io.penstock.cli.demo.cluster.Checkout;
import io.penstock.cli.demo.cluster.ChildProcess;
import io.penstock.cli.demo.cluster.KafkaJvm;
import io.penstock.testing.driver.Effort;
import io.penstock.testing.driver.LongOnly;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Runs the parsers on damaged and hostile input, each time in a JVM with a heap of 256 MB. */
class FuzzIT {
  static final long SEED = Long.getLong("penstock.fuzz.seed", 1);

  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(classes = {MessageFuzz.class, FileFuzz.class, AnswerFuzz.class})
  void takesOrRefusesDamagedInputWithinTheCaps(Class<?> targets) {
    assertThat(run(targets, "" + SEED, Effort.LONG ? "300000" : "3000"))
        .contains(": took ")
        .doesNotContain(": took 0 ");
  }

  @Test
  void refusesWhatPassesALimitAndNamesTheLimit() {
    run(Bombs.class);
  }

  @Test
  void keepsNothingOfEarlierRecords() {
    run(Hoard.class);
  }

  @Test
  @LongOnly
  void loadsManySmallObjectsInFourTasks() {
    run(
        ManySmallObjects.class,
        "json POSTGRES text",
        "avro POSTGRES json",
        "struct POSTGRES json",
        "csv POSTGRES json[]");
  }

  @Test
  @LongOnly
  void loadsManySmallObjectsIntoTheOtherStores() {
    run(
        ManySmallObjects.class,
        "json POSTGRES jsonb",
        "json POSTGRES jsonb[]",
        "avro PARQUET created",
        "json JDBC json",
        "json MARIADB created",
        "json SQLITE created",
        "json DUCKDB created",
        "avro DUCKDB STRUCT(a int)[]",
        "json PARQUET created",
        "json CLICKHOUSE created");
  }

  private String run(Class<?> main, String... arguments) {
    List<String> command =
        new ArrayList<>(
            List.of(
                KafkaJvm.java().toString(),
                "-Xmx256m",
                "-XX:+UseSerialGC",
                "-XX:TieredStopAtLevel=" + (Effort.LONG ? 4 : 1),
                "-Dsun.net.httpserver.nodelay=true",
                "-Dpenstock.home=" + Checkout.resolve(""),
                "-cp",
                System.getProperty("java.class.path"),
                main.getName()));
    command.addAll(List.of(arguments));
    try (ChildProcess jvm =
        ChildProcess.start(main.getSimpleName(), command, folder.resolve("log"), "KILL")) {
      jvm.awaitExit();
      jvm.awaitSuccess();
      return jvm.log();
    }
  }
}
