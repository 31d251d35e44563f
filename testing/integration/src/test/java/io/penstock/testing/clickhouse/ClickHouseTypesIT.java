package io.penstock.testing.clickhouse;

import static io.penstock.testing.fixture.Spelling.row;
import static org.assertj.core.api.Assertions.assertThat;

import io.penstock.testing.driver.TaskDriver;
import io.penstock.testing.fixture.AvroBytes;
import io.penstock.testing.servers.FakeSchemaRegistry;
import java.math.BigDecimal;
import java.util.Base64;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import org.apache.kafka.connect.data.Decimal;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.apache.kafka.connect.data.Struct;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** ClickHouse's own types, and the columns that it fills. */
class ClickHouseTypesIT extends ClickHouseScenario {
  @ParameterizedTest
  @CsvSource({"always, lz4", "always, zstd", "never, lz4"})
  void storesEveryType(String policy, String codec) {
    store.create("t", TypeCases.columns());
    produce(TypeCases.record());

    directly("careless").set("compression.policy", policy).set("compression.codec", codec).load();

    assertThat(store.query(TypeCases.selectFrom("t"))).containsExactly(TypeCases.spelled());
  }

  @ParameterizedTest
  @ValueSource(strings = {"lz4", "zstd"})
  void sendsPacketsThatShrinkAndPacketsThatWouldNotInOneInsert(String codec) {
    store.create("t", "b String COMMENT 'penstock:bytes'");
    byte[] noise = new byte[300_000];
    new Random(1).nextBytes(noise);
    List<String> values = List.of(Base64.getEncoder().encodeToString(noise), "A".repeat(400_000));
    values.forEach(value -> produce("{'b':'" + value + "'}"));

    committingAt(2)
        .set("block.rows", 1)
        .set("compression.policy", "always")
        .set("compression.codec", codec)
        .load();

    assertThat(store.values("SELECT base64Encode(b) FROM t"))
        .containsExactlyInAnyOrderElementsOf(values);
  }

  @Test
  void finishesRespellingWidenedTimesBeforeItInsertsTextThatLooksLikeThem() {
    store.create("t", "at Nullable(String) COMMENT 'penstock:was-instant'");
    store.execute("INSERT INTO t VALUES ('2025-01-01 08:00:00.120000')");
    produce("{'at':'2025-01-02 09:00:00.340000'}");

    sink.load();

    assertThat(store.rows("t"))
        .containsExactlyInAnyOrder(
            row("2025-01-01T08:00:00.12Z"), row("2025-01-02 09:00:00.340000"));
  }

  @Test
  void storesASimplerFormOfAValueOnlyIfAskedTo() {
    store.create("t", "n Int8, a Array(Array(Int8)), m Map(String, Int8), j Nullable(JSON)");
    produce(
        "{'n':0}",
        "{'n':1,'a':null}",
        "{'n':2,'a':[null]}",
        "{'n':3,'m':null}",
        "{'n':4,'j':{'x':[{'y':null}]}}",
        "{'n':5,'j':{'x':{}}}",
        "{'n':6,'j':{'x.y':1}}");
    sink.tolerateErrors().load();
    assertNumbers(0, 1);
    assertThat(sink.deadLetters().reasons())
        .hasSize(6)
        .allMatch(reason -> reason.contains("clickhouse.normalize.values=true"));

    sink.alterOffset(T0, 1);
    sink.set("clickhouse.normalize.values", true).load();
    assertThat(
            store.values(
                "SELECT concat(toString(a), toString(m), ifNull(toString(j), '')) FROM t ORDER BY n"))
        .containsExactly(
            "[]{}",
            "[]{}",
            "[[]]{}",
            "[]{}",
            "[]{}{\"x\":[{}]}",
            "[]{}{}",
            "[]{}{\"x\":{\"y\":1}}");
  }

  @Test
  void rejectsWhatTheServerWouldWrapClampOrRound() {
    store.create(
        "t",
        "u Nullable(UInt64), d Nullable(Date), w Nullable(Date32), s Nullable(DateTime), z Nullable(DateTime64(9)), b Nullable(Decimal(18, 4)),"
            + " f Nullable(FixedString(2)), e Nullable(Enum8('a')), i Nullable(IPv4), j Nullable(JSON), a Array(Int8)");
    List<String> fields =
        List.of(
            "'u':-6",
            "'u':18446744073709551616",
            "'d':'9999-12-31'",
            "'d':-1",
            "'w':'1899-12-31'",
            "'s':'1969-12-31T23:59:59Z'",
            "'z':'2263-01-01T00:00:00Z'",
            "'b':'+DE='",
            "'b':100000000000000",
            "'f':'abc'",
            "'e':'b'",
            "'i':'256.0.0.1'",
            "'j':[1]",
            "'j':{'a':[[9007199254740993],[0.5]]}",
            "'j':{'x':0.12345678901234567890123}",
            "'a':[null]");
    fields.forEach(field -> produce("{" + field + "}"));

    sink.tolerateErrors().load();

    assertThat(count("t")).isZero();
    assertThat(sink.deadLetters().reasons())
        .zipSatisfy(
            fields, (reason, field) -> assertThat(reason).contains("\"" + field.charAt(1) + "\""));
  }

