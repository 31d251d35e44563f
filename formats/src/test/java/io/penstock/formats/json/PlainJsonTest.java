package io.penstock.formats.json;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.penstock.formats.Reading;
import io.penstock.spi.failure.BadRowException;
import io.penstock.spi.failure.FatalException;
import io.penstock.spi.row.Shape;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PlainJsonTest {
  private final Reading json = new Reading("json", List.of());

  @Property(seed = "3", tries = 50)
  void fieldsMayComeInAnyOrderOrNotAtAll(@ForAll long seed) throws IOException {
    Random random = new Random(seed);
    List<String> names = new ArrayList<>(List.of("a", "ab", "A", "", "é", "q\"", "a b", "🧪"));
    for (int i = 0; i < 20; i++) {
      if (random.nextBoolean()) {
        Collections.shuffle(names, random);
      }
      Map<String, Long> record = new LinkedHashMap<>();
      Map<String, String> expected = new LinkedHashMap<>();
      for (String name : names.subList(0, random.nextInt(names.size() + 1))) {
        record.put(name, random.nextLong());
        expected.put(name, "LONG " + record.get(name));
      }
      assertThat(json.row(new ObjectMapper().writeValueAsBytes(record))).isEqualTo(expected);
    }
  }

  @Test
  void theShapeLastsUntilANewNameAppears() {
    json.row("{\"a\":1,\"b\":2}");
    Shape first = json.shape();
    assertThat(json.row("{\"b\":null}")).isEqualTo(Map.of("b", "NULL null"));
    assertThat(json.shape()).isSameAs(first);
    json.row("{\"c\":1}");
    assertThat(json.shape().names()).containsExactly("a", "b", "c");
    assertThat(json.shape().isDeclared()).isFalse();
  }

  @Test
  void aFullDictionaryStartsAgainWithoutLosingTheRecord() {
    json.row(wide("x", Shape.MAX_FIELDS - 1));
    assertThat(json.row("{\"x1\":1,\"y\":2,\"z\":3}"))
        .isEqualTo(Map.of("x1", "LONG 1", "y", "LONG 2", "z", "LONG 3"));
    assertThat(json.row(wide("w", Shape.MAX_FIELDS))).hasSize(Shape.MAX_FIELDS);
    assertThatThrownBy(() -> json.row(wide("v", Shape.MAX_FIELDS + 1)))
        .hasMessageContaining("more than 4096 fields");
    assertThat(json.row("{}")).isEmpty();
  }

  @Test
  void aBurstOfOddNamesIsForgotten() {
    json.row(wide("odd", 100));
    for (int i = 0; i < 10_000; i++) {
      assertThat(json.row("{\"id\":" + i + "}")).isEqualTo(Map.of("id", "LONG " + i));
    }
    assertThat(json.shape().names()).containsExactly("id");
  }

  @Test
  void aFaultNamesItsFieldAndLeavesNoTrace() {
    assertThatThrownBy(() -> json.row("{\"a\":1,\"b\":tru}"))
        .hasMessageStartingWith("column \"b\"");
    assertThatThrownBy(() -> json.row("{\"a\":1,\"\\u0061\":2}"))
        .hasMessage("column \"a\": the record has this field twice");
    assertThat(json.row("{\"b\":5}")).isEqualTo(Map.of("b", "LONG 5"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "[1]",
        "7",
        "null",
        "{},{}",
        "[{},]",
        "[[{}]]",
        "[{}",
        "{} x",
        "[]7",
        "{\"a\":1,}",
        "{\"a\":1",
        "{\"ÿ\":1}"
      })
  void refusesAllButObjects(String latin1) {
    assertThatThrownBy(() -> json.rows(latin1.getBytes(ISO_8859_1)))
        .isInstanceOf(BadRowException.class);
  }

  @ParameterizedTest
  @ValueSource(strings = {"[A,B]", " [ A , B ]\n", "AB", "A\nB\r\n", "[A][][B]", "[]A[B]"})
  void anArrayOrSeveralObjectsInARowAreSeveralRows(String layout) {
    assertThat(json.rows(layout.replace("A", "{\"a\":1}").replace("B", "{\"b\":2}")))
        .containsExactly(Map.of("a", "LONG 1"), Map.of("b", "LONG 2"));
  }

  @Test
  void anEmptyArrayHasNoRows() {
    assertThat(json.rows(" [ ] ")).isEmpty();
  }

  @Test
  void skipsAByteOrderMark() {
    String message = "\uFEFF {\"a\":\"é\"}\n";
    assertThat(json.row(message)).isEqualTo(Map.of("a", "TEXT \"é\""));
    assertThat(json.row(message.getBytes(UTF_8))).isEqualTo(Map.of("a", "TEXT \"é\""));
  }

  @Test
  void neverSniffsAnEnvelope() {
    assertThat(json.row("{\"schema\":null,\"payload\":{}}")).containsOnlyKeys("schema", "payload");
  }

  @Test
  void aConvertedValueIsFatal() {
    assertThatThrownBy(() -> json.row(Map.of()))
        .isInstanceOf(FatalException.class)
        .hasMessageContaining("value.converter=");
  }

  private static String wide(String prefix, int fields) {
    return IntStream.range(0, fields)
        .mapToObj(i -> "\"" + prefix + i + "\":0")
        .collect(joining(",", "{", "}"));
  }
}
