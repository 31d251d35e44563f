package io.penstock.testing.contract;

import static io.penstock.testing.fixture.ColumnType.INT32;
import static io.penstock.testing.fixture.ColumnType.INT64;
import static io.penstock.testing.fixture.ColumnType.TEXT;
import static io.penstock.testing.fixture.Spelling.row;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.penstock.testing.driver.DrivenSink;
import io.penstock.testing.driver.TaskDriver;
import io.penstock.testing.fixture.AvroBytes;
import io.penstock.testing.fixture.ColumnSpec.Rule;
import io.penstock.testing.fixture.Parcels;
import io.penstock.testing.fixture.StoreFixture;
import io.penstock.testing.fixture.StoreFixture.Limit;
import io.penstock.testing.servers.FakeSchemaRegistry;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.header.ConnectHeaders;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Each format reaches the store value by value. */
public abstract class FormatsContract extends SinkScenario<StoreFixture> {
  private final FakeSchemaRegistry registry = new FakeSchemaRegistry();

  public FormatsContract(StoreFixture store) {
    super(store);
  }

  @AfterEach
  void closeRegistry() {
    registry.close();
  }

  @Test
  void loadsJson() {
    Parcels.json().forEach(message -> produceBytes(T0, message));
    assertLoadsParcels();
  }

  @Test
  void loadsJsonThatTheStringConverterMade() {
    Parcels.json()
        .forEach(message -> log.append(T0, Schema.STRING_SCHEMA, new String(message, UTF_8), null));
    assertLoadsParcels();
  }

  @Test
  void loadsJsonInConnectsEnvelope() {
    Parcels.envelopes().forEach(message -> produceBytes(T0, message));
    sink.set("json.schemas.enable", true);
    assertLoadsParcels();
  }

  @Test
  void loadsStructs() {
    Parcels.structs().forEach(this::produce);
    sink.takeConvertedValues();
    assertLoadsParcels();
  }

  @Test
  void loadsSchemalessMaps() throws IOException {
    for (byte[] message : Parcels.json()) {
      log.append(T0, null, new ObjectMapper().readValue(message, Map.class), null);
    }
    sink.takeConvertedValues();
    assertLoadsParcels();
  }

  @Test
  void loadsAvroByIdPrefixAndByGuidHeader() {
    FakeSchemaRegistry.Entry schema = registry.register("t-value", Parcels.AVRO_SCHEMA);
    produceBytes(T0, schema.frame(Parcels.avro().get(0)));
    log.append(
        T0,
        Schema.BYTES_SCHEMA,
        Parcels.avro().get(1),
        new ConnectHeaders().addBytes("__value_schema_id", schema.guidHeader()));
    readAvro();
    assertLoadsParcels();
  }

  @Test
  void loadsCsv() {
    for (byte[] message : Parcels.csv()) {
      // A JSON column does not read SQL's spelling of an array.
      String asJson =
          new String(message, UTF_8)
              .replace("{a,NULL,\"\"NULL\"\"}", "[\"\"a\"\",null,\"\"NULL\"\"]");
      produceBytes(
          T0, store.limits().contains(Limit.LISTS_AS_JSON) ? asJson.getBytes(UTF_8) : message);
    }
    sink.set("value.format", "csv");
    assertLoadsParcels();
  }

  @Test
  void loadsCopyText() {
    store.createTable("t", INT32.named("id"), TEXT.named("s"));
    produceVerbatim("1\tC:\\\\tmp\n2\t\\N\n\\.\n", "3\ta\\\nb\\tc", "4", "5\t");

    sink.set("value.format", "copy").tolerateErrors().load();

    assertThat(store.rows("t"))
        .containsExactlyInAnyOrder(row(1, "C:\\tmp"), row(2, null), row(3, "a\nb\tc"), row(5, ""));
    assertThat(sink.deadLetters().offsets()).containsExactly(2L);
  }

  @Test
  void keepsCsvMessagesApart() {
    store.createTable("t", INT32.named("id"), TEXT.named("s"));
    produceVerbatim("1,a", "2,\"b\nc\"\r\n", "3,\"open", "4,", "5,\"\"");

    sink.set("value.format", "csv").tolerateErrors().load();

    assertThat(store.rows("t"))
        .containsExactlyInAnyOrder(row(1, "a"), row(2, "b\nc"), row(4, null), row(5, ""));
    assertThat(sink.deadLetters().offsets()).containsExactly(2L);
  }

  @Test
  void loadsAMessageOfManyLinesWholeOrNotAtAll() {
    store.createTable("t", INT64.named("n", Rule.NOT_NEGATIVE));
    produceVerbatim("0\n1\n", "7\nx\n8", "2", "7\n" + store.refusedNumber() + "\n8\n", "3\n4\n5");

    sink.set("value.format", "csv").set("block.rows", 2).tolerateErrors().load();

    assertNumbers(0, 6);
    assertThat(sink.deadLetters().offsets()).containsExactlyInAnyOrder(1L, 3L);
  }

  @Test
  void loadsAvroUnionsAndRecursiveAndEmptyRecordsAsJson() {
    String schema =
        """
        {'type':'record','name':'R','fields':[
          {'name':'v','type':['null','long','string']},
          {'name':'link','type':{'type':'record','name':'Link','fields':[
            {'name':'next','type':['null','Link']}]}},
          {'name':'ping','type':{'type':'record','name':'Ping','fields':[]}}]}
        """;
    String rest = ",'link':{'next':{'Link':{'next':{'Link':{'next':null}}}}},'ping':{}}";
    for (String v : List.of("{'long':7}", "{'string':'7'}", "null")) {
      produceBytes(T0, AvroBytes.framed(registry, schema, "{'v':" + v + rest));
    }

    readAvro().set("auto.create", true).load();

    String link = "{\"next\":{\"next\":{\"next\":null}}}";
    assertThat(store.rows("t"))
        .containsExactlyInAnyOrder(
            row("7", link, "{}"), row("\"7\"", link, "{}"), row(null, link, "{}"));
  }

  @Test
  void rejectsAvroThatIsCutShortOrUnframed() {
    createNumbersTable();
    byte[] whole = avroNumber(1000);
    produceBytes(T0, Arrays.copyOf(whole, whole.length - 1));
    produceVerbatim("{}");
    produceBytes(T0, avroNumber(0));

    readAvro().tolerateErrors().load();

    assertNumbers(0, 1);
    assertThat(sink.deadLetters().offsets()).containsExactly(0L, 1L);
  }

  @Test
  void waitsOutARegistryThatIsDown() {
    createNumbersTable();
    produceBytes(T0, avroNumber(0));
    registry.fail();

    TaskDriver task = readAvro().tolerateErrors().start();
    task.runUntil("the registry is asked again and again", () -> registry.requests() > 3);
    registry.recover();
    task.drain();

    assertNumbers(0, 1);
    assertThat(sink.deadLetters().all()).isEmpty();
  }

  private byte[] avroNumber(long n) {
    return AvroBytes.framed(
        registry,
        "{'type':'record','name':'N','fields':[{'name':'n','type':'long'}]}",
        "{'n':" + n + "}");
  }

  private DrivenSink readAvro() {
    return sink.set("value.format", "avro").set("schema.registry.url", registry.url());
  }

  private void assertLoadsParcels() {
    Parcels.createTable(store, "t");
    sink.load();
    assertThat(store.rows("t")).containsExactlyInAnyOrderElementsOf(Parcels.ROWS);
  }
}
