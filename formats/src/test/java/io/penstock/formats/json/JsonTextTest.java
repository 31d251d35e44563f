package io.penstock.formats.json;

import static io.penstock.formats.Reading.json;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.core.json.JsonWriteFeature;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.ObjectWriter;
import io.penstock.spi.bytes.ByteSink;
import io.penstock.spi.failure.BadRowException;
import io.penstock.spi.failure.Reason;
import io.penstock.spi.json.JsonValueReader;
import io.penstock.spi.json.JsonValueWriter;
import io.penstock.spi.row.Value;
import io.penstock.spi.row.ValueKind;
import java.io.IOException;
import java.util.Arrays;
import java.util.function.Consumer;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class JsonTextTest {
  private static final ObjectMapper JACKSON =
      new ObjectMapper()
          .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
          .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS);

  private final JsonValueReader reader = new JsonValueReader();

  @Provide
  Arbitrary<Object> documents() {
    Arbitrary<String> text =
        Arbitraries.of("a", "plain words", "\"", "\\", "/", "\n", "\0", "\u001f", "é", "東", "🧪")
            .list()
            .ofMaxSize(8)
            .map(parts -> String.join("", parts));
    Arbitrary<Object> scalar =
        Arbitraries.<Object>oneOf(
                text,
                Arbitraries.longs(),
                Arbitraries.bigIntegers().map(n -> n.shiftLeft(3)),
                Arbitraries.bigDecimals(),
                Arbitraries.doubles(),
                Arbitraries.of(true, false))
            .injectNull(0.1);
    return Arbitraries.recursive(
        () -> scalar,
        inner ->
            Arbitraries.<Object>oneOf(
                inner, inner.list().ofMaxSize(4), Arbitraries.maps(text, inner).ofMaxSize(4)),
        3);
  }

  @Property(seed = "1", tries = 500)
  void readsAndWritesWhatJacksonDoes(@ForAll("documents") Object document, @ForAll boolean ornate)
      throws IOException {
    ObjectWriter writer =
        ornate
            ? JACKSON.writerWithDefaultPrettyPrinter().with(JsonWriteFeature.ESCAPE_NON_ASCII)
            : JACKSON.writer();
    String text = writer.writeValueAsString(document);
    assertThat(JACKSON.readTree(json(read(text)))).isEqualTo(JACKSON.readTree(text));
  }

  @Provide
  Arbitrary<String> nearlyJson() {
    return Arbitraries.of(
            "{", "}", "[", "]", ",", ":", "\"", "\"k\"", "\"k\":", "\\", "\\n", "\\u00e9", "0", "1",
            "-", ".", "e", "+", " ", "\t", "true", "nul", "null", "[1", "{\"a\":")
        .list()
        .ofMinSize(1)
        .ofMaxSize(6)
        .map(parts -> String.join("", parts));
  }

  @Property(seed = "2", tries = 20_000)
  void acceptsJustWhatJacksonAccepts(@ForAll("nearlyJson") String text) {
    JsonNode expected;
    try {
      expected = JACKSON.readTree(text);
    } catch (IOException e) {
      expected = JACKSON.missingNode();
    }
    byte[] bytes = text.getBytes(UTF_8);
    assertThat(accepts(() -> read(text))).isEqualTo(!expected.isMissingNode());
    assertThat(accepts(() -> reader.check(bytes, 0, bytes.length)))
        .isEqualTo(!expected.isMissingNode());
  }

  @ParameterizedTest
  @CsvSource({
    "0,LONG",
    "9223372036854775807,LONG",
    "-9223372036854775808,LONG",
    "9223372036854775808,NUMBER",
    "-9223372036854775809,NUMBER",
    "18446744073709551617,NUMBER",
    "-0,NUMBER",
    "1.0,NUMBER",
    "1e2,NUMBER"
  })
  void keepsEveryNumberExact(String number, ValueKind kind) {
    assertThat(read(number).kind()).isEqualTo(kind);
    assertThat(json(read(number))).isEqualTo(number);
  }

  @ParameterizedTest
  @ValueSource(strings = {"\"\\ud83e\"", "\"\\uddea\\ud83e\"", "\"\\ud83e\\u0041\""})
  void refusesHalfASurrogatePair(String text) {
    assertThatThrownBy(() -> read(text)).hasMessageContaining("surrogate");
  }

  @Test
  void namesThePlaceOfAFault() {
    assertThatThrownBy(() -> read("[1,]"))
        .hasMessage("not valid JSON at byte 4: expected a value")
        .extracting(failure -> Reason.from(failure).withValues())
        .isEqualTo("not valid JSON at byte 4: expected a value, found ']'");
  }

  @Test
  void limitsDepthAndCount() {
    String deepest = "[".repeat(Value.MAX_DEPTH) + "]".repeat(Value.MAX_DEPTH);
    assertThat(json(read(deepest))).isEqualTo(deepest);
    assertThatThrownBy(() -> read("[" + deepest + "]")).hasMessageContaining("levels deep");
    assertThatThrownBy(() -> read("[" + "0,".repeat(Value.MAX_NESTED) + "0]"))
        .hasMessageContaining("nested values");
  }

  @ParameterizedTest
  @ValueSource(strings = {"\"a\\nb\\\"c\"", "[\"a\\nb\",{\"\\t\":1.50}]"})
  void readsFromTheValuesOwnBuffer(String text) {
    Value value = new Value();
    value.setText(text);
    reader.read(value.bytes(), value.offset(), value.length(), value);
    assertThat(json(value)).isEqualTo(text);
  }

  @Test
  void writesEveryKindReadably() {
    assertWritten(v -> v.setDecimal(-1990, 2), "-19.90");
    assertWritten(v -> v.setDecimal(1, 2_000_000_000), "1E-2000000000");
    assertWritten(v -> v.setFloat(0.1f), "0.1");
    assertWritten(v -> v.setDouble(Double.NEGATIVE_INFINITY), "\"-Infinity\"");
    assertWritten(v -> v.setSlice(ValueKind.BYTES, new byte[] {9, 0, 1}, 1, 2), "\"AAE=\"");
    assertWritten(v -> v.setDate(-141_432), "\"1582-10-10\"");
    assertWritten(v -> v.setDate(Value.INFINITY), "\"infinity\"");
    assertWritten(v -> v.setTime(86_400_000_000_000L), "\"24:00:00\"");
    assertWritten(v -> v.setTime(-1_500_000_000L), "\"-00:00:01.5\"");
    assertWritten(v -> v.setTimestamp(0, 0), "\"1970-01-01T00:00:00\"");
    assertWritten(v -> v.setInstant(-1, 999_999_999), "\"1969-12-31T23:59:59.999999999Z\"");
    assertWritten(v -> v.setInterval(14, -3, 1_500_000), "\"P1Y2M-3DT1.5S\"");
    assertWritten(v -> v.setUuid(1, -1), "\"00000000-0000-0001-ffff-ffffffffffff\"");
    assertWritten(
        v -> {
          v.setMap();
          v.addChild().setLong(7);
          v.addChild().setSlice(ValueKind.JSON, "[1]".getBytes(UTF_8));
        },
        "{\"7\":[1]}");
  }

  @Test
  void bareTextHasNoQuotes() {
    ByteSink out = new ByteSink(0);
    new JsonValueWriter().writeBare(read("\"a\\\"b\""), out);
    assertThat(Arrays.copyOf(out.array(), out.size())).asString(UTF_8).isEqualTo("a\"b");
  }

  @Test
  void anEmbeddedDocumentCannotAddMembers() {
    Value list = new Value();
    list.setList();
    list.addChild().setSlice(ValueKind.JSON, "1,2".getBytes(UTF_8));
    assertThatThrownBy(() -> json(list)).isInstanceOf(BadRowException.class);
  }

  private static void assertWritten(Consumer<Value> setter, String expected) {
    Value value = new Value();
    setter.accept(value);
    assertThat(json(value)).isEqualTo(expected);
  }

  private static boolean accepts(Runnable reading) {
    try {
      reading.run();
      return true;
    } catch (BadRowException e) {
      return false;
    }
  }

  /** The text lies among other bytes, which would show if they were read. */
  private Value read(String text) {
    byte[] padded = ("[" + text + "1\"]}1234567").getBytes(UTF_8);
    Value value = new Value();
    reader.read(padded, 1, text.getBytes(UTF_8).length, value);
    return value;
  }
}
