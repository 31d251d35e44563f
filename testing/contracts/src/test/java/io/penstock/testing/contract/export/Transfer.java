package io.penstock.testing.contract.export;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.penstock.testing.driver.DrivenSink;
import io.penstock.testing.driver.DrivenSource;
import io.penstock.testing.driver.MemoryLog;
import io.penstock.testing.fixture.ColumnSpec;
import io.penstock.testing.fixture.ColumnType;
import io.penstock.testing.fixture.StoreFixture;
import io.penstock.testing.servers.FakeSchemaRegistry;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.connect.data.Schema;

/** Moves rows with the two connectors, and no broker between them. */
public final class Transfer {
  private static final TopicPartition PARTITION = new TopicPartition("t", 0);

  private Transfer() {}

  /** Loads JSON objects, which is a way to fill a table that every store has. */
  public static void insert(StoreFixture store, String table, List<String> rows) {
    MemoryLog log = new MemoryLog();
    rows.forEach(row -> log.append(PARTITION, Schema.BYTES_SCHEMA, row.getBytes(UTF_8), null));
    try (DrivenSink sink = sink(log, store, table)) {
      sink.load();
    }
  }

  /** Loads one object, written with single quotes, and creates or alters the table for it. */
  public static void evolve(StoreFixture store, String table, String row) {
    MemoryLog log = new MemoryLog();
    log.append(PARTITION, Schema.BYTES_SCHEMA, row.replace('\'', '"').getBytes(UTF_8), null);
    try (DrivenSink sink = sink(log, store, table)) {
      sink.set("auto.create", true).set("auto.evolve", true).load();
    }
  }

  /** Exports a table in the format, and loads the records into another table. */
  public static void copy(
      String format, StoreFixture from, String table, StoreFixture to, String copy) {
    copy(format, "", from, table, to, copy);
  }

  /** The same, with these columns as text. */
  public static void copy(
      String format,
      String textColumns,
      StoreFixture from,
      String table,
      StoreFixture to,
      String copy) {
    MemoryLog log = new MemoryLog();
    try (FakeSchemaRegistry registry = new FakeSchemaRegistry();
        DrivenSource source = new DrivenSource(from.settings());
        DrivenSink sink = sink(log, to, copy)) {
      Map<String, String> shared =
          Map.of("value.format", format, "schema.registry.url", registry.url());
      source
          .set(shared)
          .set("table.whitelist", table)
          .set("split.ranges", 3)
          .set("text.columns", textColumns);
      source.start().awaitExactly(from.rows(table, "id").size());
      source
          .records()
          .forEach(record -> log.append(PARTITION, record.valueSchema(), record.value(), null));
      sink.set(shared).set("json.strings", textColumns.isEmpty() ? "auto" : "parse").load();
    }
  }

  /** Fills a table with random values of every type, and compares it with its copy. */
  public static void assertRoundTrip(String format, StoreFixture store) {
    ColumnSpec[] columns =
        Stream.concat(
                Stream.of(ColumnType.INT64.named("id")),
                Stream.of(ColumnType.values()).map(type -> type.named("c_" + type)))
            .toArray(ColumnSpec[]::new);
    store.createTable("t", columns);
    store.createTable("again", columns);
    Random random = new Random(1);
    RandomValues values = new RandomValues(random);
    insert(
        store,
        "t",
        IntStream.range(0, 150)
            .mapToObj(
                id ->
                    Stream.of(ColumnType.values())
                        .map(
                            type ->
                                "\"c_"
                                    + type
                                    + "\":"
                                    + (random.nextInt(8) == 0 ? "null" : values.next(type)))
                        .collect(Collectors.joining(",", "{\"id\":" + id + ",", "}")))
            .toList());

    copy(format, store, "t", store, "again");

    assertThat(store.rows("again"))
        .hasSize(150)
        .containsExactlyInAnyOrderElementsOf(store.rows("t"));
  }

  /** Nothing fails here, and keeping offsets would triple the queries. */
  private static DrivenSink sink(MemoryLog log, StoreFixture store, String table) {
    return new DrivenSink("transfer", log, store.settings())
        .set("table.name.format", table)
        .set("delivery.guarantee", "at_least_once");
  }
}
