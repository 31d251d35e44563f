package io.penstock.testing.contract;

import static io.penstock.testing.fixture.ColumnType.INT32;
import static io.penstock.testing.fixture.ColumnType.INT64;
import static io.penstock.testing.fixture.ColumnType.TEXT;
import static io.penstock.testing.fixture.Spelling.row;
import static org.assertj.core.api.Assertions.assertThat;

import io.penstock.testing.fixture.ColumnSpec.Rule;
import io.penstock.testing.fixture.StoreFixture;
import io.penstock.testing.fixture.StoreFixture.Capability;
import io.penstock.testing.fixture.StoreFixture.Limit;
import java.util.Map;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.connect.sink.SinkRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** How records find their tables, and fields their columns. */
public abstract class NamesContract extends SinkScenario<StoreFixture> {
  public NamesContract(StoreFixture store) {
    super(store);
  }

  @Test
  @Essential
  void keepsTheDotsAndDashesOfATopic() {
    if (refusesSchemas()) {
      return;
    }
    store.createSchema("landing");
    produceNumbers(new TopicPartition("shop.eu.order-lines", 0), 0, 1);
    produceNumbers(new TopicPartition("shop.eu.order_lines", 0), 1, 2);

    sink.set("table.name.format", "landing.${topic}").set("auto.create", true).load();

    assertThat(numbers("landing.\"shop.eu.order-lines\"")).containsExactly(0L);
    assertThat(numbers("landing.\"shop.eu.order_lines\"")).containsExactly(1L);
  }

  @Test
  @EngineOnly
  void mapsSeveralTopicsToOneTable() {
    createNumbersTable();
    produceNumbers(new TopicPartition("a", 0), 0, 2);
    produceNumbers(new TopicPartition("b", 0), 2, 4);
    produceNumbers(T0, 4, 6);

    sink.set("topic.table.map", "a:t,b:t").load();

    assertNumbers(0, 6);
  }

  @Test
  void isNotMisledByTablesWithSimilarNames() {
    if (refusesSchemas()) {
      return;
    }
    store.createSchema("a");
    store.createSchema("b");
    store.createTable("a.evxlog", TEXT.named("z"));
    store.createTable("b.ev_log", TEXT.named("y"));
    store.createTable("a.ev_log", INT32.named("n"));
    produceNumbers(T0, 5, 6);

    sink.set("table.name.format", "a.ev_log").load();

    assertThat(numbers("a.ev_log")).containsExactly(5L);
  }

  @Test
  void failsOnAMissingTableEvenWhenErrorsAreTolerated() {
    produceNumbers(T0, 0, 1);

    assertThat(sink.set("table.name.format", "absent").tolerateErrors().loadUntilFailure())
        .contains("absent", "auto.create");
    assertThat(sink.deadLetters().all()).isEmpty();
  }

  @Test
  void neverCutsALongTableName() {
    String stem = "a".repeat(63);
    produceNumbers(new TopicPartition(stem + "_x", 0), 0, 1);
    produceNumbers(new TopicPartition(stem + "_y", 0), 1, 2);
    sink.set("auto.create", true);

    if (store.has(Capability.LONG_NAMES)) {
      sink.load();
      assertThat(numbers(stem + "_x")).containsExactly(0L);
      assertThat(numbers(stem + "_y")).containsExactly(1L);
    } else {
      assertThat(sink.loadUntilFailure())
          .contains(stem, countsCharacters() ? "65 characters" : "65 bytes");
    }
    assertThat(store.tables()).doesNotContain(stem);
  }

  @Test
  @Essential
  void neverCutsALongColumnName() {
    String name = "é".repeat(40);
    produce("{'" + name + "':1}");
    sink.set("auto.create", true);

    if (store.has(Capability.LONG_NAMES) || countsCharacters()) {
      sink.load();
      assertThat(store.rows("t", name)).containsExactly(row(1));
    } else {
      assertThat(sink.loadUntilFailure()).contains(name, "80 bytes");
    }
  }

