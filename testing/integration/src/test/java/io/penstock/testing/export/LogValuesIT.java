package io.penstock.testing.export;

import static org.assertj.core.api.Assertions.assertThat;

import io.penstock.testing.contract.export.TypeTable;
import io.penstock.testing.driver.LongOnly;
import io.penstock.testing.postgres.PostgresValues;
import io.penstock.testing.servers.FakeSchemaRegistry;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The values in the records of a log export, and what our own sink makes of them. */
class LogValuesIT extends LogScenario {
  private static final int STREAMED_IDS = 100;

  /** Each value is too large and too random to stay in its row. */
  private static final TypeTable LARGE =
      new TypeTable(
          """
      text | large('md5(i::text)')::text
      bytea | large('md5(i::text)')::text::bytea
      jsonb | to_jsonb(large('md5(i::text)'))
      numeric | (SELECT string_agg(abs(hashint4(i))::text, '') FROM generate_series(1, 600) i)::numeric
      xml | large('md5(i::text)')::text::xml
      hstore | hstore(large('md5(i::text)'))
      tsvector | array_to_tsvector(large('md5(i::text)'))
      varbit | (SELECT string_agg(hashint4(i)::bit(32)::text, '') FROM generate_series(1, 1000) i)::varbit
      bit(32000) | (SELECT string_agg(hashint4(i)::bit(32)::text, '') FROM generate_series(1, 1000) i)::varbit
      text[] | large('md5(i::text)')
      bytea[] | large('md5(i::text)')::bytea[]
      uuid[] | large('md5(i::text)')::uuid[]
      jsonb[] | large('hashint4(i)')::jsonb[]
      boolean[] | large('hashint4(i) > 0')::boolean[]
      smallint[] | large('hashint4(i) % 30000')::smallint[]
      int[] | large('hashint4(i)')::int[]
      real[] | large('hashint4(i)')::real[]
      double precision[] | large('hashint4(i) / 7.0')::float8[]
      numeric[] | large('hashint4(i) / 7.0')::numeric[]
      numeric(12,2)[] | large('hashint4(i) / 7.0')::numeric[]
      oid[] | large('abs(hashint4(i))')::oid[]
      bit(1)[] | large('hashint4(i)::bit(1)')::bit(1)[]
      date[] | large('current_date + hashint4(i) % 9999')::date[]
      time[] | large('to_timestamp(hashint4(i))::time')::time[]
      time(0)[] | large('to_timestamp(hashint4(i))::time')::time[]
      timetz[] | large('to_timestamp(hashint4(i))::timetz')::timetz[]
      timestamp[] | large('to_timestamp(hashint4(i))')::timestamp[]
      timestamptz[] | large('to_timestamp(hashint4(i))')::timestamptz[]
      interval[] | large('hashint4(i)')::interval[]
      point[] | large('point(i, hashint4(i))')::point[]
      phase[] | large('(enum_range(NULL::phase))[1 + i % 2]')::phase[]
      """);

  private final FakeSchemaRegistry registry = new FakeSchemaRegistry();
  private final List<String> exportSettings = new ArrayList<>();
  private final List<String> loadSettings = new ArrayList<>();

  LogValuesIT() {
    PostgresValues.defineTypes(store);
  }

  @AfterEach
  void closeRegistry() {
    registry.close();
  }

  @ParameterizedTest
  @CsvSource({"json,debezium", "avro,debezium"})
  void eachTypeComesBackIdentical(String format, String envelope) {
    use(format, envelope);
    DrivenLogScenario.assumePostgres15(store);
    assertComesBack(PostgresValues.TYPES);
  }

  @LongOnly
  @ParameterizedTest
  @CsvSource({
    "protobuf,debezium",
    "json_schema,debezium",
    "json,none",
    "avro,none",
    "protobuf,none",
    "json_schema,none"
  })
  void eachTypeComesBackIdenticalInTheOtherFormats(String format, String envelope) {
    eachTypeComesBackIdentical(format, envelope);
  }

  @LongOnly
  @ParameterizedTest
  @ValueSource(strings = {"json", "avro", "protobuf", "json_schema"})
  void farYearsComeBackIdentical(String format) {
    use(format, "debezium");
    assertComesBack(PostgresValues.FAR_YEARS);
  }

  @LongOnly
  @ParameterizedTest
  @ValueSource(strings = {"json", "avro", "protobuf", "json_schema"})
  void whatASchemaCannotHoldComesBackAsText(String format) {
    use(format, "debezium");
    exportSettings.add("--set=text.columns=" + PostgresValues.BEYOND_SCHEMAS.columnNames());
    loadSettings.add("--set=column.c4.json.strings=parse");
    assertComesBack(PostgresValues.BEYOND_SCHEMAS);
  }