  @Test
  void readsDecimalsAndUnsignedNumbersAsTheirSchemasMeanThem() {
    store.create("t", "b Decimal(18, 4), n UInt64");
    Schema unsigned =
        SchemaBuilder.int64().parameter("__debezium.source.column.type", "BIGINT UNSIGNED").build();
    Schema schema =
        SchemaBuilder.struct().field("b", Decimal.schema(2)).field("n", unsigned).build();
    produce(new Struct(schema).put("b", new BigDecimal("-19.99")).put("n", -6L));

    sink.takeConvertedValues().load();

    assertThat(store.rows("t")).containsExactly(row("-19.9900", "18446744073709551610"));
  }

  @Test
  void keepsTheUnitOfEachTimestamp() {
    store.create("t", "a DateTime64(9, 'UTC'), b DateTime64(6, 'UTC'), c DateTime64(6, 'UTC')");
    String schema =
        """
        {'type':'record','name':'R','fields':[
          {'name':'a','type':{'type':'long','logicalType':'timestamp-millis'}},
          {'name':'b','type':{'type':'long','logicalType':'timestamp-micros'}},
          {'name':'c','type':{'type':'long','connect.name':'io.debezium.time.MicroTimestamp'}}]}
        """;
    try (FakeSchemaRegistry registry = new FakeSchemaRegistry()) {
      produceBytes(
          T0,
          AvroBytes.framed(registry, schema, "{'a':1709251200007,'b':1709251200000042,'c':-1}"));
      sink.set("value.format", "avro").set("schema.registry.url", registry.url()).load();
    }

    assertThat(store.query("SELECT * FROM t"))
        .containsExactly(
            row(
                "2024-03-01 00:00:00.007000000",
                "2024-03-01 00:00:00.000042",
                "1969-12-31 23:59:59.999999"));
  }

  @Test
  void letsTheServerFillColumnsRowByRow() {
    store.create(
        "t",
        "id Int32, q Int32 DEFAULT 5, dbl Int32 MATERIALIZED q * 2, next Int32 ALIAS id + 1, raw String EPHEMERAL '', size UInt64 DEFAULT length(raw)");
    produce("{'id':1}", "{'id':2,'q':8,'dbl':99,'raw':'abc'}");

    committingAt(2).load();

    assertThat(store.query("SELECT id, q, dbl, next, size FROM t ORDER BY id"))
        .containsExactly(row(1, 5, 10, 2, 0), row(2, 8, 16, 3, 3));
  }

  @Test
  void neverLetsRowsForTheOldTypeBeReadAsTheNew() {
    store.create("t", "id UInt32, p Decimal(18, 2)");
    produce("{'id':1,'p':5.25}");
    TaskDriver task = throughProxy("careless").start().drain();
    CompletableFuture<Void> encoded = proxy.stallAt(DATA_INSERT);
    produce("{'id':2,'p':5.25}");
    task.runUntil("the row is on its way", encoded::isDone);

    store.execute("ALTER TABLE t MODIFY COLUMN p Decimal(18, 4)");
    proxy.heal();
    task.drain();

    assertThat(store.values("SELECT p FROM t")).containsExactly("5.25", "5.25");
  }

  @Test
  void skipsAColumnThatItCannotLoadUntilARecordHasIt() {
    store.create("t", "n Int64, state AggregateFunction(uniq, Int64)");
    produce("{'n':0}", "{'n':1,'state':'x'}");

    assertThat(sink.set("block.rows", 1).loadUntilFailure()).contains("\"state\"", "EPHEMERAL");
    assertNumbers(0, 1);
  }

  @Test
  void createsATableAsTheSettingsSay() {
    produce("{'n':1,'kind':'a'}");

    sink.set("auto.create", true)
        .set("clickhouse.engine", "ReplacingMergeTree")
        .set("clickhouse.order.by", "kind, n")
        .set("clickhouse.partition.by", "n % 2")
        .load();

    assertThat(
            store
                .values(
                    "SELECT engine_full FROM system.tables WHERE database = currentDatabase() AND name = 't'")
                .get(0))
        .startsWith("ReplacingMergeTree PARTITION BY")
        .contains("n % 2", "ORDER BY (kind, n)", "non_replicated_deduplication_window = 10000");
    assertNumbers(1, 2);
  }
}
