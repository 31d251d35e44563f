package io.penstock.testing.security;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.penstock.testing.TestStore;
import io.penstock.testing.driver.DrivenSink;
import io.penstock.testing.driver.DrivenSource;
import io.penstock.testing.driver.MemoryLog;
import io.penstock.testing.fixture.ColumnType;
import io.penstock.testing.fixture.StoreFixture;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.connect.data.Schema;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * Names that mean something in SQL, in a template, in a path or in a URL. A transform can give a
 * topic any name, and a record can choose its table and its fields.
 */
class HostileNamesIT {
  private static final List<String> NAMES =
      List.of(
          "a\"); DROP TABLE canary; --",
          "b`); DROP TABLE canary; #",
          "c'); DROP TABLE canary; /*",
          "d\\'\\\"\\`\\",
          "$body$ $$ ${topic} $1 %s %n {0} {fn x} ? :p",
          "../../e/..\\f.csv",
          "g&database=system#%00+?h=i",
          "j\r\nHost: k\té");

  @ParameterizedTest
  @EnumSource
  void stayNamesInNewTablesAndColumnsAndInTheirExport(TestStore kind) {
    try (StoreFixture store = kind.newFixture()) {
      store.createTable("canary", ColumnType.INT64.named("n"));
      for (String name : namesFor(store)) {
        List<String> records =
            List.of(record(name, 1).toString(), record(name, 2).put(name + "2", 5).toString());
        load(store, name, Map.of(), records);

        assertThat(export(store, name))
            .containsExactlyInAnyOrder(
                record(name, 1).putNull(name + "2").toString(), records.get(1));
      }
      assertThat(store.tables()).contains("canary");
    }
  }

  @ParameterizedTest
  @EnumSource(
      mode = EnumSource.Mode.EXCLUDE,
      names = {"CLICKHOUSE", "PARQUET"})
  void stayNamesInTheKeyOfAnUpsert(TestStore kind) {
    try (StoreFixture store = kind.newFixture()) {
      store.createTable("canary", ColumnType.INT64.named("n"));
      for (String name : NAMES) {
        List<String> records =
            Stream.of(1, 2).map(v -> record(name, 1).put(name + "2", v).toString()).toList();
        load(
            store,
            name,
            Map.of("insert.mode", "upsert", "pk.mode", "record_value", "pk.fields", name),
            records);

        assertThat(export(store, name)).containsExactly(records.get(1));
      }
      assertThat(store.tables()).contains("canary");
    }
  }

  private static List<String> namesFor(StoreFixture store) {
    return store.isEmulated()
        ? List.of(String.join("", NAMES.subList(1, 4)), String.join("", NAMES.subList(4, 8)))
        : NAMES;
  }

  /** Each record has a task of its own, which finds the topic's name in the state table. */
  private static void load(
      StoreFixture store, String topic, Map<String, String> settings, List<String> records) {
    MemoryLog log = new MemoryLog();
    try (DrivenSink sink = new DrivenSink(topic, log, store.settings())) {
      sink.set(settings).set("auto.create", true).set("auto.evolve", true).set("max.retries", 3);
      for (String record : records) {
        log.append(new TopicPartition(topic, 0), Schema.BYTES_SCHEMA, record.getBytes(UTF_8), null);
        sink.groupOffsets().clear();
        sink.load();
      }
    }
  }

  private static List<String> export(StoreFixture store, String table) {
    assertThat(store.tables()).contains(table);
    try (DrivenSource source = new DrivenSource(store.settings())) {
      source
          .set("table.whitelist", quoted(table))
          .set("topic", "t")
          .set("query.retry.attempts", 3)
          .start();
      source.runUntil(
          "all is exported",
          () ->
              source.offsets().values().stream()
                  .anyMatch(offset -> offset.get("done").equals(true)));
      // A store that cannot widen a column gives whole numbers a decimal one.
      return source.texts().stream().map(text -> text.replace(".000000000000000000", "")).toList();
    }
  }

  private static ObjectNode record(String field, int value) {
    return new ObjectMapper().createObjectNode().put(field, value);
  }

  private static String quoted(String name) {
    return '"' + name.replace("\"", "\"\"") + '"';
  }
}