  @ParameterizedTest
  @CsvSource({"avro,debezium"})
  void anUpdateKeepsTheLargeValuesThatItDidNotChange(String format, String envelope) {
    use(format, envelope);
    store.execute(
        """
        CREATE FUNCTION large(element text, OUT elements text[]) LANGUAGE plpgsql AS $$ BEGIN
          EXECUTE format('SELECT array_agg((%s)::text) FROM generate_series(1, 600) i', element)
          INTO elements;
        END $$""");
    LARGE.create(store);
    store.execute("ALTER TABLE t SET (toast_tuple_target = 128)");
    for (String column : LARGE.columnNames().split(", ", -1)) {
      store.execute("ALTER TABLE t ALTER " + column + " SET STORAGE EXTERNAL");
    }
    LARGE.insert(store, 0);
    mirror();

    store.execute("UPDATE t SET id = id");
    mirror();

    LARGE.assertCopied(store);
  }

  @LongOnly
  @ParameterizedTest
  @CsvSource({
    "json,debezium",
    "protobuf,debezium",
    "json_schema,debezium",
    "json,none",
    "avro,none",
    "protobuf,none",
    "json_schema,none"
  })
  void anUpdateKeepsTheLargeValuesInTheOtherFormats(String format, String envelope) {
    anUpdateKeepsTheLargeValuesThatItDidNotChange(format, envelope);
  }

  @LongOnly
  @Test
  void anEnumsLabelsMayHoldAnyCharacterInAProtobufSchema() {
    use("protobuf", "debezium");
    store.execute("CREATE TYPE odd AS ENUM ('a\"b', 'c\\d', E'e\\nf', 'é,')");
    assertComesBack(new TypeTable("odd | 'a\"b' | 'c\\d' | E'e\\nf' | 'é,'"));
  }

  @Test
  void stopsAtADecimalThatIsNoNumberUntilItGoesAsText() {
    use("avro", "debezium");
    PostgresValues.NOT_NUMBERS.create(store);
    export().succeeded();
    PostgresValues.NOT_NUMBERS.insert(store, 0);
    assertThat(export().endedWith(1)).contains("public.t", "column \"c0\"", "NaN", "text.columns");

    exportSettings.add("--set=text.columns=c0,c1");
    mirror();

    PostgresValues.NOT_NUMBERS.assertCopied(store);
  }

  @Test
  @LongOnly
  void stopsAtAnInfiniteDecimalInASnapshotUntilItGoesAsText() {
    use("avro", "debezium");
    store.execute(
        "CREATE TABLE t (id int PRIMARY KEY, n numeric); CREATE TABLE again (LIKE t INCLUDING ALL)",
        "INSERT INTO t VALUES (1, 'Infinity')");
    assertThat(export().endedWith(1))
        .contains("public.t", "column \"n\"", "Infinity", "text.columns");

    exportSettings.add("--set=text.columns=n");
    mirror();

    assertThat(store.values("SELECT n::text FROM again")).containsExactly("Infinity");
  }

  @Test
  void plainJsonCanBeReadWithoutASchema() {
    store.execute(
        "CREATE TABLE t (id int PRIMARY KEY, price numeric(5,2), day date, at timestamptz, local timestamp, span interval, bits bit(3), spot point)",
        "INSERT INTO t VALUES (1, 19.5, '2024-03-01', '2024-03-01 12:00:00.25+01', '2024-03-01 12:00', '1 mon 2 h', '101', '(1,2)')");

    assertThat(exported())
        .containsExactly(
            "r {id:1,price:19.5,day:2024-03-01,at:2024-03-01T11:00:00.25Z,local:2024-03-01T12:00:00,span:P1MT2H,bits:101,spot:(1,2)}");
  }

  private void use(String format, String envelope) {
    List<String> both =
        List.of(
            "--format=" + format,
            "--set=key.format=" + format,
            "--set=schema.registry.url=" + registry.url());
    exportSettings.addAll(both);
    exportSettings.add("--set=log.envelope=" + envelope);
    loadSettings.addAll(both);
    loadSettings.add(envelope.equals("none") ? "--mode=upsert" : "--set=cdc.format=debezium");
  }

  /** The snapshot and the stream each have their own way from the server's values to ours. */
  private void assertComesBack(TypeTable types) {
    types.create(store);
    types.insert(store, 0);
    mirror();
    types.insert(store, STREAMED_IDS);
    mirror();
    types.assertCopied(store);
  }

  private Outcome export() {
    return run(exportSettings.toArray(String[]::new));
  }

  private void mirror() {
    export().succeeded();
    List<String> load =
        new ArrayList<>(
            List.of(
                "load",
                "--url=" + options.get("--url"),
                "--user=" + options.get("--user"),
                "--table=again",
                "--bootstrap-server=" + KAFKA.bootstrapServers(),
                "kafka:///" + topicOf("t")));
    load.addAll(loadSettings);
    execute(load).succeeded();
  }
}
