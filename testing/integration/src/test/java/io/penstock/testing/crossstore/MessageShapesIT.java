package io.penstock.testing.crossstore;

import static io.penstock.testing.fixture.Spelling.row;
import static org.assertj.core.api.Assertions.assertThat;

import io.penstock.testing.contract.SinkScenario;
import io.penstock.testing.fixture.Wire;
import io.penstock.testing.manual.Shown;
import io.penstock.testing.postgres.PostgresFixture;
import io.penstock.testing.servers.FakeSchemaRegistry;
import java.io.IOException;
import java.io.StringReader;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.stream.IntStream;
import org.apache.kafka.common.utils.Utils;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaAndValue;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.apache.kafka.connect.data.Struct;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Messages as applications send them. No store has a part in this, so one stands for all. */
class MessageShapesIT extends SinkScenario<PostgresFixture> {
  MessageShapesIT() {
    super(new PostgresFixture());
    sink.set("key.format", "json")
        .set("key.converter", "org.apache.kafka.connect.converters.ByteArrayConverter")
        .tolerateErrors();
  }

  @ParameterizedTest
  @CsvSource({
    "unknown.fields,reject",
    "unknown.fields,ignore",
    "auto.evolve,true",
    "fields.whitelist,user_id"
  })
  void fillsAColumnFromAnySpellingOfItsName(String key, String value) {
    create("user_id int");
    produce("{'userId':1}", "{'user-id':2}", "{'UserID':3}", "{'user_id':4}");

    sink.set(key, value).load();

    assertThat(store.rows("t")).containsExactly(row(1), row(2), row(3), row(4));
  }

