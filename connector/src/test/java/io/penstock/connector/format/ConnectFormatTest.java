package io.penstock.connector.format;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.penstock.formats.json.JsonFormatProvider;
import io.penstock.spi.bytes.ByteSink;
import io.penstock.spi.config.Settings;
import io.penstock.spi.failure.BadRowException;
import io.penstock.spi.failure.FatalException;
import io.penstock.spi.format.FormatProvider;
import io.penstock.spi.format.RowReader;
import io.penstock.spi.json.JsonValueWriter;
import io.penstock.spi.row.Shape;
import io.penstock.spi.row.Value;
import io.penstock.spi.row.ValueKind;
import io.penstock.spi.type.DataType;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.AlphaChars;
import net.jqwik.api.constraints.Chars;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.WithNull;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.connect.data.Date;
import org.apache.kafka.connect.data.Decimal;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.data.Time;
import org.apache.kafka.connect.data.Timestamp;
import org.apache.kafka.connect.json.JsonConverter;
import org.junit.jupiter.api.Test;

class ConnectFormatTest {
  private static final String CONVERTER = "value.converter";
  private static final String REPLACE = "value.converter.replace.null.with.default";
  private static final Schema LEVEL = SchemaBuilder.int32().optional().defaultValue(3).build();

  private record Converted(Schema valueSchema, Object value) implements ConnectPayload {
    @Override
    public Object header(String name) {
      return null;
    }
  }

  private RowReader reader = reader(new ConnectFormatProvider(), Map.of());
  private Shape shape;

  @Property(seed = "6", tries = 200)
  void aStructReadsAsItsEnvelopeFromConnectsOwnConverterDoes(
      @ForAll long number,
      @ForAll int days,
      @ForAll @IntRange(max = 86_399_999) int millis,
      @ForAll byte[] bytes,
      @ForAll @WithNull @AlphaChars @Chars({'"', '\n', '東'}) String text) {
    Schema decimal = Decimal.schema(2);
    Schema inner = SchemaBuilder.struct().field("s", Schema.OPTIONAL_STRING_SCHEMA).build();
    Schema schema =
        SchemaBuilder.struct()
            .field("tiny", Schema.INT8_SCHEMA)
            .field("bytes", Schema.BYTES_SCHEMA)
            .field("price", decimal)
            .field("day", Date.SCHEMA)
            .field("time", Time.SCHEMA)
            .field("at", Timestamp.SCHEMA)
            .field("parts", SchemaBuilder.array(inner).build())
            .field("byId", SchemaBuilder.map(Schema.INT64_SCHEMA, Date.SCHEMA).build())
            .build();
    Struct struct =
        new Struct(schema)
            .put("tiny", (byte) number)
            .put("bytes", bytes)
            .put("price", BigDecimal.valueOf(number, 2).multiply(BigDecimal.valueOf(days)))
            .put("day", Date.toLogical(Date.SCHEMA, days))
            .put("time", Time.toLogical(Time.SCHEMA, millis))
            .put("at", Timestamp.toLogical(Timestamp.SCHEMA, number))
            .put("parts", List.of(new Struct(inner).put("s", text)))
            .put("byId", Map.of(number, Date.toLogical(Date.SCHEMA, days)));
    reader = reader(new ConnectFormatProvider(), Map.of());
    String direct = read(schema, struct);
    Shape declared = shape;

    JsonConverter converter = new JsonConverter();
    converter.configure(Map.of(), false);
    reader = reader(new JsonFormatProvider(), Map.of("json.schemas.enable", "true"));
    assertThat(read(null, converter.fromConnectData("t", schema, struct))).isEqualTo(direct);
    assertThat(IntStream.range(0, declared.size()))
        .allSatisfy(i -> assertThat(shape.field(i)).isEqualTo(declared.field(i)));
  }

  @Test
  void readsLogicalTypes() {
    assertThat(field(Timestamp.SCHEMA, Timestamp.toLogical(Timestamp.SCHEMA, -1)))
        .isEqualTo("v=\"1969-12-31T23:59:59.999Z\"");
    assertThat(shape.field(0).type()).isEqualTo(DataType.instant(3));
    assertThat(field(SchemaBuilder.int64().name("io.debezium.time.MicroTimestamp").build(), 1L))
        .isEqualTo("v=\"1970-01-01T00:00:00.000001\"");
    Schema variable =
        SchemaBuilder.struct()
            .name("io.debezium.data.VariableScaleDecimal")
            .field("scale", Schema.INT32_SCHEMA)
            .field("value", Schema.BYTES_SCHEMA)
            .build();
    ByteBuffer digits = ByteBuffer.wrap(new byte[] {9, 1, 0}).position(1).asReadOnlyBuffer();
    assertThat(field(variable, new Struct(variable).put("scale", 1).put("value", digits)))
        .isEqualTo("v=25.6");
    assertThat(digits.position()).isEqualTo(1);
  }

  @Test
  void unwrapsConfluentsUnions() {
    Schema union =
        SchemaBuilder.struct()
            .name("io.confluent.connect.avro.Union")
            .field("long", Schema.OPTIONAL_INT64_SCHEMA)
            .field("string", Schema.OPTIONAL_STRING_SCHEMA)
            .build();
    assertThat(field(union, new Struct(union).put("long", 7L))).isEqualTo("v=7");
    assertThat(field(union, new Struct(union).put("string", "7"))).isEqualTo("v=\"7\"");
    assertThat(shape.field(0).type()).isEqualTo(DataType.JSON);
  }

