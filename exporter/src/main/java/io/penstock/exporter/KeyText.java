package io.penstock.exporter;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import io.penstock.spi.bytes.ByteSink;
import io.penstock.spi.json.JsonValueWriter;
import io.penstock.spi.row.Row;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** Spells a row's place in the order as a JSON array, which is cheap to write and loses nothing. */
public final class KeyText {
  private static final JsonFactory JSON = new JsonFactory();

  private final JsonValueWriter writer = new JsonValueWriter();
  private final int[] slots;

  KeyText(int[] slots) {
    this.slots = slots;
  }

  /** For rows that hold nothing but the order's columns. */
  public static KeyText ofFirst(int columns) {
    return new KeyText(IntStream.range(0, columns).toArray());
  }

  /**
   * The bare text of each value.
   *
   * @throws IllegalArgumentException if it is not an array of numbers, strings and booleans
   */
  public static List<String> parse(String array) {
    List<String> values = new ArrayList<>();
    try (JsonParser parser = JSON.createParser(array)) {
      boolean valid = parser.nextToken() == JsonToken.START_ARRAY;
      while (valid && parser.nextToken() != JsonToken.END_ARRAY) {
        valid = parser.currentToken().isScalarValue() && !parser.hasToken(JsonToken.VALUE_NULL);
        values.add(parser.getText());
      }
      if (valid && parser.nextToken() == null) {
        return values;
      }
    } catch (IOException e) {
      throw new IllegalArgumentException("its key is not JSON", e);
    }
    throw new IllegalArgumentException("its key is not a JSON array of values");
  }

  void write(Row row, ByteSink out) {
    out.putByte('[');
    for (int i = 0; i < slots.length; i++) {
      if (i > 0) {
        out.putByte(',');
      }
      writer.write(row.value(slots[i]), out);
    }
    out.putByte(']');
  }

  public String of(Row row) {
    ByteSink out = new ByteSink(32);
    write(row, out);
    return out.text();
  }
}
