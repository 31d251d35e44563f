package io.penstock.testing.contract;

import static io.penstock.testing.fixture.ColumnType.DATE;
import static io.penstock.testing.fixture.ColumnType.DECIMAL_18_4;
import static io.penstock.testing.fixture.ColumnType.DECIMAL_38_0;
import static io.penstock.testing.fixture.ColumnType.FLOAT64;
import static io.penstock.testing.fixture.ColumnType.INSTANT;
import static io.penstock.testing.fixture.ColumnType.INT16;
import static io.penstock.testing.fixture.ColumnType.INT32;
import static io.penstock.testing.fixture.ColumnType.INT64;
import static io.penstock.testing.fixture.ColumnType.JSON;
import static io.penstock.testing.fixture.ColumnType.TEXT;
import static io.penstock.testing.fixture.ColumnType.TEXT_LIST;
import static io.penstock.testing.fixture.ColumnType.TIMESTAMP;
import static io.penstock.testing.fixture.Spelling.row;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import io.penstock.testing.driver.RunsAlone;
import io.penstock.testing.fixture.ColumnType;
import io.penstock.testing.fixture.StoreFixture;
import io.penstock.testing.fixture.StoreFixture.Capability;
import io.penstock.testing.fixture.StoreFixture.Limit;
import io.penstock.testing.fixture.ValueCases;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.LocalDate;
import java.util.List;
import java.util.TimeZone;
import org.apache.kafka.connect.data.Decimal;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.apache.kafka.connect.data.Struct;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A value is stored exactly or rejected, by the type of its column. */
public abstract class TypesContract extends SinkScenario<StoreFixture> {
  public TypesContract(StoreFixture store) {
    super(store);
  }

  private ValueCases casesFor(ColumnType type) {
    ValueCases cases = new ValueCases(type, store.holds(type, "null"));
    if (type.name().endsWith("_LIST") && store.limits().contains(Limit.LISTS_AS_JSON)) {
      return cases.keeps("['x',null,'NULL','']", "[]", "[1,null,-9007199254740993]").keeps("'[1,'");
    }
    if (store.limits().contains(Limit.FEW_TYPES)) {
      if (type == ColumnType.INT16) {
        return casesFor(ColumnType.INT32);
      }
      if (type == ColumnType.ENUM) {
        return casesFor(ColumnType.TEXT);
      }
      if (type == ColumnType.JSON) {
        return cases.keeps("{'a':[1,null,'é'],'b':{}}", "[]", StoreFixture.NUMBER_BEYOND_DOUBLE);
      }
    }
    return switch (type) {
      case BOOLEAN -> cases.keeps("true", "false").stores("1", "true").rejects("2", "'maybe'");
      case INT16 ->
          cases.keeps("-32768", "32767").stores("'7'", "7").rejects("40000", "-32769", "1.5");
      case INT32 ->
          cases
              .keeps("-2147483648", "2147483647")
              .stores("7.0", "7")
              .rejects("2147483648", "[1]", "''");
      case INT64 ->
          cases
              .keeps("-9223372036854775808", "9223372036854775807", "9007199254740993")
              .rejects("9223372036854775808", "'x'");
      case FLOAT32 ->
          notFinite(cases, "NaN")
              .keeps("0.1", "3.4028235E38", "1.4E-45")
              .rejects("1e39", "16777217");
      case FLOAT64 ->
          notFinite(cases, "NaN", "-Infinity")
              .keeps("0.1", "1.7976931348623157E308", "4.9E-324")
              .stores("-0.0", store.keepsFloat("-0.0") ? "-0.0" : "0.0")
              .stores("7", "7.0")
              .rejects("1e309", "9007199254740993");
      case DECIMAL_18_4 ->
          cases
              .keeps("99999999999999.9999", "-0.0001")
              .stores("-19.99", "-19.9900")
              .stores("0.00005", "0.0001")
              .stores("'1e3'", "1000.0000")
              .stores("{'scale':2,'value':'+DE='}", "-19.9900")
              .rejects("100000000000000", "99999999999999.99995", "'+DE='");
      case DECIMAL_38_0 ->
          cases
              .keeps("300000000000000000007", "-" + "9".repeat(38), "0", "-1")
              .rejects("1" + "0".repeat(38));
      case TEXT ->
          cases
              .keepsText("", " a ", "Åsa 🧪", "NULL", "x".repeat(70_000))
              .stores("'\\\\N\\t\\n'", "\\N\t\n")
              .stores("'\\ud83e\\uddea'", "🧪")
              .stores("1.50", "1.50");
      case BYTES ->
          cases.stores("'AAkKXP8='", "00090a5cff").stores("''", "").rejects("'not base64'");
      case DATE -> {
        for (String day :
            List.of("2024-02-29", "0001-01-01", "1400-06-15", "1582-10-10", "9999-12-31")) {
          if (holdsDate(day)) {
            cases.keepsText(day);
          } else {
            cases.rejects("'" + day + "'");
          }
        }
        yield cases.rejects("'2023-02-29'", "19783");
      }
      case TIME ->
          cases
              .keepsText("00:00", "23:59:59.999999")
              .stores("'01:02:03.0000005'", "01:02:03.000001")
              .rejects("'25:00:00'", "1000");
      case TIMESTAMP ->
          cases
              .keepsText(
                  "2024-03-01T00:00:00.000042", "1969-12-31T23:59:59.999999", "1400-06-15T12:00")
              .stores("'2024-03-01T05:30:00+05:30'", "2024-03-01T00:00")
              .rejects("1709251200007", "'today'");
      case INSTANT ->
          cases
              .keepsText("1969-12-31T23:59:59.999999Z", "9999-12-31T23:59:59Z")
              .stores("'2024-03-01T05:30:00+05:30'", "2024-03-01T00:00:00Z")
              .stores("'2024-03-01 00:00:00'", "2024-03-01T00:00:00Z")
              .rejects("1709251200");
      case UUID ->
          store.limits().contains(Limit.UUIDS_AS_TEXT)
              ? cases.keepsText("FFFFFFFF-0000-4000-8000-00000000000A")
              : cases
                  .keepsText("00000000-0000-4000-8000-00000000000a")
                  .stores(
                      "'FFFFFFFF-0000-4000-8000-00000000000A'",
                      "ffffffff-0000-4000-8000-00000000000a")
                  .rejects("'1-2-3-4-5'");
      case JSON ->
          (store.limits().contains(Limit.JSON_ROUNDS_NUMBERS)
                  ? cases.rejects(StoreFixture.NUMBER_BEYOND_DOUBLE)
                  : cases.keeps(StoreFixture.NUMBER_BEYOND_DOUBLE))
              .keeps("{'a':[1,null,'é'],'b':{}}", "[{'n':1}]", "[]")
              .keeps("'{\\'k\\':1}'", "'{\\'k\\':'", "'7'");
      case ENUM -> cases.keepsText("new", "done").rejects("'lost'", "'NEW'");
      case TEXT_LIST -> cases.keeps("['x',null,'NULL','']", "[]", "[null]").rejects("7");
      case INT64_LIST ->
          cases
              .stores("[1,null,-9007199254740993]", "['1',null,'-9007199254740993']")
              .rejects("[1,'x']", "[1,[2]]");
    };
  }

