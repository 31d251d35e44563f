package io.penstock.testing.guards;

import static io.penstock.testing.fixture.ColumnType.INT64;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.penstock.testing.TestStore;
import io.penstock.testing.driver.DrivenSink;
import io.penstock.testing.driver.MemoryLog;
import io.penstock.testing.fixture.StoreFixture;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** No record stops a task by the columns that it asks for. */
class NewColumnsIT {
  private final MemoryLog log = new MemoryLog();
  private long produced;

  @ParameterizedTest
  @EnumSource
  void aRecordWithTooManyFieldsAddsNoColumn(TestStore kind) {
    try (StoreFixture store = kind.newFixture();
        DrivenSink sink = evolving(store)) {
      produce("\"a\":1", fields(1700), "\"b\":1");

      assertThat(sink.set("auto.create", true).loadUntilFailure())
          .contains("offset 1)", "more than 1000 columns", "auto.max.columns");
      sink.tolerateErrors().load();

      assertThat(store.columns("t")).containsExactly("n", "a", "b");
      assertThat(loaded(store)).containsExactly(0L, 2L);
      assertThat(sink.deadLetters().offsets()).containsExactly(1L);
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"POSTGRES", "PARQUET"})
  void theLimitAdmitsRecordsInTheirOrder(TestStore kind) {
    try (StoreFixture store = kind.newFixture();
        DrivenSink sink = evolving(store)) {
      store.createTable("t", INT64.named("n"));
      produce("\"a\":1", "\"b\":1,\"c\":1", "\"d\":1", "\"e\":1", "\"a\":2");

      sink.set("auto.max.columns", 3).tolerateErrors().load();

      assertThat(store.columns("t")).containsExactly("n", "a", "d");
      assertThat(loaded(store)).containsExactly(0L, 2L, 4L);
      assertThat(sink.deadLetters().offsets()).containsExactly(1L, 3L);
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"POSTGRES", "MARIADB"})
  void theServersOwnLimitRejectsTheRecord(TestStore kind) {
    try (StoreFixture store = kind.newFixture();
        DrivenSink sink = evolving(store)) {
      store.createTable("t", INT64.named("n"));
      produce("\"a\":1", fields(1700), "\"b\":1");

      sink.set("auto.max.columns", 5000).tolerateErrors().load();

      assertThat(store.columns("t")).containsExactly("n", "a", "b");
      assertThat(loaded(store)).containsExactly(0L, 2L);
      assertThat(sink.deadLetters().offsets()).containsExactly(1L);
    }
  }

  @ParameterizedTest
  @EnumSource
  void aReservedOrUnstorableNameLoadsOrRejectsItsRecord(TestStore kind) {
    List<String> names =
        List.of(
            "xmin",
            "ctid",
            "rowid",
            "_ROWID_",
            "DB_ROW_ID",
            "FTS_DOC_ID",
            "_row_exists",
            "_block_number",
            "_part",
            "",
            "a ",
            "a\\u0000b",
            "x".repeat(300),
            "😀",
            "a.size0");
    try (StoreFixture store = kind.newFixture();
        DrivenSink sink = evolving(store)) {
      store.createTable("t", INT64.named("n"));
      names.forEach(name -> produce("\"" + name + "\":\"x\""));
      produce("\"plain\":1");

      sink.tolerateErrors().load();

      List<Long> settled = new ArrayList<>(loaded(store));
      assertThat(settled).contains((long) names.size());
      settled.addAll(sink.deadLetters().offsets());
      assertThat(settled).doesNotHaveDuplicates().hasSize(names.size() + 1);
    }
  }

  private DrivenSink evolving(StoreFixture store) {
    return new DrivenSink("sink", log, store.settings()).set("auto.evolve", true);
  }

  private static List<Long> loaded(StoreFixture store) {
    return store.rows("t", "n").stream().map(row -> Long.valueOf(row.get(0))).sorted().toList();
  }

  private static String fields(int count) {
    return IntStream.range(0, count)
        .mapToObj(i -> "\"f" + i + "\":1")
        .collect(Collectors.joining(","));
  }

  /** Each record also has its offset, as {@code n}. */
  private void produce(String... members) {
    for (String each : members) {
      log.append(
          new TopicPartition("t", 0),
          null,
          ("{\"n\":" + produced++ + "," + each + "}").getBytes(UTF_8),
          null);
    }
  }
}
