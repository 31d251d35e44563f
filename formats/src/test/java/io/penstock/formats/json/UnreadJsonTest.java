package io.penstock.formats.json;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.penstock.spi.bytes.ByteSink;
import io.penstock.spi.json.JsonCursor;
import io.penstock.spi.json.JsonValueWriter;
import io.penstock.spi.row.Value;
import io.penstock.spi.row.ValueKind;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** What is stored must not depend on whether a document's children were read. */
class UnreadJsonTest {
  private static final List<String> SCALARS =
      List.of(
          "0",
          "-0",
          "1.50e+3",
          "99999999999999999999",
          "null",
          "true",
          "\"\"",
          "\"a b, [é]\"",
          "\"\\u0041\\/\\n\\\"\\\\\"",
          "\"\\ud83d\\ude00\\u0000\"");

  private final Random random = new Random(1);

  @Test
  void aDocumentIsWrittenAlikeWithAndWithoutATree() {
    for (int round = 0; round < 3000; round++) {
      String text = "[" + randomJson(5, round % 2 == 0 ? "" : " \n") + "]";
      Value value = field(text, new Value());
      Value copy = new Value();
      copy.copyFrom(value);

      String passedThrough = write(value);
      assertThat(value.unread()).isNotNull();
      readAll(copy);

      assertThat(copy.unread()).isNull();
      assertThat(write(copy)).as(text).isEqualTo(passedThrough);
    }
  }

  @Test
  void aSlotWhoseChildrenWereNeededReadsTheNextOnesAtOnce() {
    Value slot = field("[1,2]", new Value());
    assertThat(slot.child(1).asLong()).isEqualTo(2);

    assertThat(field("[3]", slot).unread()).isNull();
  }

  private static Value field(String text, Value into) {
    byte[] bytes = text.getBytes(UTF_8);
    JsonCursor cursor = new JsonCursor();
    cursor.reset(bytes, 0, bytes.length);
    cursor.readValue(into, 1);
    return into;
  }

  private static void readAll(Value value) {
    boolean isNested = value.kind() == ValueKind.LIST || value.kind() == ValueKind.MAP;
    for (int i = 0; isNested && i < value.size(); i++) {
      readAll(value.child(i));
    }
  }

  private static String write(Value value) {
    ByteSink out = new ByteSink(0);
    new JsonValueWriter().write(value, out);
    return out.text();
  }

  private String randomJson(int levels, String space) {
    int kind = levels == 0 ? 0 : random.nextInt(3);
    if (kind == 0) {
      return SCALARS.get(random.nextInt(SCALARS.size()));
    }
    String name = kind == 1 ? "" : "\"k\"" + space + ":";
    return Stream.generate(() -> name + randomJson(levels - 1, space))
        .limit(random.nextInt(4))
        .collect(
            Collectors.joining(
                "," + space, kind == 1 ? "[" : "{", space + (kind == 1 ? "]" : "}")));
  }
}
