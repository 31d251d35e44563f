package io.penstock.formats.json;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.penstock.formats.Reading;
import io.penstock.spi.config.Settings;
import io.penstock.spi.failure.BadRowException;
import io.penstock.spi.failure.FatalException;
import io.penstock.spi.format.Format;
import io.penstock.spi.format.RowReader;
import io.penstock.spi.format.nested.NestedReader;
import io.penstock.spi.format.nested.Nesting;
import io.penstock.spi.row.Row;
import io.penstock.spi.row.Shape;
import io.penstock.spi.row.ValueKind;
import io.penstock.spi.type.DataType;
import io.penstock.spi.type.Field;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class NestingTest {
  private static final ObjectMapper JACKSON = new ObjectMapper();
  private static final List<String> NAMES = List.of("a", "b", "é", "q\"", "[", "]\\", "long name");

  @Property(seed = "16", tries = 300)
  void bothReadersGiveTheRowsThatWereSent(@ForAll long seed) throws IOException {
    Random random = new Random(seed);
    List<String> root = List.of("data", "items").subList(0, random.nextInt(3));
    int depth = random.nextInt(root.isEmpty() ? 1 : 0, 4);
    List<Reading> readings =
        readers(
                "value.root=" + String.join(".", root),
                "value.flatten=" + (depth > 0),
                "value.flatten.depth=" + Math.max(depth, 1))
            .map(Reading::new)
            .toList();
    for (int message = 0; message < 10; message++) {
      List<Map<String, Object>> rows =
          Stream.generate(() -> randomObject(random, 4)).limit(random.nextInt(4)).toList();
      Object sent = rows.size() == 1 && random.nextBoolean() ? rows.get(0) : rows;
      for (int i = root.size() - 1; i >= 0; i--) {
        sent = among(randomObject(random, 2), root.get(i), sent, random);
      }
      byte[] text =
          (random.nextBoolean() ? JACKSON.writer() : JACKSON.writerWithDefaultPrettyPrinter())
              .writeValueAsBytes(sent);
      List<Map<String, String>> expected = new ArrayList<>();
      for (Map<String, Object> row : rows) {
        expected.add(flatten(row, "", depth));
      }
      for (Reading reading : readings) {
        List<Map<String, String>> read = reading.rows(text);
        read.forEach(row -> row.replaceAll((name, shown) -> shown.split(" ", 2)[1]));
        assertThat(read).isEqualTo(expected);
      }
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          {'id':1} | no object or list at "d.r"
          {'d':{'r':null}} | no object or list at "d.r"
          {'d':{'r':'{}'}} | no object or list at "d.r"
          {'d':[{'r':{}}]} | no object or list at "d.r"
          {'d':{'r':[{},7]}} | an element of the list "d.r" is not an object
          {'d':{'r':{'a_b':1,'a':{'b':2}}}} | column "a_b": flattening gives two fields this name
          {'d':{'r':{'a':{'b':1},'a':{'c':2}}}} | column "a": the record has this field twice
          {'d':{'r':[{'a':1}}} | not valid JSON at byte 19
          {'d':{'r':[{'a':tru}]}} | not valid JSON at byte 17
          {'d':{'r':[{}]},} | not valid JSON at byte 17
          """)
  void aFaultNamesItsCauseAndLeavesNoTrace(String message, String reason) {
    for (Reading reading :
        readers("value.root=d.r", "value.flatten=true").map(Reading::new).toList()) {
      assertThatThrownBy(() -> reading.rows(quoted(message)))
          .isInstanceOf(BadRowException.class)
          .hasMessageContaining(reason);
      assertThat(reading.row(quoted("{'d':{'r':{'a':{'b':5}}}}")))
          .isEqualTo(Map.of("a_b", "LONG 5"));
    }
  }

  @Test
  void anExcludedObjectStaysWhole() {
    Reading reading =
        new Reading("json", List.of(), "value.flatten=true", "value.flatten.exclude=a.b");
    assertThat(reading.row(quoted("{'a':{'b':{'x':1},'c':{'x':2}}}")))
        .containsOnlyKeys("a_b", "a_c_x");
  }

  @Test
  void eachRowSeesItsMessageWithItselfInPlaceOfTheList() {
    for (RowReader reader : readers("value.root=d.r").toList()) {
      List<String> messages = new ArrayList<>();
      reader.read(
          new Reading.Message(
              quoted("[{'id':1,'d':{'r':[{'n':1},{'n':2}],'z':0}},{'d':{'r':{'n':3}},'id':2}]"),
              Map.of()),
          row -> messages.add(show(row.message())));
      assertThat(messages)
          .containsExactly(
              quoted("{d={'r':{'n':1},'z':0}, id=1}"),
              quoted("{d={'r':{'n':2},'z':0}, id=1}"),
              quoted("{d={'r':{'n':3}}, id=2}"));
    }
  }

  @Test
  void aSchemaKeepsItsTypesAndANullStructMakesNulls() {
    String schema =
        """
        {'type':'struct','fields':[{'field':'lines','type':'array','items':{'type':'struct','fields':[
          {'field':'n','type':'int16'},
          {'field':'to','type':'struct','optional':true,'fields':[{'field':'zip','type':'string'}]}]}}]}
        """;
    Reading reading =
        new Reading(
            "json",
            List.of(),
            "json.schemas.enable=true",
            "value.root=lines",
            "value.flatten=true");
    String payload = "{'lines':[{'n':1,'to':{'zip':'007'}},{'n':2,'to':null}]}";

    assertThat(reading.rows(quoted("{'schema':" + schema + ",'payload':" + payload + "}")))
        .containsExactly(
            Map.of("n", "LONG 1", "to_zip", "TEXT \"007\""),
            Map.of("n", "LONG 2", "to_zip", "NULL null"));
    assertThat(List.of(reading.shape().field(0), reading.shape().field(1)))
        .containsExactly(
            new Field("n", DataType.INT16, false), new Field("to_zip", DataType.TEXT, true));
  }

  @ParameterizedTest
  @ValueSource(strings = {"value.flatten=false", "value.flatten=true"})
  void everNewNamesMakeFewShapesAndSmallOnes(String setting) {
    Reading reading = new Reading(readers(setting).findFirst().orElseThrow());
    Set<Shape> shapes = new HashSet<>();
    for (int i = 0; i < 20_000; i++) {
      assertThat(reading.row("{\"k" + i + "\":1,\"id\":2}")).containsOnlyKeys("k" + i, "id");
      shapes.add(reading.shape());
    }
    assertThat(shapes).hasSizeLessThan(40).allMatch(shape -> shape.size() < 40);
    assertThatThrownBy(() -> reading.row("{\"new\":1,\"new\":2}")).hasMessageContaining("twice");
    assertThatThrownBy(() -> reading.row("{\"id\":1,\"new\":x}"))
        .hasMessageStartingWith("column \"new\"");
  }

  @ParameterizedTest
  @ValueSource(strings = {"a..b", ".a", "$.data", "items[*]"})
  void refusesARootThatIsNoPath(String root) {
    assertThatThrownBy(() -> readers("value.root=" + root)).isInstanceOf(FatalException.class);
  }

  /** JSON's own reader, and the one that serves every other format. */
  private static Stream<RowReader> readers(String... lines) {
    Settings settings = Reading.settings("json", lines);
    Nesting nesting = Nesting.from(settings);
    Format json = new JsonFormatProvider().open(settings);
    List<RowReader> readers =
        List.of(
            nesting.applyTo(json).reader(List.of()),
            new NestedReader(json.reader(List.of()), nesting));
    readers.forEach(RowReader::deferNewFields);
    return readers.stream();
  }

  private static Map<String, Object> randomObject(Random random, int levels) {
    List<String> names = new ArrayList<>(NAMES);
    Collections.shuffle(names, random);
    Map<String, Object> object = new LinkedHashMap<>();
    for (String name : names.subList(0, random.nextInt(5))) {
      object.put(name, randomValue(random, levels));
    }
    return object;
  }

  private static Object randomValue(Random random, int levels) {
    return switch (random.nextInt(levels == 0 ? 3 : 6)) {
      case 0 -> null;
      case 1 -> random.nextLong();
      case 2 -> NAMES.get(random.nextInt(NAMES.size())).repeat(random.nextInt(4));
      case 3 -> Collections.singletonList(randomValue(random, levels - 1));
      default -> randomObject(random, levels - 1);
    };
  }

  private static Object among(
      Map<String, Object> others, String name, Object value, Random random) {
    List<String> names = new ArrayList<>(others.keySet());
    names.add(random.nextInt(names.size() + 1), name);
    Map<String, Object> object = new LinkedHashMap<>();
    names.forEach(each -> object.put(each, others.getOrDefault(each, value)));
    return object;
  }

  private static Map<String, String> flatten(Map<?, ?> object, String prefix, int depth)
      throws IOException {
    Map<String, String> fields = new LinkedHashMap<>();
    for (Map.Entry<?, ?> member : object.entrySet()) {
      if (depth > 0 && member.getValue() instanceof Map<?, ?> inner) {
        fields.putAll(flatten(inner, prefix + member.getKey() + "_", depth - 1));
      } else {
        fields.put(prefix + member.getKey(), JACKSON.writeValueAsString(member.getValue()));
      }
    }
    return fields;
  }

  private static String show(Row row) {
    Map<String, String> fields = new TreeMap<>();
    for (int i = 0; i < row.shape().size(); i++) {
      if (row.value(i).kind() != ValueKind.ABSENT) {
        fields.put(row.shape().names().get(i), Reading.json(row.value(i)));
      }
    }
    return fields.toString();
  }

  private static String quoted(String json) {
    return json.replace('\'', '"');
  }
}