  @Test
  void aNullNeverBecomesTheDefault() {
    assertThat(field(LEVEL, null)).isEqualTo("v=null");
    Schema inner = SchemaBuilder.struct().field("level", LEVEL).build();
    assertThat(field(inner, new Struct(inner))).isEqualTo("v={\"level\":null}");
  }

  @Test
  void aDefaultThatMayHaveBeenANullStopsTheLoad() {
    String json = JsonConverter.class.getName();
    for (Map<String, String> unsure :
        List.of(Map.<String, String>of(), Map.of(CONVERTER, json), Map.of(REPLACE, "false"))) {
      reader = reader(new ConnectFormatProvider(), unsure);
      assertThat(field(LEVEL, 4)).isEqualTo("v=4");
      assertThatThrownBy(() -> field(SchemaBuilder.array(LEVEL).build(), List.of(3)))
          .isInstanceOf(FatalException.class)
          .hasMessageContaining(CONVERTER + "=" + json + "\n" + REPLACE + "=false");
    }
    reader = reader(new ConnectFormatProvider(), Map.of(CONVERTER, "JsonSchemaConverter"));
    assertThatThrownBy(() -> field(LEVEL, 3)).hasMessageContaining("ignore.default.for.nullables");
    for (Map<String, String> sure :
        List.of(
            Map.of(REPLACE, "true"),
            Map.of(CONVERTER, json, REPLACE, "false"),
            Map.of(CONVERTER, "io.confluent.connect.avro.AvroConverter"))) {
      reader = reader(new ConnectFormatProvider(), sure);
      assertThat(field(LEVEL, 3)).isEqualTo("v=3");
    }
  }

  @Test
  void equalSchemasShareAShapeAmongOtherVersions() {
    field(Schema.INT32_SCHEMA, 1);
    Shape first = shape;
    for (int i = 0; i < 40; i++) {
      assertThat(field(SchemaBuilder.string().version(i).build(), "x")).isEqualTo("v=\"x\"");
      assertThat(field(SchemaBuilder.int32().build(), i)).isEqualTo("v=" + i);
      assertThat(shape).isSameAs(first);
    }
  }

  @Test
  void aRecursiveSchemaIsJsonAndAValueThatHoldsItselfIsRefused() {
    SchemaBuilder link = SchemaBuilder.struct().optional();
    link.field("next", link);
    assertThat(read(link, new Struct(link))).isEqualTo("next=null");
    assertThat(shape.field(0).type()).isEqualTo(DataType.JSON);
    List<Object> endless = new ArrayList<>();
    endless.add(Arrays.asList(1, endless));
    assertThat(ConnectSizes.estimate(endless)).isPositive();
    assertThatThrownBy(() -> read(null, Map.of("v", endless))).hasMessageContaining("levels deep");
  }

  @Test
  void readsMapsWithAndWithoutASchema() {
    assertThat(read(null, Map.of("a", Arrays.asList(1.5, null, Map.of("k", true)))))
        .isEqualTo("a=[1.5,null,{\"k\":true}]");
    Schema days = SchemaBuilder.map(Schema.STRING_SCHEMA, Date.SCHEMA).build();
    assertThat(read(days, Map.of("b", Date.toLogical(Date.SCHEMA, 1))))
        .isEqualTo("b=\"1970-01-02\"");
    assertThat(shape.names()).containsExactly("a", "b");
    assertThatThrownBy(() -> read(null, Map.of("c", new Object())))
        .hasMessageStartingWith("column \"c\"");
    assertThatThrownBy(() -> read(null, Map.of(1, 1))).isInstanceOf(BadRowException.class);
  }

  @Test
  void unparsedMessagesAreFatalAndOtherScalarsBadRows() {
    assertThatThrownBy(() -> read(Schema.OPTIONAL_BYTES_SCHEMA, new byte[1]))
        .isInstanceOf(FatalException.class)
        .hasMessageContaining("value.format");
    assertThatThrownBy(() -> read(Schema.STRING_SCHEMA, "{}")).isInstanceOf(FatalException.class);
    assertThatThrownBy(() -> read(null, "text")).isInstanceOf(BadRowException.class);
    assertThatThrownBy(() -> read(Schema.INT32_SCHEMA, 1)).isInstanceOf(BadRowException.class);
  }

  @Test
  void sizesCountWhatIsNested() {
    Schema schema = SchemaBuilder.struct().field("v", Schema.BYTES_SCHEMA).build();
    Struct struct = new Struct(schema).put("v", ByteBuffer.allocate(100_000));
    assertThat(ConnectSizes.estimate(Map.of("k", List.of(struct, new byte[100_000]))))
        .isBetween(200_000L, 201_000L);
    assertThat(ConnectSizes.estimate(null)).isZero();
  }

  private static RowReader reader(FormatProvider provider, Map<String, String> settings) {
    ConfigDef definition = new ConfigDef();
    provider.define(definition);
    return provider.open(new Settings(definition, settings)).reader(List.of());
  }

  private String field(Schema type, Object value) {
    Schema schema = SchemaBuilder.struct().field("v", type).build();
    return read(schema, new Struct(schema).put("v", value));
  }

  private String read(Schema schema, Object message) {
    List<String> fields = new ArrayList<>();
    reader.read(
        new Converted(schema, message),
        row -> {
          shape = row.shape();
          for (int i = 0; i < shape.size(); i++) {
            Value value = row.value(i);
            if (value.kind() != ValueKind.ABSENT) {
              ByteSink json = new ByteSink(0);
              new JsonValueWriter().write(value, json);
              fields.add(
                  shape.names().get(i) + "=" + new String(json.array(), 0, json.size(), UTF_8));
            }
          }
        });
    return String.join(" ", fields);
  }
}
