package io.penstock.testing.contract;

import static io.penstock.testing.fixture.ColumnType.INT32;
import static io.penstock.testing.fixture.ColumnType.INT64;
import static io.penstock.testing.fixture.ColumnType.JSON;
import static io.penstock.testing.fixture.ColumnType.TEXT;
import static io.penstock.testing.fixture.Spelling.row;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.penstock.testing.fixture.ColumnSpec;
import io.penstock.testing.fixture.StoreFixture;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.header.ConnectHeaders;
import org.junit.jupiter.api.Test;

/** Which part of a record goes into which column, and which table. */
public abstract class MappingContract extends SinkScenario<StoreFixture> {
  private static final String BYTES_CONVERTER =
      "org.apache.kafka.connect.converters.ByteArrayConverter";

  protected MappingContract(StoreFixture store) {
    super(store);
  }

  @Test
  void fillsColumnsFromCoordinatesKeyAndHeaders() {
    log.append(
        T1,
        jsonBytes("{'id':7}"),
        jsonBytes("{'n':1}"),
        new ConnectHeaders().addBytes("trace.id", "007".getBytes(UTF_8)));
    log.append(T1, jsonBytes(null), jsonBytes("{'n':2}"), null);
    Map.of(
            "tp",
            "topic",
            "p",
            "partition",
            "o",
            "offset",
            "at",
            "timestamp",
            "k",
            "key.id",
            "h",
            "header.trace.id")
        .forEach((column, source) -> sink.set("column." + column + ".source", source));

    sink.set("auto.create", true)
        .set("key.format", "json")
        .set("key.converter", BYTES_CONVERTER)
        .set("header.converter", BYTES_CONVERTER)
        .load();

    assertThat(store.rows("t", "n", "tp", "p", "o", "at", "k", "h"))
        .containsExactlyInAnyOrder(
            row(1, "t", 1, 0, "2023-11-14T22:13:20Z", 7, "007"),
            row(2, "t", 1, 1, "2023-11-14T22:13:20.001Z", null, null));
  }

  @Test
  void fillsAColumnFromANestedPath() {
    store.createTable("t", INT32.named("n"), TEXT.named("city"));
    produce("{'n':1,'address':{'city':'Oslo'}}", "{'n':2,'address':null}", "{'n':3}");

    sink.set("column.city.source", "value.address.city").set("unknown.fields", "ignore").load();

    assertThat(store.rows("t"))
        .containsExactlyInAnyOrder(row(1, "Oslo"), row(2, null), row(3, null));
  }

  @Test
  void leavesAColumnToItsDefaultWhereADeclaredMapLacksItsKey() {
    store.createTable("t", INT32.named("n"), INT32.named("q", ColumnSpec.Rule.DEFAULT_5));
    Schema schema =
        SchemaBuilder.struct()
            .field("n", Schema.INT32_SCHEMA)
            .field("more", SchemaBuilder.map(Schema.STRING_SCHEMA, Schema.INT32_SCHEMA))
            .build();
    produce(new Struct(schema).put("n", 1).put("more", Map.of("q", 7)));
    produce(new Struct(schema).put("n", 2).put("more", Map.of()));

    sink.set("value.format", "connect")
        .set("column.q.source", "value.more.q")
        .set("unknown.fields", "ignore")
        .load();

    Integer fallback = store.limits().contains(StoreFixture.Limit.NO_DEFAULTS) ? null : 5;
    assertThat(store.rows("t")).containsExactlyInAnyOrder(row(1, 7), row(2, fallback));
  }

  @Test
  void expectsNoCsvFieldForAColumnThatHasAnotherSource() {
    store.createTable("t", INT64.named("o"), INT32.named("n"));
    produce("7");

    sink.set("value.format", "csv").set("column.o.source", "offset").load();

    assertThat(store.rows("t")).containsExactly(row(0, 7));
  }

  @Test
  void renamesAField() {
    store.createTable("t", INT32.named("n"));
    produce("{'number':1}");

    sink.set("column.n.source", "value.number").load();

    assertThat(store.rows("t")).containsExactly(row(1));
  }

  @Test
  void keepsTheWholeValueInOneColumn() {
    store.createTable("t", INT32.named("n"), JSON.named("doc"));
    produce("{'n':1,'x':[1.5]}");

    sink.set("column.doc.source", "value").load();

    assertThat(store.rows("t")).containsExactly(row(1, "{\"n\":1,\"x\":[1.5]}"));
  }

  @Test
  void gathersUnknownFieldsInOneColumn() {
    store.createTable("t", INT32.named("n"), JSON.named("unknown_fields"));
    produce("{'n':1,'x':2,'y':{'z':true}}");

    sink.set("unknown.fields", "column").load();

    assertThat(store.rows("t")).containsExactly(row(1, "{\"x\":2,\"y\":{\"z\":true}}"));
  }

  @Test
  void loadsAPlainStringIntoANamedColumn() {
    log.append(T0, Schema.STRING_SCHEMA, "just text", null);

    sink.takeConvertedValues()
        .set("auto.create", true)
        .set("string.output.value.column.name", "line")
        .load();

    assertThat(store.rows("t", "line")).containsExactly(row("just text"));
  }

  @Test
  void routesByAFieldAndRejectsARecordThatLacksIt() {
    produce("{'kind':'a','n':1}", "{'kind':'b.c','n':2}", "{'n':3}", "{'kind':'a','n':4}");

    sink.set("auto.create", true)
        .set("table.name.format", "ev_${value.kind}")
        .tolerateErrors()
        .load();

    assertThat(numbers("ev_a")).containsExactly(1L, 4L);
    assertThat(numbers("\"ev_b.c\"")).containsExactly(2L);
    assertThat(sink.deadLetters().offsets()).containsExactly(2L);
  }

  @Test
  void givesTheTablesThatMatchTheirOwnSettings() {
    for (String topic : List.of("history", "state_a")) {
      produce(new TopicPartition(topic, 0), "{'id':1,'n':1}", "{'id':1,'n':2}");
    }

    sink.set("auto.create", true)
        .set("tables.state.match", "state_.*")
        .set("tables.state.insert.mode", "upsert")
        .set("tables.state.pk.mode", "record_value")
        .set("tables.state.pk.fields", "id")
        .set("tables.state.column.o.source", "offset");
    if (refusesChanges()) {
      return;
    }
    sink.load();

    assertThat(store.rows("history")).containsExactlyInAnyOrder(row(1, 1), row(1, 2));
    assertThat(store.rows("state_a", "id", "n", "o")).containsExactly(row(1, 2, 1));
  }
}