  private ValueCases notFinite(ValueCases cases, String... words) {
    for (String word : words) {
      if (store.keepsFloat(word)) {
        cases.keepsText(word);
      } else {
        cases.rejects("'" + word + "'");
      }
    }
    return cases;
  }

  @ParameterizedTest
  @EnumSource
  void storesEachValueExactlyOrRejectsIt(ColumnType type) {
    ValueCases cases = casesFor(type);
    store.createTable("t", INT32.named("id"), type.named("v"));
    produce(cases.messages());

    sink.tolerateErrors().load();

    cases.verify(store.rows("t"), sink.deadLetters());
  }

  @Test
  void encodesByTheColumnsTypeAndNotTheFields() {
    assumeFalse(store.limits().contains(Limit.FEW_TYPES));
    store.createTable("t", INT64.named("a"), FLOAT64.named("b"), INT16.named("c"));
    Schema schema =
        SchemaBuilder.struct()
            .field("a", Schema.INT32_SCHEMA)
            .field("b", Schema.INT64_SCHEMA)
            .field("c", Schema.INT32_SCHEMA)
            .build();
    produce(new Struct(schema).put("a", 7).put("b", 7L).put("c", 7));
    produce(new Struct(schema).put("a", 7).put("b", 7L).put("c", 40000));

    sink.takeConvertedValues().tolerateErrors().load();

    assertThat(store.rows("t")).containsExactly(row(7, 7.0, 7));
    assertOneDeadLetter("column \"c\"");
  }

  @Test
  @EngineOnly
  void decodesConnectAndDebeziumDecimals() {
    store.createTable("t", DECIMAL_38_0.named("a"), DECIMAL_18_4.named("b"));
    Schema variable =
        SchemaBuilder.struct()
            .name("io.debezium.data.VariableScaleDecimal")
            .field("scale", Schema.INT32_SCHEMA)
            .field("value", Schema.BYTES_SCHEMA)
            .build();
    produce(
        new Struct(
                SchemaBuilder.struct().field("a", Decimal.schema(0)).field("b", variable).build())
            .put("a", new BigDecimal("300000000000000000007"))
            .put(
                "b",
                new Struct(variable)
                    .put("scale", 3)
                    .put("value", BigInteger.valueOf(-3141).toByteArray())));

    sink.takeConvertedValues().load();

    assertThat(store.rows("t")).containsExactly(row("300000000000000000007", "-3.1410"));
  }

