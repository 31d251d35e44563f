package io.penstock.formats.json;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.cfg.JsonNodeFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import io.penstock.spi.failure.BadRowException;
import io.penstock.spi.failure.Reason;
import io.penstock.spi.format.schema.DeclaredShapes;
import io.penstock.spi.format.schema.NamedTypes;
import io.penstock.spi.format.schema.SourceType;
import io.penstock.spi.format.schema.SourceType.Form;
import io.penstock.spi.json.JsonCursor;
import io.penstock.spi.row.Shape;
import io.penstock.spi.row.Value;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads the schemas of envelopes, and knows a recent one by its bytes. */
final class EnvelopeSchemas {
  private static final int MAX_KEPT = 64;
  private static final int MAX_KEPT_BYTES = 4 << 20;

  /** A struct takes two levels of its schema: an object, and the list of fields. */
  private static final int MAX_SCHEMA_DEPTH = 2 * Value.MAX_DEPTH + 2;

  /** Decimals, which may be defaults, keep their digits. */
  private static final ObjectMapper MAPPER =
      JsonMapper.builder()
          .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
          .disable(JsonNodeFeature.STRIP_TRAILING_BIGDECIMAL_ZEROES)
          .build();

  private final DeclaredShapes shapes = new DeclaredShapes();
  private final List<Entry> newestFirst = new ArrayList<>();
  private long keptBytes;

  /** A schema, ready for use. */
  final class Entry {
    private final byte[] text;
    private final @Nullable SourceType type;
    private final TypedJson values = new TypedJson();
    private final Shape shape;

    private Entry(byte[] text) {
      this.text = text;
      JsonNode schema = parse(text);
      type = schema.isNull() ? null : SourceType.compile(schema, EnvelopeSchemas::describe);
      SourceType rows = type != null && type.form() == Form.ARRAY ? type.child(0) : type;
      shape =
          rows != null && rows.form() == Form.STRUCT
              ? shapes.of(rows)
              : Shape.undeclared(List.of());
    }

    /** Null if the envelope says that the payload has no schema. */
    @Nullable SourceType type() {
      return type;
    }

    TypedJson values() {
      return values;
    }

    /** The fields of a struct, or of the structs in an array. */
    Shape shape() {
      return shape;
    }
  }

  /** Takes the schema at the cursor. */
  Entry read(JsonCursor json) {
    if (json.peek() != '{' && json.peek() != 'n') {
      throw new BadRowException("the schema is neither an object nor null");
    }
    // An object marks its own end, so bytes that start like a known schema are that schema.
    for (int i = 0; i < newestFirst.size(); i++) {
      Entry known = newestFirst.get(i);
      if (json.take(known.text)) {
        Collections.swap(newestFirst, i, Math.max(0, i - 1));
        return known;
      }
    }
    int start = json.position();
    json.skipValue(MAX_SCHEMA_DEPTH);
    Entry entry = new Entry(Arrays.copyOfRange(json.text(), start, json.position()));
    while (newestFirst.size() == MAX_KEPT || keptBytes > MAX_KEPT_BYTES) {
      keptBytes -= newestFirst.remove(newestFirst.size() - 1).text.length;
    }
    newestFirst.add(0, entry);
    keptBytes += entry.text.length;
    return entry;
  }

  private static JsonNode parse(byte[] text) {
    try {
      return MAPPER.readTree(text);
    } catch (IOException | NumberFormatException e) {
      throw new BadRowException(
          "the schema is not UTF-8, or holds an overlong name, value or exponent");
    }
  }

  private static SourceType.Level<JsonNode> describe(JsonNode schema) {
    Form form = form(schema.path("type").asText());
    List<String> names = new ArrayList<>();
    List<JsonNode> children = new ArrayList<>();
    if (form == Form.ARRAY) {
      children.add(schema.path("items"));
    } else if (form == Form.MAP) {
      children.addAll(List.of(schema.path("keys"), schema.path("values")));
    } else if (form == Form.STRUCT) {
      for (JsonNode field : schema.path("fields")) {
        if (!field.path("field").isTextual()) {
          throw new BadRowException("a field of the schema has no name");
        }
        names.add(field.path("field").asText());
        children.add(field);
      }
    }
    JsonNode parameters = schema.path("parameters");
    return new SourceType.Level<>(
        form,
        schema.path("optional").asBoolean(),
        NamedTypes.find(
            schema.path("name").textValue(), form, names, key -> parameters.path(key).asText()),
        names,
        children,
        0,
        schema.hasNonNull("default")
            ? schema.path("default").toString().getBytes(StandardCharsets.UTF_8)
            : null);
  }

  private static Form form(String type) {
    return switch (type) {
      case "boolean" -> Form.BOOLEAN;
      case "int8" -> Form.INT8;
      case "int16" -> Form.INT16;
      case "int32" -> Form.INT32;
      case "int64" -> Form.INT64;
      case "float" -> Form.FLOAT32;
      case "double" -> Form.FLOAT64;
      case "string" -> Form.STRING;
      case "bytes" -> Form.BYTES;
      case "array" -> Form.ARRAY;
      case "map" -> Form.MAP;
      case "struct" -> Form.STRUCT;
      default ->
          throw new BadRowException(
              Reason.plain(String.format("the schema has no such type as \"%.40s\"", type)));
    };
  }
}
