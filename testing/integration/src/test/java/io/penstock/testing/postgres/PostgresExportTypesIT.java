package io.penstock.testing.postgres;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.penstock.testing.contract.export.ExportScenario;
import io.penstock.testing.servers.ApicurioServer;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.io.DecoderFactory;
import org.apache.kafka.connect.source.SourceRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** PostgreSQL's own types, beyond those of the contract. */
class PostgresExportTypesIT extends ExportScenario<PostgresFixture> {
  PostgresExportTypesIT() {
    super(new PostgresFixture());
  }

  @ParameterizedTest
  @ValueSource(strings = {"json", "avro", "protobuf", "json_schema", "csv", "connect"})
  void eachTypeComesBackIdentical(String format) {
    PostgresValues.defineTypes(store);
    PostgresValues.TYPES.assertComesBack(store, format, false);
    store.execute("DROP TABLE t, again");
    PostgresValues.NOT_NUMBERS.assertComesBack(store, format, false);
    store.execute("DROP TABLE t, again");
    PostgresValues.FAR_YEARS.assertComesBack(store, format, format.equals("protobuf"));
    store.execute("DROP TABLE t, again");
    PostgresValues.BEYOND_SCHEMAS.assertComesBack(store, format, true);
  }

  @ParameterizedTest
  @CsvSource({
    "protobuf,timestamptz,infinity,years 1 to 9999",
    "json_schema,numeric(5),NaN,infinite or NaN"
  })
  void stopsAtAValueThatTheFormatCannotHold(String format, String type, String value, String why) {
    store.execute("CREATE TABLE t (v " + type + ")", "INSERT INTO t VALUES ('" + value + "')");
    ApicurioServer registry = ApicurioServer.shared();
    source.set("value.format", format).set("schema.registry.url", registry.url());
    assertThat(source.runUntilFailure()).contains("column \"v\"", why, "text.columns");
  }

  @Test
  void stopsAtAnArrayWhoseSubscriptsWouldBeLost() {
    store.execute("CREATE TABLE t (a int[])", "INSERT INTO t VALUES ('[0:1]={5,6}')");

    assertThat(source.runUntilFailure()).contains("column \"a\"", "subscripts", "casts");
    source.query("SELECT a::text FROM t").start().awaitExactly(1);
    assertThat(json()).containsExactly("{'a':'[0:1]={5,6}'}");
  }

