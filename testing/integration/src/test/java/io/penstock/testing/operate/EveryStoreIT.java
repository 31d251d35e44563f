package io.penstock.testing.operate;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.penstock.testing.TestStore;
import io.penstock.testing.driver.Effort;
import io.penstock.testing.driver.LongOnly;
import io.penstock.testing.fixture.ColumnSpec;
import io.penstock.testing.fixture.ColumnType;
import io.penstock.testing.fixture.Spelling;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The commands on each real store. All but PostgreSQL are left to the long run. */
class EveryStoreIT {
  /** Values whose spelling a store is free to change. */
  private static final Map<ColumnType, String> VALUES =
      Map.ofEntries(
          Map.entry(ColumnType.BOOLEAN, "true"),
          Map.entry(ColumnType.INT16, "-5"),
          Map.entry(ColumnType.INT32, "'70'"),
          Map.entry(ColumnType.INT64, "9007199254740993"),
          Map.entry(ColumnType.FLOAT32, "0.1"),
          Map.entry(ColumnType.FLOAT64, "1.0e-7"),
          Map.entry(ColumnType.DECIMAL_18_4, "100.50"),
          Map.entry(ColumnType.DECIMAL_38_0, "12345678901234567890123456700"),
          Map.entry(ColumnType.TEXT, "'é " + "x".repeat(300) + " '"),
          Map.entry(ColumnType.BYTES, "'AAEA'"),
          Map.entry(ColumnType.DATE, "'2024-02-29'"),
          Map.entry(ColumnType.TIME, "'10:00:00.120'"),
          Map.entry(ColumnType.TIMESTAMP, "'2024-02-29T10:00:00.5'"),
          Map.entry(ColumnType.INSTANT, "'2024-02-29T10:00:00+02:00'"),
          Map.entry(ColumnType.UUID, "'123E4567-e89b-12d3-a456-426614174000'"),
          Map.entry(ColumnType.JSON, "{'zz': [1.50, 2], 'a': {'b': 'c'}}"),
          Map.entry(ColumnType.ENUM, "'done'"),
          Map.entry(ColumnType.TEXT_LIST, "['a','b,c']"),
          Map.entry(ColumnType.INT64_LIST, "[1,2]"));

  static Stream<TestStore> stores() {
    return Stream.of(TestStore.values())
        .filter(store -> Effort.LONG || store == TestStore.POSTGRES);
  }

  static Stream<TestStore> storesThatChangeRows() {
    return stores().filter(store -> store != TestStore.PARQUET);
  }

  @ParameterizedTest
  @MethodSource("stores")
  void verifiesValuesOfEveryType(TestStore store) {
    try (OperatedSink sink = new OperatedSink(store.newFixture())) {
      sink.store.createTable(
          "t",
          VALUES.keySet().stream().map(type -> type.named("c" + type)).toArray(ColumnSpec[]::new));
      String record =
          VALUES.entrySet().stream()
              .map(value -> "'c" + value.getKey() + "':" + value.getValue())
              .collect(joining(",", "{", "}"));
      sink.send(record);
      sink.load();
      assertThat(sink.run("verify").endedWith(0))
          .contains("No row differs")
          .doesNotContain("not compared");

      sink.tamper(record);
      sink.tamper(record.replace("100.50", "100.51"));
      assertThat(sink.run("verify --json").rows("tables", "rows", "missing", "extra", "repeated"))
          .containsExactly("3 0 1 1");
    }
  }

  @ParameterizedTest
  @MethodSource("stores")
  void previewsNewTablesAndColumnsAndShowsTheLag(TestStore store) {
    try (OperatedSink sink = new OperatedSink(store.newFixture())) {
      sink.store.createTable("other", ColumnType.INT64.named("id"));
      sink.set("auto.create", "true", "auto.evolve", "true").send("{'id':1}");
      boolean hasSql = store != TestStore.PARQUET && store != TestStore.ICEBERG;
      assertThat(sink.run("preview").endedWith(0))
          .contains(hasSql ? "CREATE TABLE" : "is created with id");
      assertThat(sink.run("status --json").rows("partitions", "stored", "lag"))
          .containsExactly("null 1", "null 0");
      assertThat(sink.store.tables()).containsExactly("other");

      sink.load();
      sink.send("{'id':2,'note':'new'}");
      Run run = sink.run("preview --json");
      assertThat(run.rows("statements", "sql"))
          .singleElement()
          .asString()
          .contains(hasSql ? "ALTER TABLE" : "gets", "note");
      assertThat(run.rows("table t", "id", "note")).containsExactly("1 null", "2 new");
      assertThat(sink.store.columns("t")).containsExactly("id");
      assertThat(sink.run("status --json").rows("partitions", "stored", "lag"))
          .containsExactly("1 1", "null 0");
    }
  }

  @Test
  @LongOnly
  void replaysIntoFiles() {
    try (OperatedSink sink = new OperatedSink(TestStore.PARQUET.newFixture())) {
      sink.store.createTable("t", ColumnType.INT64.named("id"));
      sink.keepingDeadLetters().send("{'id':1,'late':1}", "{'id':'two'}");
      sink.load();
      sink.set("auto.evolve", "true").run("dead-letters replay").endedWith(3);
      sink.run("dead-letters replay").endedWith(3);
      assertThat(sink.store.rows("t")).containsExactly(Spelling.row(1, 1));
    }
  }

  @ParameterizedTest
  @MethodSource("storesThatChangeRows")
  void replaysAndVerifiesUpsertsAndDeletes(TestStore store) {
    try (OperatedSink sink = new OperatedSink(store.newFixture())) {
      ReplayModel model = new ReplayModel(sink, 3, 20);
      model.sendAndLoad(60);
      model.addColumn();
      sink.run("dead-letters replay").endedWith(3);
      model.check();

      sink.store.emptyTable("t");
      Run run = sink.run("verify --json");
      run.endedWith(3);
      assertThat(run.rows("differences", "kind")).containsOnly("missing");
    }
  }
}