  @Test
  void matchesTheFieldsOfAKey() {
    create("user_id int PRIMARY KEY, home_place text");
    produceKeyed("{'userId':1}", "{'UserID':1,'homePlace':null}");
    produceKeyed("{'user-id':2}", "{'user_id':2,'homePlace':null}");
    produceKeyed("{'userId':2}", "{'homePlace':'Oslo'}");
    produceKeyed("{'userId':1}", null);

    sink.set("insert.mode", "upsert")
        .set("delete.enabled", true)
        .set("pk.mode", "record_key")
        .set("pk.fields", "user_id")
        .load();

    assertThat(sink.deadLetters().reasons()).isEmpty();
    assertThat(store.rows("t")).containsExactly(row(2, "Oslo"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "unknown.fields | ignore | (2,)",
        "fields.whitelist | id | (2,)",
        "unknown.fields | column | (2,\"{\"\"_id\"\":9}\")",
        "auto.evolve | true | (2,,9)",
        "unknown.fields | reject |"
      })
  void aFieldThatLosesItsColumnToABetterOneIsUnknown(String key, String value, String expected) {
    create("id int, unknown_fields json");
    produce("{'_id':9,'id':2}", "{'_id':3}");

    sink.set(key, value).load();

    assertThat(store.values("SELECT t::text FROM t WHERE id = 2"))
        .isEqualTo(expected == null ? List.of() : List.of(expected));
    assertThat(store.values("SELECT id FROM t")).doesNotContain("9");
  }

  @ParameterizedTest
  @CsvSource({"unchanged, userId|_id|id|Total (USD)", "snake_case, user_id|_id|id|total_usd"})
  void makesOneColumnForTheSpellingsOfAName(String names, String columns) {
    produce("{'userId':1,'_id':2,'id':3,'Total (USD)':4}", "{'user_id':5,'id':6}");

    sink.set("auto.create", true)
        .set("column.names", names)
        .set("pk.mode", "record_value")
        .set("pk.fields", "user_id")
        .set("insert.mode", "upsert")
        .load();

    assertThat(store.columns("t")).containsExactly(columns.split("\\|"));
    assertThat(store.rows("t")).containsExactlyInAnyOrder(row(1, 2, 3, 4), row(5, null, 6, null));
  }

  @ParameterizedTest
  @CsvSource({"unknown.fields,ignore", "fields.whitelist,n", "unknown.fields,reject"})
  void rejectsARecordOfWhichNoFieldMatches(String key, String value) {
    create("n int, at bigint");
    produce("{'m':1}", "{'m':null}", "{'other':2}", "{'n':null}");

    sink.set(key, value).set("column.at.source", "offset").load();

    assertThat(store.rows("t")).containsExactly(row(null, 3));
    assertThat(sink.deadLetters().reasons().get(1)).contains("no field of the record matches");
  }

  @ParameterizedTest
  @ValueSource(strings = {"reject", "ignore", "column"})
  void treatsEverNewNamesAsItDoesRecurringOnes(String policy) {
    store.execute("CREATE TABLE t_a (n int, late_field int, moved int, unknown_fields json)");
    IntStream.range(0, 100).forEach(n -> produce("{'k%d':null,'n':%1$d,'to':'a'}".formatted(n)));
    produce("{'n':100,'new':7,'to':'a'}", "{'n':101,'lateField':1,'in':{'x':2},'to':'a'}");
    store.execute("ALTER TABLE t_a ADD \"to\" text, ADD \"in\" json");

    sink.set("unknown.fields", policy)
        .set("table.name.format", "t_${value.to}")
        .set("column.moved.source", "value.in.x")
        .load();

    assertThat(store.rows("t_a", "n", "late_field", "moved")).contains(row(101, 1, 2));
    assertThat(sink.deadLetters().offsets())
        .isEqualTo(policy.equals("reject") ? List.of(100L) : List.of());
    assertThat(
            store.values(
                "SELECT unknown_fields FROM t_a WHERE n >= 99 AND unknown_fields IS NOT NULL"))
        .isEqualTo(policy.equals("column") ? List.of("{\"k99\":null}", "{\"new\":7}") : List.of());
  }

  @ParameterizedTest
  @EnumSource(Wire.class)
  void takesFlatRowsFromAListAndColumnsFromAroundIt(Wire wire) {
    Schema size =
        SchemaBuilder.struct()
            .name("Size")
            .optional()
            .field("widthCm", Schema.INT32_SCHEMA)
            .build();
    Schema line =
        SchemaBuilder.struct()
            .name("Line")
            .field("id", Schema.STRING_SCHEMA)
            .field("size", size)
            .build();
    Schema order =
        SchemaBuilder.struct()
            .name("Order")
            .field("lines", SchemaBuilder.array(line).build())
            .field("id", Schema.INT32_SCHEMA)
            .build();
    List<Struct> lines =
        List.of(
            new Struct(line).put("id", "tea").put("size", new Struct(size).put("widthCm", 4)),
            new Struct(line).put("id", "cup"));
    try (FakeSchemaRegistry registry = new FakeSchemaRegistry()) {
      wire.configure(sink, registry);
      SchemaAndValue value =
          wire.carry(new Struct(order).put("lines", lines).put("id", 7), registry);
      log.append(T0, SchemaAndValue.NULL, value, null);

      sink.set("auto.create", true)
          .set("column.names", "snake_case")
          .set("value.root", "lines")
          .set("value.flatten", true)
          .set("column.order_id.source", "value.id")
          .set("column.line.source", "index")
          .set("column.sku.source", "value.lines.id")
          .load();
    }

    assertThat(store.columns("t")).containsExactly("size_width_cm", "line", "order_id", "sku");
    assertThat(store.rows("t")).containsExactly(row(4, 0, 7, "tea"), row(null, 1, 7, "cup"));
  }

  @Test
  void loadsTheManualsExample(
      @Shown("value.root=data") String settings, @Shown("order.placed") String message)
      throws IOException {
    Properties shown = new Properties();
    shown.load(new StringReader(settings));
    produceVerbatim(message);

    sink.set(Utils.propsToStringMap(shown)).set("auto.create", true).load();

    assertThat(store.rows("t"))
        .containsExactly(row("tea", "Oslo", "e-17", 0), row("cup", null, "e-17", 1));
    assertThat(store.columns("t")).containsExactly("sku_code", "ship_to_city", "event_id", "line");
  }

  @Test
  void sourcesAndRoutesFindMembersAmongEverNewOnesOfAnEnvelope() {
    store.execute("CREATE TABLE t_a (n int, late int, whole jsonb)");
    IntStream.range(0, 100).forEach(n -> produce("{'k%d':1,'data':{'n':%1$d}}".formatted(n)));
    produce("{'to':'a','data':[{'n':100},{'n':101}],'new':{'x':7}}");

    sink.set("value.root", "data")
        .set("table.name.format", "t_${value.to}")
        .set("column.late.source", "value.new.x")
        .set("column.whole.source", "value")
        .load();

    assertThat(store.query("SELECT n, late, whole->>'to', whole#>>'{data,n}' FROM t_a"))
        .containsExactly(row(100, 7, "a", 100), row(101, 7, "a", 101));
  }

  @Test
  void aNullObjectLeavesAColumnThatHasItsOwnSource() {
    create("id int PRIMARY KEY, user_name text, user_id int");
    store.execute("INSERT INTO t VALUES (1, 'Ada', 7), (2, 'Bo', 8)");
    produce("{'id':1,'user':null}", "{'id':2,'user':null,'user_id':9}");

    sink.set("value.flatten", true)
        .set("insert.mode", "upsert")
        .set("column.user_id.source", "value.user_id")
        .load();

    assertThat(store.rows("t")).containsExactlyInAnyOrder(row(1, null, 7), row(2, null, 9));
  }

  @Test
  void sourcesReachIntoObjectsThatAreFlattened() {
    create("id int, town text, home_zip text, home json");
    produce("[{'id':1,'home':{'city':'Oslo','zip':'007'}},{'id':2}]");

    sink.set("value.flatten", true)
        .set("column.town.source", "value.home.city")
        .set("column.home.source", "value.home")
        .load();

    assertThat(store.rows("t", "id", "town", "home_zip"))
        .containsExactly(row(1, "Oslo", "007"), row(2, null, null));
    assertThat(store.values("SELECT home->>'zip' FROM t WHERE id = 1")).containsExactly("007");
  }

  @Test
  void jsonsNullIsATombstoneUnderARootToo() {
    create("id int PRIMARY KEY");
    produce("{'data':[{'id':1},{'id':2}]}");
    produceKeyed("{'id':1}", "null");

    sink.set("value.root", "data").set("insert.mode", "upsert").set("delete.enabled", true).load();

    assertThat(store.rows("t")).containsExactly(row(2));
  }

  @Test
  void takesAConvertedListAsSeveralRows() {
    createNumbersTable();
    log.append(T0, null, List.of(Map.of("n", 0), Map.of("n", 1)), null);

    sink.takeConvertedValues().load();

    assertNumbers(0, 2);
  }

  @Test
  void routesEachRowAndWithdrawsThemFromAllTables() {
    store.execute(
        "CREATE TABLE x_a (n int CHECK (n > 0), kind text); CREATE TABLE x_b (LIKE x_a INCLUDING ALL)");
    produce(
        "{'data':[{'kind':'a','n':1},{'kind':'b','n':2}],'app':'x'}",
        "{'app':'x','data':[{'kind':'a','n':3},{'kind':'b','n':-4}]}");

    sink.set("value.root", "data")
        .set("table.name.format", "${value.app}_${value.data.kind}")
        .load();

    assertThat(numbers("x_a")).containsExactly(1L);
    assertThat(numbers("x_b")).containsExactly(2L);
    assertThat(sink.deadLetters().offsets()).containsExactly(1L);
  }

  @Test
  void aNullObjectClearsItsColumnsInAnUpsert() {
    create("id int PRIMARY KEY, home_city text, home_geo_lat int, status text, status_code int");
    store.execute("INSERT INTO t SELECT n, 'Oslo', 60, 'ok', 200 FROM generate_series(1, 4) n");
    produce(
        "{'id':2,'home':{'geo':null}}",
        "{'id':3,'home':{},'status':null}",
        "{'id':1,'home':null}",
        "{'id':4,'home':null,'homeCity':'Rome'}");

    sink.set("value.flatten", true).set("insert.mode", "upsert").load();

    assertThat(store.rows("t"))
        .containsExactlyInAnyOrder(
            row(1, null, null, "ok", 200),
            row(2, "Oslo", null, "ok", 200),
            row(3, "Oslo", 60, null, 200),
            row(4, "Rome", null, "ok", 200));
  }

  @ParameterizedTest
  @CsvSource({"true", "false"})
  void aNullObjectMakesNoColumnBesideItsMembers(boolean evolves) {
    produce("{'id':1,'home':null}", "{'id':2,'home':{'city':'Oslo'}}");

    sink.set("value.flatten", true).set("auto.create", true).set("auto.evolve", evolves).load();

    assertThat(store.rows("t")).containsExactly(row(1, null), row(2, "Oslo"));
  }

  @ParameterizedTest
  @CsvSource({
    "record_key, upsert, pk.mode=record_value",
    "record_key, insert, pk.mode=record_value",
    "kafka, upsert, __connect_index",
    "kafka, insert, __connect_index"
  })
  void rejectsRowsThatWouldShareOneKey(String keyMode, String mode, String remedy) {
    produceKeyed("{'id':1}", "[{'n':0}]");
    produceKeyed("{'id':2}", "[{'n':1},{'n':2}]");

    sink.set("auto.create", true).set("pk.mode", keyMode).set("insert.mode", mode).load();

    assertNumbers(0, 1);
    assertOneDeadLetter("several rows", remedy);
  }

  @ParameterizedTest
  @CsvSource({"kafka, 'topic,part,at,line'", "record_key, 'id,n'"})
  void loadsRowsThatAddTheirOwnPartToASharedKey(String keyMode, String keyFields) {
    produceKeyed("{'id':1}", "[{'n':0},{'n':1}]");

    sink.set("auto.create", true)
        .set("pk.mode", keyMode)
        .set("pk.fields", keyFields)
        .set("insert.mode", "upsert")
        .load();

    assertNumbers(0, 2);
  }

  @Test
  void rejectsAMessageWhoseRowsWouldCopyTooMuchOfIt() {
    create("n int, note text");
    produce("{'note':'" + "x".repeat(500_000) + "','rows':[" + "{'n':1},".repeat(9999) + "{}]}");

    sink.set("value.root", "rows").set("column.note.source", "value.note").load();

    assertOneDeadLetter("its rows repeat more than");
  }

  private void create(String columns) {
    store.execute("CREATE TABLE t (" + columns + ")");
  }
}