  @Test
  void spellsOneByteCharactersAsTheServerDoes() {
    store.execute(
        "CREATE TABLE t (c \"char\" PRIMARY KEY)",
        "INSERT INTO t SELECT unnest('{0,97,-23,-1}'::int[])::\"char\"");

    source.crashAt(1);
    source.crashAt(3);
    source.start().awaitExactly(4);

    assertThat(json())
        .containsExactly("{'c':''}", "{'c':'a'}", "{'c':'\\\\351'}", "{'c':'\\\\377'}");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      date | {-infinity,4714-11-24 BC,0001-01-01 BC,1582-10-10,12345-01-01,infinity}
      timestamptz | {-infinity,0044-03-15 00:00:00+00 BC,12345-01-01 00:00:00.000001+00,infinity}
      numeric | {-1e30,0.10,1e-2000,NaN}
      time | {00:00:00,23:59:59.999999,24:00:00}
      phase | {new,done}
      boolean | {f,t}
      char(2) | {a,"a!",b}
      inet | {9.0.0.1,10.0.0.1,10.0.0.0/8}
      text COLLATE "und-x-icu" | {a,A,b,B,"'",é}
      """)
  void resumesAfterAnyValueOfAKey(String type, String values) {
    store.execute("CREATE TABLE t (id serial, k " + type + " PRIMARY KEY)");
    store.execute(
        "INSERT INTO t (k) SELECT unnest($$%s$$::%s[])".formatted(values, type.split(" ", 2)[0]));
    int rows = store.rows("t", "id").size();

    IntStream.range(1, rows).forEach(source::crashAt);
    source.start().awaitExactly(rows);

    assertIds(1, rows + 1);
  }

  @ParameterizedTest
  @ValueSource(strings = {"public", "elsewhere"})
  void resumesAfterACitextKeyWhetherOrNotItsOperatorsAreOnTheSearchPath(String schema) {
    store.execute(
        "CREATE SCHEMA elsewhere",
        "CREATE EXTENSION citext SCHEMA " + schema,
        "CREATE TABLE t (id int, k " + schema + ".citext COLLATE \"C\" PRIMARY KEY)",
        "INSERT INTO t VALUES (1, 'a'), (2, 'B'), (3, 'c')");
    source.crashAt(1);
    source.start().awaitExactly(3);
    assertIds(1, 4);
  }

  @Test
  void keepsNumbersExactAndSkipsNoRowForNaN() {
    store.execute(
        "CREATE TABLE t (a numeric, b numeric(12,2))",
        "INSERT INTO t VALUES (0.125, 19.99), ('NaN', 0)");
    source.start().awaitExactly(2);
    assertThat(json()).containsExactly("{'a':0.125,'b':19.99}", "{'a':'NaN','b':0.00}");

    source.resetOffsets();
    source.set("value.format", "connect").start().awaitExactly(4);
    assertThat(source.records().subList(2, 4))
        .map(record -> record.value().toString())
        .containsExactly("Struct{a=0.125,b=19.99}", "Struct{a=NaN,b=0.00}");
  }

  @Test
  void stopsAtAValueThatTheFormatCannotHoldAndNamesTheRemedy() {
    store.execute(
        "CREATE TABLE t (id int PRIMARY KEY, b numeric(12,2))", "INSERT INTO t VALUES (7, 'NaN')");
    source.set("errors.log.include.messages", true);

    assertThat(source.set("value.format", "connect").runUntilFailure())
        .contains("[id] = [7]", "column \"b\"", "NaN", "text.columns");

    source.set("text.columns", "b").start().awaitExactly(1);
  }

  @Test
  void writesAvroThatAvroItselfReadsWhateverTheNames() throws IOException {
    store.execute(
        "CREATE SCHEMA a CREATE TABLE \"stock list\" (id int PRIMARY KEY, \"unit price\" int, tags text[], span int4range, days date[])",
        "CREATE SCHEMA b CREATE TABLE \"stock list\" (id int PRIMARY KEY)",
        "INSERT INTO a.\"stock list\" VALUES (1, 5, '{x}', '[1,5)', '{0001-01-01,1400-06-15,1582-10-10}')",
        "INSERT INTO b.\"stock list\" VALUES (2)");
    ApicurioServer registry = ApicurioServer.shared();
    source.set("table.whitelist", "a.stock list,b.stock list").set("value.format", "avro");
    source.set("schema.registry.url", registry.url()).start().awaitExactly(2);

    List<String> read = new ArrayList<>();
    for (SourceRecord record : source.records()) {
      read.add(
          record.topic()
              + " "
              + readAvro(registry, record.topic() + "-key", record.key())
              + " "
              + readAvro(registry, record.topic() + "-value", record.value()));
    }
    assertThat(read)
        .containsExactlyInAnyOrder(
            "stock_list {'id': 1} {'id': 1, 'unit_price': 5, 'tags': ['x'], 'span': '[1,5)', 'days': [-719162, -208023, -141432]}",
            "b.stock_list {'id': 2} {'id': 2}");
  }

  private static String readAvro(ApicurioServer registry, String subject, Object message)
      throws IOException {
    byte[] bytes = (byte[]) message;
    JsonNode entry = registry.latest(subject);
    assertThat(bytes)
        .startsWith(ByteBuffer.allocate(5).putInt(1, entry.path("id").asInt()).array());
    return new GenericDatumReader<>(new Schema.Parser().parse(entry.path("schema").asText()))
        .read(null, DecoderFactory.get().binaryDecoder(bytes, 5, bytes.length - 5, null))
        .toString()
        .replace('"', '\'');
  }
}
