package io.penstock.testing.crossstore;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.penstock.testing.TestStore;
import io.penstock.testing.driver.DrivenSink;
import io.penstock.testing.driver.Effort;
import io.penstock.testing.driver.MemoryLog;
import io.penstock.testing.driver.TaskDriver;
import io.penstock.testing.fixture.Clickstream;
import io.penstock.testing.fixture.Spelling;
import io.penstock.testing.fixture.StoreFixture;
import java.math.BigDecimal;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.connect.data.Schema;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Schemaless events load whole in any order, and every value reads back as it was sent. */
class ClickstreamIT {
  private static final int EVENTS = Effort.LONG ? 100_000 : 400;

  enum Order {
    /** The worst: each generation widens columns that the ones before have filled. */
    NARROWEST_FIRST,
    WIDEST_FIRST,
    MIDDLE_FIRST,
    SHUFFLED
  }

  /**
   * ClickHouse takes seconds for each widening. By default, most stores get only the worst order.
   */
  static Stream<Arguments> storesAndOrders() {
    return Stream.of(TestStore.values())
        // It cannot widen an inferred column.
        .filter(kind -> kind != TestStore.ICEBERG)
        .filter(kind -> Effort.LONG || kind != TestStore.CLICKHOUSE)
        .flatMap(
            kind ->
                Stream.of(Order.values())
                    .filter(
                        order ->
                            Effort.LONG
                                || kind == TestStore.POSTGRES
                                || order == Order.NARROWEST_FIRST)
                    .map(order -> Arguments.of(kind, order)));
  }

  @ParameterizedTest
  @MethodSource("storesAndOrders")
  void loadsInAnyOrder(TestStore kind, Order order) {
    Clickstream stream = new Clickstream(order.name().hashCode());
    List<ObjectNode> events =
        IntStream.range(0, EVENTS)
            .mapToObj(id -> stream.event(id, id * Clickstream.GENERATIONS / EVENTS))
            .toList();
    MemoryLog log = new MemoryLog();
    try (StoreFixture store = kind.newFixture();
        DrivenSink sink = new DrivenSink("sink", log, store.settings())) {

      sink.set("auto.create", true).set("auto.evolve", true).tolerateErrors();

      load(arranged(events, order), log, sink);

      assertThat(sink.deadLetters().reasons()).isEmpty();
      assertStored(events, store);
    }
  }

  /** The events come in portions, as a slow store would outlast a single wait for all of them. */
  private static void load(List<ObjectNode> events, MemoryLog log, DrivenSink sink) {
    TopicPartition partition = new TopicPartition("t", 0);
    TaskDriver task = null;
    for (int from = 0; from < EVENTS; from += EVENTS / Clickstream.GENERATIONS) {
      for (ObjectNode event : events.subList(from, from + EVENTS / Clickstream.GENERATIONS)) {
        log.append(partition, Schema.BYTES_SCHEMA, event.toString().getBytes(UTF_8), null);
      }
      task = (task == null ? sink.start() : task).drain();
    }
  }

  private static void assertStored(List<ObjectNode> events, StoreFixture store) {
    List<String> columns = store.columns("t");
    assertThat(columns)
        .containsExactlyInAnyOrderElementsOf(
            events.stream()
                .flatMap(ObjectNode::propertyStream)
                .map(field -> field.getKey())
                .distinct()
                .toList());
    List<List<String>> rows = store.rows("t");
    int id = columns.indexOf("id");
    assertThat(rows.stream().map(row -> Long.valueOf(row.get(id))).sorted().toList())
        .isEqualTo(LongStream.range(0, EVENTS).boxed().toList());
    for (List<String> row : rows) {
      ObjectNode sent = events.get(Integer.parseInt(row.get(id)));
      for (int i = 0; i < columns.size(); i++) {
        assertThat(isSame(sent.path(columns.get(i)), row.get(i)))
            .as("%s is %s for %s", columns.get(i), row.get(i), sent)
            .isTrue();
      }
    }
  }

  private static List<ObjectNode> arranged(List<ObjectNode> events, Order order) {
    List<ObjectNode> arranged = new ArrayList<>(events);
    int generation = events.size() / Clickstream.GENERATIONS;
    switch (order) {
      case NARROWEST_FIRST -> {}
      case WIDEST_FIRST -> Collections.reverse(arranged);
      case MIDDLE_FIRST -> Collections.rotate(arranged, 2 * generation);
      case SHUFFLED -> Collections.shuffle(arranged, new Random(order.name().hashCode()));
    }
    return arranged;
  }

  /** A number or an instant may be spelled differently. Everything else is as it was written. */
  private static boolean isSame(JsonNode sent, String stored) {
    if (sent.isMissingNode() || sent.isNull() || stored == null) {
      return stored == null && (sent.isMissingNode() || sent.isNull());
    }
    if (sent.isNumber()) {
      return new BigDecimal(sent.toString()).compareTo(new BigDecimal(stored)) == 0;
    }
    if (sent.isContainerNode()) {
      return Spelling.ofJson(sent.toString()).equals(Spelling.ofJson(stored));
    }
    if (sent.asText().length() > 10 && sent.asText().startsWith("2025-")) {
      String iso = stored.replace(' ', 'T').replaceFirst("\\+00$", "Z");
      return OffsetDateTime.parse(sent.asText()).isEqual(OffsetDateTime.parse(iso));
    }
    return sent.asText().equals(stored);
  }
}
