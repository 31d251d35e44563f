package io.penstock.formats.json;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.penstock.formats.Reading;
import io.penstock.spi.failure.BadRowException;
import io.penstock.spi.row.Shape;
import io.penstock.spi.type.DataType;
import io.penstock.spi.type.Field;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class EnvelopeTest {
  private static final String LEVEL = "'type':'int32','optional':true,'default':3";

  private final Reading json = new Reading("json", List.of(), "json.schemas.enable=true");

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          int32|Date|19783|DATE "2024-03-01"|DATE
          int32|Time|1500|TIME "00:00:01.5"|TIME
          int64|MicroTime|1|TIME "00:00:00.000001"|TIME
          int64|NanoTime|1|TIME "00:00:00.000000001"|TIME
          int64|Timestamp|1709251200007|TIMESTAMP "2024-03-01T00:00:00.007"|TIMESTAMP
          int64|MicroTimestamp|-1|TIMESTAMP "1969-12-31T23:59:59.999999"|TIMESTAMP
          int64|MicroTimestamp|9223372036825200000|TIMESTAMP "infinity"|TIMESTAMP
          int64|MicroTimestamp|9223372036854775807|TIMESTAMP "infinity"|TIMESTAMP
          int64|MicroTimestamp|-9223372036854775808|TIMESTAMP "-infinity"|TIMESTAMP
          int64|Timestamp|-9223372036832400000|TIMESTAMP "-infinity"|TIMESTAMP
          int64|NanoTimestamp|-1|TIMESTAMP "1969-12-31T23:59:59.999999999"|TIMESTAMP
          string|ZonedTimestamp|'2024-03-01T00:00:00Z'|TEXT "2024-03-01T00:00:00Z"|INSTANT
          int64|MicroDuration|90000000|INTERVAL "PT1M30S"|INTERVAL
          string|Interval|'P1Y'|TEXT "P1Y"|INTERVAL
          int32|Year|2024|LONG 2024|INT
          string|Date|'not days'|TEXT "not days"|TEXT
          """)
  void readsDebeziumsTimes(String type, String name, String value, String read, String declared) {
    assertThat(read("'type':'" + type + "','name':'io.debezium.time." + name + "'", value))
        .isEqualTo(read);
    assertThat(json.shape().field(0).type().kind()).hasToString(declared);
  }

  @Test
  void readsDecimalsAsBase64OrNumbers() {
    String decimal =
        "'type':'bytes','name':'org.apache.kafka.connect.data.Decimal',"
            + "'parameters':{'scale':'2','connect.decimal.precision':'12'}";
    assertThat(read(decimal, "'+DE='")).isEqualTo("DECIMAL -19.99");
    assertThat(read(decimal, "-19.99")).isEqualTo("NUMBER -19.99");
    assertThat(read(decimal, "5")).isEqualTo("LONG 5");
    assertThat(json.shape().field(0)).isEqualTo(new Field("v", DataType.decimal(12, 2), false));
    assertThat(
            read(
                "'type':'struct','name':'io.debezium.data.VariableScaleDecimal','fields':["
                    + "{'field':'scale','type':'int32'},{'field':'value','type':'bytes'}]",
                "{'value':'Ad9edg==','scale':7}"))
        .isEqualTo("DECIMAL 3.1415926");
  }

  @Test
  void onlyAMissingFieldTakesTheDefault() {
    assertThat(read(LEVEL, "null")).isEqualTo("NULL null");
    assertThat(row("{'schema':" + struct(LEVEL) + ",'payload':{}}")).containsEntry("v", "LONG 3");
    String list = "'type':'array','items':" + struct(LEVEL);
    assertThat(read(list, "[{'v':null},{}]")).isEqualTo("LIST [{\"v\":null},{\"v\":3}]");
  }

  @Test
  void interleavedSchemasKeepTheirShapes() {
    read(LEVEL, "1");
    Shape first = json.shape();
    for (int i = 0; i < 100; i++) {
      assertThat(read("'type':'string','version':" + i, "'x'")).isEqualTo("TEXT \"x\"");
    }
    read(LEVEL, "1");
    assertThat(json.shape()).isSameAs(first);
  }

  @Test
  void readsAPayloadThatComesFirstOrHasNoStruct() {
    assertThat(row("{ 'payload' : {'v':1} , 'schema' : " + struct(LEVEL) + " }"))
        .isEqualTo(Map.of("v", "LONG 1"));
    assertThat(row("{'schema':null,'payload':{'a':1.5}}")).isEqualTo(Map.of("a", "NUMBER 1.5"));
    assertThat(
            row(
                "{'schema':{'type':'map','keys':{'type':'string'},'values':{'type':'bytes'}},"
                    + "'payload':{'b':'AAE='}}"))
        .isEqualTo(Map.of("b", "BYTES \"AAE=\""));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          int8|{'v':128}|column "v": the value does not fit the schema's required int8
          int64|{'v':1.5}|column "v": the value does not fit
          int64|{'v':null}|column "v": null does not fit
          string|{'v':[1]}|column "v": an array does not fit
          bytes|{'v':'!'}|column "v": the value does not fit the schema's required base64
          int64|{}|column "v": the payload lacks
          int64|{'v':1,'v':1}|column "v": the record has this field twice
          int64|{'v':1,'w':1}|column "w": the schema has no such field
          int65|{'v':1}|the schema has no such type
          int64|null|the payload is not an object
          """)
  void refusesAPayloadThatContradictsItsSchema(String type, String payload, String message) {
    assertThatThrownBy(
            () ->
                row("{'schema':" + struct("'type':'" + type + "'") + ",'payload':" + payload + "}"))
        .isInstanceOf(BadRowException.class)
        .hasMessageStartingWith(message);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"{'id':1}", "[]", "{'schema':null}", "{'schema':null,'payload':{},'x':1}"})
  void plainJsonNamesTheSetting(String message) {
    assertThatThrownBy(() -> row(message)).hasMessageContaining("json.schemas.enable=false");
  }

  @ParameterizedTest
  @ValueSource(strings = {"{'schema':S,'payload':P}", "{'payload':P,'schema':S}"})
  void anArrayOfStructsIsSeveralRows(String envelope) {
    String message =
        envelope
            .replace("S", "{'type':'array','items':" + struct("'type':'int32'") + "}")
            .replace("P", "[{'v':1},{'v':2}]");
    assertThat(json.rows(message.replace('\'', '"')))
        .containsExactly(Map.of("v", "LONG 1"), Map.of("v", "LONG 2"));
  }

  private String read(String type, String value) {
    return row("{'schema':" + struct(type) + ",'payload':{'v':" + value + "}}").get("v");
  }

  private static String struct(String typeOfField) {
    return "{'type':'struct','fields':[{'field':'v'," + typeOfField + "}]}";
  }

  private Map<String, String> row(String singleQuoted) {
    return json.row(singleQuoted.replace('\'', '"'));
  }
}
