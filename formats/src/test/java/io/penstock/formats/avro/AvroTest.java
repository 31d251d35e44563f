package io.penstock.formats.avro;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.penstock.formats.Reading;
import io.penstock.formats.registry.StubRegistry;
import io.penstock.spi.failure.BadRowException;
import io.penstock.spi.failure.FatalException;
import io.penstock.spi.row.Shape;
import io.penstock.spi.type.DataType;
import io.penstock.spi.type.Field;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.apache.avro.Conversions;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.io.DecoderFactory;
import org.apache.avro.io.Encoder;
import org.apache.avro.io.EncoderFactory;
import org.apache.avro.util.RandomData;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AvroTest {
  private static final String GUID = "00000000-0000-0001-0000-0000000000ff";
  private static final String GUID_HEX = "01" + GUID.replace("-", "");
  private static final String LINK =
      "{'type':'record','name':'Link','fields':[{'name':'next','type':['null','Link']}]}";

  private StubRegistry registry;
  private Reading avro;
  private int id;
  private Schema schema;

  @BeforeEach
  void start() throws IOException {
    registry = new StubRegistry();
    avro = new Reading("avro", List.of(), "schema.registry.url=" + registry.url());
  }

  @AfterEach
  void stop() {
    registry.close();
  }

  @Test
  void readsRandomRecordsAsAvroWroteThemAndSurvivesDamage() throws IOException {
    register(
        """
        {'type':'record','name':'R','fields':[{'name':'a','type':'int'},{'name':'b','type':'long'},
        {'name':'c','type':['null','string']},{'name':'d','type':'double'},
        {'name':'e','type':'boolean'},{'name':'f','type':{'type':'array','items':['long','null']}},
        {'name':'g','type':{'type':'map','values':{'type':'record','name':'N','fields':[
        {'name':'h','type':{'type':'enum','name':'E','symbols':['X','Y']}},
        {'name':'i','type':'float'}]}}}]}
        """);
    ObjectMapper jackson = new ObjectMapper();
    Random random = new Random(5);
    for (Object datum : new RandomData(schema, 500, 5)) {
      byte[] message = encode(datum, random.nextBoolean());
      Map<String, Object> read = new LinkedHashMap<>();
      for (Map.Entry<String, String> field : avro.row(message).entrySet()) {
        read.put(
            field.getKey(), jackson.readValue(field.getValue().split(" ", 2)[1], Object.class));
      }
      assertThat(read).isEqualTo(jackson.readValue(datum.toString(), Map.class));

      byte[] cut = Arrays.copyOf(message, random.nextInt(message.length));
      assertThatThrownBy(() -> avro.row(cut)).isInstanceOf(BadRowException.class);
      message[5 + random.nextInt(message.length - 5)] = (byte) random.nextInt();
      try {
        assertThat(avro.row(message)).hasSize(7);
      } catch (BadRowException e) {
        assertThat(e.reason().withValues()).containsAnyOf("not valid Avro", "nested values");
      }
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          'int','logicalType':'date'|-719162|DATE "0001-01-01"|DATE 0 0
          'int','logicalType':'time-millis'|1|TIME "00:00:00.001"|TIME 0 3
          'long','logicalType':'time-micros'|1|TIME "00:00:00.000001"|TIME 0 6
          'long','logicalType':'timestamp-millis'|-1|INSTANT "1969-12-31T23:59:59.999Z"|INSTANT 0 3
          'long','logicalType':'timestamp-micros'|42|INSTANT "1970-01-01T00:00:00.000042Z"|INSTANT 0 6
          'long','logicalType':'timestamp-nanos'|1|INSTANT "1970-01-01T00:00:00.000000001Z"|INSTANT 0 9
          'long','logicalType':'local-timestamp-millis'|1|TIMESTAMP "1970-01-01T00:00:00.001"|TIMESTAMP 0 3
          'long','logicalType':'local-timestamp-micros'|1000|TIMESTAMP "1970-01-01T00:00:00.001"|TIMESTAMP 0 6
          'long','logicalType':'local-timestamp-nanos'|1000000|TIMESTAMP "1970-01-01T00:00:00.001"|TIMESTAMP 0 9
          'bytes','logicalType':'decimal','precision':12,'scale':2|'ø1'|DECIMAL -19.99|DECIMAL 12 2
          'fixed','name':'F','size':10,'logicalType':'decimal','precision':9,'scale':2|'ÿÿÿÿÿÿÿÿø1'|DECIMAL -19.99|DECIMAL 9 2
          'fixed','name':'F','size':16,'logicalType':'uuid'|'0123456789abcdef'|UUID "30313233-3435-3637-3839-616263646566"|UUID 0 0
          'string','logicalType':'uuid'|'x'|TEXT "x"|UUID 0 0
          'string','logicalType':'date'|'x'|TEXT "x"|TEXT 0 0
          'int','connect.type':'int16'|7|LONG 7|INT 16 0
          'long','connect.name':'io.debezium.time.MicroTimestamp'|-1|TIMESTAMP "1969-12-31T23:59:59.999999"|TIMESTAMP 0 6
          'string','connect.name':'io.debezium.data.Json'|'[1]'|JSON [1]|JSON 0 0
          'bytes','connect.name':'org.apache.kafka.connect.data.Decimal','connect.parameters':{'scale':'1'}|'1'|DECIMAL 4.9|DECIMAL 0 0
          """)
  void readsLogicalTypes(String type, String value, String read, String declared)
      throws IOException {
    registerField("{'type':" + type + "}");
    assertThat(read(value)).isEqualTo(read);
    DataType actual = avro.shape().field(0).type();
    assertThat(actual.kind() + " " + actual.size() + " " + actual.scale()).isEqualTo(declared);
  }

  @Test
  void readsDurationsAndBigDecimals() throws IOException {
    registerField("{'type':'fixed','name':'F','size':12,'logicalType':'duration'}");
    assertThat(avro.row(message("0e000000" + "03000000" + "dc050000")))
        .containsValue("INTERVAL \"P1Y2M3DT1.5S\"");
    registerField("{'type':'bytes','logicalType':'big-decimal'}");
    BigDecimal number = new BigDecimal("300000000000000000007.25");
    GenericRecord record = datum("''");
    record.put(0, new Conversions.BigDecimalConversion().toBytes(number, null, null));
    assertThat(avro.row(encode(record, false))).containsValue("BIG_DECIMAL " + number);
  }

  @Test
  void aUnionsBranchesStayDistinct() throws IOException {
    registerField("['null','long','string']");
    assertThat(read("{'long':7}")).isEqualTo("LONG 7");
    assertThat(read("{'string':'7'}")).isEqualTo("JSON \"7\"");
    assertThat(read("null")).isEqualTo("NULL null");
    assertThat(avro.shape().field(0)).isEqualTo(new Field("v", DataType.JSON, true));
    registerField(
        "[{'type':'record','name':'On','fields':[]},{'type':'record','name':'Off','fields':[]}]");
    assertThat(read("{'Off':{}}")).isEqualTo("MAP {\"Off\":{}}");
  }

  @Test
  void recursiveAndEmptyRecordsAreJson() throws IOException {
    registerField(LINK);
    assertThat(read("{'next':{'Link':{'next':null}}}")).isEqualTo("MAP {\"next\":{\"next\":null}}");
    assertThat(avro.shape().field(0).type()).isEqualTo(DataType.JSON);
    assertThatThrownBy(() -> avro.row(message("02".repeat(100_000) + "00")))
        .hasMessageContaining("levels deep");
    registerField("{'type':'record','name':'Ping','fields':[]}");
    assertThat(read("{}")).isEqualTo("MAP {}");
    assertThat(avro.shape().field(0).type()).isEqualTo(DataType.JSON);
  }

  @Test
  void aSchemaThatDoublesAtEachLevelIsRefusedQuickly() {
    String type = "{'type':'record','name':'L0','fields':[]}";
    for (int i = 1; i < 60; i++) {
      type =
          "{'type':'record','name':'L%d','fields':[{'name':'a','type':%s},{'name':'b','type':'L%d'}]}"
              .formatted(i, type, i - 1);
    }
    registerField(type);
    assertThatThrownBy(() -> avro.row(message(""))).hasMessageContaining("nested values");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          'string'|feffffff0f|column "v": not valid Avro for its schema: the message ends too soon
          'bytes'|01|negative
          'int'|8080808010|32 bits
          'long'|ffffffffffffffffff02|64 bits
          'boolean'|02|neither 0 nor 1
          ['null','int']|04|no choice 2
          'int'|0000|1 bytes are left over
          {'type':'array','items':'null'}|feffffffffffffff7f00|nested values
          """)
  void refusesMalformedBodies(String type, String hex, String reason) {
    registerField(type);
    assertThatThrownBy(() -> avro.row(message(hex)))
        .isInstanceOf(BadRowException.class)
        .hasMessageContaining(reason);
  }

  @Test
  void findsTheIdInAPrefixOrAHeader() {
    registerField("'int'");
    registry.schema("/schemas/guids/" + GUID, schema.toString());
    avro.row(message("02"));
    Shape first = avro.shape();
    assertThat(avro.row(bytes(GUID_HEX + "04"))).containsValue("LONG 2");
    assertThat(avro.row(withHeader(bytes(GUID_HEX), "00"))).containsValue("LONG 0");
    assertThat(avro.row(withHeader(message(""), "01"))).containsValue("LONG -1");
    assertThat(avro.shape()).isSameAs(first);
    assertThatThrownBy(() -> avro.row(bytes("7b2261223a317d")))
        .isInstanceOf(BadRowException.class)
        .hasMessageContaining("wire format");
    assertThatThrownBy(() -> avro.row(withHeader("mangled", "00")))
        .isInstanceOf(FatalException.class)
        .hasMessageContaining("header.converter=org.apache.kafka.connect.converters.ByteArray");
    assertThatThrownBy(() -> avro.row("text")).isInstanceOf(FatalException.class);
  }

  @Test
  void readsATopicWhoseSchemaIsAUnionOfReferences() {
    registry.schema("/subjects/link/versions/1?deleted=true", LINK.replace('\'', '"'));
    registry.schema("/schemas/ids/" + id, "[\"int\",\"Link\"]", "link");
    assertThat(avro.row(message("0200"))).isEqualTo(Map.of("next", "NULL null"));
    assertThatThrownBy(() -> avro.row(message("0000"))).hasMessageContaining("not an Avro record");
  }

  @Test
  void anArrayOfRecordsIsSeveralRows() {
    register(
        "{'type':'array','items':{'type':'record','name':'R','fields':[{'name':'n','type':'int'}]}}");
    assertThat(avro.rows(message("04020400")))
        .containsExactly(Map.of("n", "LONG 1"), Map.of("n", "LONG 2"));
    register("{'type':'array','items':{'type':'record','name':'Empty','fields':[]}}");
    assertThatThrownBy(() -> avro.rows(message("feffffffff0100")))
        .hasMessageContaining("more nested values than its size allows");
  }

  @Test
  void aSchemaOfAnotherTypeIsFatal() {
    registry.answer("/schemas/ids/" + id, 200, "{\"schema\":\"\",\"schemaType\":\"PROTOBUF\"}");
    assertThatThrownBy(() -> avro.row(message("")))
        .isInstanceOf(FatalException.class)
        .hasMessageContaining("PROTOBUF");
  }

  private void registerField(String type) {
    register("{'type':'record','name':'R','fields':[{'name':'v','type':" + type + "}]}");
  }

  private void register(String singleQuoted) {
    String text = singleQuoted.replace('\'', '"');
    schema = new Schema.Parser().parse(text);
    registry.schema("/schemas/ids/" + ++id, text);
  }

  private String read(String avroJson) throws IOException {
    return avro.row(encode(datum(avroJson), false)).get("v");
  }

  private GenericRecord datum(String avroJson) throws IOException {
    String json = ("{'v':" + avroJson + "}").replace('\'', '"');
    return new GenericDatumReader<GenericRecord>(schema)
        .read(null, DecoderFactory.get().jsonDecoder(schema, json));
  }

  private byte[] encode(Object datum, boolean inBlocks) throws IOException {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    out.writeBytes(message(""));
    EncoderFactory factory = new EncoderFactory().configureBlockSize(64);
    Encoder encoder =
        inBlocks ? factory.blockingBinaryEncoder(out, null) : factory.binaryEncoder(out, null);
    new GenericDatumWriter<>(schema).write(datum, encoder);
    encoder.flush();
    return out.toByteArray();
  }

  private byte[] message(String bodyHex) {
    byte[] body = bytes(bodyHex);
    return ByteBuffer.allocate(5 + body.length).put((byte) 0).putInt(id).put(body).array();
  }

  private static Reading.Message withHeader(Object header, String bodyHex) {
    return new Reading.Message(bytes(bodyHex), Map.of("__value_schema_id", header));
  }

  private static byte[] bytes(String hex) {
    return HexFormat.of().parseHex(hex);
  }
}