  @Test
  @Essential
  void takesNamesThatLookLikeSqlAsNames() {
    String name = "a\"; drop table x; -- ?'";
    produceVerbatim("{\"" + name.replace("\"", "\\\"") + "\":1,\"select\":2}");

    sink.set("table.name.format", "\"it's a \"\"table\"\"?\"").set("auto.create", true).load();

    assertThat(store.tables()).contains("it's a \"table\"?");
    assertThat(store.rows("\"it's a \"\"table\"\"?\"", name, "select")).containsExactly(row(1, 2));
  }

  @Test
  void matchesColumnsInAnyCaseUnlessThatIsAmbiguous() {
    store.createTable("t", INT32.named("itemid"), INT32.named("order"));
    produce("{'ItemId':1,'ORDER':2}", "{'ItemId':1,'ITEMID':2}");

    sink.set("auto.evolve", true).tolerateErrors().load();

    assertThat(store.rows("t")).containsExactly(row(1, 2));
    assertThat(sink.deadLetters().offsets()).containsExactly(1L);
  }

  @Test
  @EngineOnly
  void rejectsAFieldThatHasNoColumn() {
    createNumbersTable();
    produce("{'n':0}", "{'n':1,'extra':1}");

    sink.tolerateErrors().load();

    assertNumbers(0, 1);
    assertOneDeadLetter("extra");
  }

  @ParameterizedTest
  @CsvSource({"unknown.fields,ignore", "fields.whitelist,n"})
  @EngineOnly
  void dropsAFieldWhenAskedTo(String key, String value) {
    createNumbersTable();
    produce("{'extra':{'n':[7]},'n':0}");

    sink.set(key, value).load();

    assertNumbers(0, 1);
  }

  @Test
  @EngineOnly
  void tracksOffsetsUnderTheTopicsThatATransformRenamed() {
    createNumbersTable();
    TopicPartition a = new TopicPartition("ev-a", 0);
    TopicPartition b = new TopicPartition("ev-b", 0);
    sink.transform(record -> routed(record, "t"));
    produceNumbers(a, 0, 5);
    produceNumbers(b, 5, 12);
    sink.load();
    produceNumbers(a, 12, 17);
    produceNumbers(b, 17, 20);
    sink.groupOffsets().clear();

    sink.load();

    assertNumbers(0, 20);
    assertThat(sink.groupOffsets()).isEqualTo(Map.of(a, 10L, b, 10L));
  }

  @Test
  @Essential
  void splitsOnePartitionOverTwoTables() {
    store.createTable("even", INT64.named("n"));
    store.createTable("odd", INT64.named("n", Rule.NOT_NEGATIVE));
    sink.transform(record -> routed(record, record.kafkaOffset() % 2 == 0 ? "even" : "odd"));
    produceNumbers(T0, 0, 5);
    produce("{'n':" + store.refusedNumber() + "}", "{'n':6}", "{'n':7}");

    assertThat(sink.loadUntilFailure()).contains("t-0@5");
    assertThat(numbers("even")).containsExactly(0L, 2L, 4L);
    sink.tolerateErrors().load();

    assertThat(numbers("even")).containsExactly(0L, 2L, 4L, 6L);
    assertThat(numbers("odd")).containsExactly(1L, 3L, 7L);
  }

  private boolean refusesSchemas() {
    if (!store.limits().contains(Limit.NO_SCHEMAS)) {
      return false;
    }
    produceNumbers(T0, 0, 1);
    sink.set("table.name.format", "landing.${topic}").set("auto.create", true);
    assertThat(sink.loadUntilFailure()).contains("no schema landing");
    return true;
  }

  private boolean countsCharacters() {
    return store.limits().contains(Limit.NAMES_OF_64_CHARACTERS);
  }

  private static SinkRecord routed(SinkRecord record, String topic) {
    return record.newRecord(
        topic,
        record.kafkaPartition(),
        null,
        null,
        record.valueSchema(),
        record.value(),
        record.timestamp());
  }
}