  @Test
  @EngineOnly
  void readsBase64DecimalsOnceTheirScaleIsSet() {
    store.createTable("t", DECIMAL_18_4.named("b"));
    produce("{'b':'+DE='}");

    sink.set("column.b.decimal.scale", 2).load();

    assertThat(store.rows("t")).containsExactly(row("-19.9900"));
  }

  @Test
  void takesTheUnitOfATimeFromItsSchema() {
    LocalDate day = earlyDate("1400-06-15");
    store.createTable("t", TIMESTAMP.named("micros"), INSTANT.named("nanos"), DATE.named("day"));
    Schema schema =
        SchemaBuilder.struct()
            .field("micros", SchemaBuilder.int64().name("io.debezium.time.MicroTimestamp").build())
            .field("nanos", SchemaBuilder.int64().name("io.debezium.time.NanoTimestamp").build())
            .field("day", org.apache.kafka.connect.data.Date.SCHEMA)
            .build();
    produce(
        new Struct(schema)
            .put("micros", -1L)
            .put("nanos", 1709251200000042000L)
            .put(
                "day",
                org.apache.kafka.connect.data.Date.toLogical(
                    schema.field("day").schema(), (int) day.toEpochDay())));

    sink.takeConvertedValues().load();

    assertThat(store.rows("t"))
        .containsExactly(row("1969-12-31T23:59:59.999999", "2024-03-01T00:00:00.000042Z", day));
  }

  @Test
  void takesTheUnitOfABareNumberFromTheSettings() {
    LocalDate day = earlyDate("0001-01-01");
    store.createTable("t", INSTANT.named("a"), INSTANT.named("b"), DATE.named("d"));
    produce("{'a':1709251200007,'b':1709251200000042,'d':" + day.toEpochDay() + "}");

    sink.set("timestamp.unit", "millis")
        .set("column.b.timestamp.unit", "micros")
        .set("column.d.timestamp.unit", "days")
        .load();

    assertThat(store.rows("t"))
        .containsExactly(row("2024-03-01T00:00:00.007Z", "2024-03-01T00:00:00.000042Z", day));
  }

  @Test
  @RunsAlone
  @Essential
  void neverAppliesTheZoneOfTheJvm() {
    store.createTable("t", DATE.named("d"), TIMESTAMP.named("w"), INSTANT.named("i"));
    produce("{'d':19783,'w':'2024-03-10T02:30:00','i':'2024-03-01T00:00:00'}");

    TimeZone before = TimeZone.getDefault();
    TimeZone.setDefault(TimeZone.getTimeZone("America/Denver"));
    try {
      sink.set("column.d.timestamp.unit", "days").load();
    } finally {
      TimeZone.setDefault(before);
    }

    assertThat(store.rows("t"))
        .containsExactly(row("2024-03-01", "2024-03-10T02:30", "2024-03-01T00:00:00Z"));
  }

  @Test
  void relatesInstantsAndWallClocksInTheConfiguredZone() {
    store.createTable("t", TIMESTAMP.named("w"), INSTANT.named("i"));
    produce("{'w':'2024-03-01T00:00:00Z','i':'2024-03-01T09:00:00'}");

    sink.set("db.timezone", "Asia/Tokyo").load();

    assertThat(store.rows("t")).containsExactly(row("2024-03-01T09:00", "2024-03-01T00:00:00Z"));
  }

  @Test
  @Essential
  void keepsNulCharactersOrRejectsTheirRecords() {
    store.createTable("t", TEXT.named("s"), JSON.named("j"), TEXT_LIST.named("l"));
    produce(
        "{'s':'x\\u0000y'}", "{'j':{'k':'\\u0000'}}", "{'l':['\\u0000']}", "{'j':['\\\\u0000']}");
    List<String> spelled = row(null, "[\"\\\\u0000\"]", store.nullList());

    sink.tolerateErrors().load();

    if (store.has(Capability.NUL_IN_TEXT)) {
      assertThat(store.rows("t"))
          .containsExactlyInAnyOrder(
              row("x\0y", null, store.nullList()),
              row(null, "{\"k\":\"\\u0000\"}", store.nullList()),
              row(null, null, List.of("\0")),
              spelled);
    } else {
      assertThat(store.rows("t")).containsExactly(spelled);
      assertThat(sink.deadLetters().reasons())
          .hasSize(3)
          .allMatch(reason -> reason.contains("nul.policy"));
    }
  }

  private LocalDate earlyDate(String wanted) {
    return LocalDate.parse(holdsDate(wanted) ? wanted : "1900-01-01");
  }

  private boolean holdsDate(String day) {
    return store.holds(DATE, '"' + day + '"');
  }
}
