package io.penstock.formats.json;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.penstock.spi.format.schema.Carrier;
import io.penstock.spi.format.schema.NamedTypes;
import io.penstock.spi.format.schema.TargetType;
import io.penstock.spi.type.DataType;
import io.penstock.spi.type.TypeName;
import java.util.List;
import java.util.Locale;
import java.util.UUID;

/** Makes the JSON Schema of exported rows, with the marks that Confluent's converter reads. */
final class JsonSchemaBuilder {
  private JsonSchemaBuilder() {}

  static String build(String title, List<TargetType> fields) {
    ObjectNode schema =
        JsonNodeFactory.instance
            .objectNode()
            .put("$schema", "http://json-schema.org/draft-07/schema#")
            .put("title", title);
    return schema.setAll(record(fields)).toString();
  }

  /** A registry lets a column be added only to a record that allows no other properties. */
  private static ObjectNode record(List<TargetType> fields) {
    ObjectNode record = typed("object").put("additionalProperties", false);
    ObjectNode properties = record.putObject("properties");
    for (TargetType field : fields) {
      properties.set(field.name(), nullable(field).put(JsonSchemas.INDEX, properties.size()));
      if (!field.nullable()) {
        record.withArray("required").add(field.name());
      }
    }
    return record;
  }

  private static ObjectNode nullable(TargetType target) {
    ObjectNode schema = schema(target);
    TypeName name = target.typeName();
    if (name != null) {
      schema.put("title", name.name());
      if (name.version() != null) {
        schema.put("connect.version", name.version());
      }
      name.parameters()
          .forEach(
              (key, value) -> schema.withObjectProperty(JsonSchemas.PARAMETERS).put(key, value));
    }
    if (!target.nullable() || schema.isEmpty()) {
      return schema;
    }
    ObjectNode union = schema.objectNode();
    union.putArray("oneOf").add(typed("null")).add(schema);
    return union;
  }

  private static ObjectNode schema(TargetType target) {
    List<TargetType> parts = target.children();
    String width = target.carrier().name().toLowerCase(Locale.ROOT);
    return switch (target.carrier()) {
      case BOOLEAN -> typed("boolean");
      case INT8, INT16, INT32, INT64 -> typed("integer").put(JsonSchemas.CONNECT_TYPE, width);
      case FLOAT32, FLOAT64 -> typed("number").put(JsonSchemas.CONNECT_TYPE, width);
      case DECIMAL -> decimal(target.type());
      case BYTES ->
          typed("string").put(JsonSchemas.CONNECT_TYPE, "bytes").put("contentEncoding", "base64");
      case TEXT, DAYS, COUNT -> spelled(target.type());
      case LIST -> typed("array").set("items", nullable(parts.get(0)));
      case MAP ->
          typed("object")
              .put(JsonSchemas.CONNECT_TYPE, "map")
              .set("additionalProperties", nullable(parts.get(1)));
      case STRUCT -> record(parts);
    };
  }

  private static ObjectNode decimal(DataType type) {
    ObjectNode decimal =
        typed("number")
            .put("title", "org.apache.kafka.connect.data.Decimal")
            .put(JsonSchemas.CONNECT_TYPE, "bytes");
    decimal
        .putObject(JsonSchemas.PARAMETERS)
        .put("scale", Integer.toString(type.scale()))
        .put(NamedTypes.PRECISION, Integer.toString(Carrier.precision(type)));
    return decimal;
  }

  /** JSON Schema's own formats of times all have a zone, so the others take Debezium's names. */
  private static ObjectNode spelled(DataType type) {
    ObjectNode text = typed("string");
    return switch (type.kind()) {
      case JSON -> text.objectNode();
      case DECIMAL -> typed("number");
      case DATE -> text.put("format", "date");
      case INSTANT -> text.put("format", "date-time");
      case UUID -> text.put("format", "uuid");
      case TIME -> text.put("title", "io.debezium.time.IsoTime");
      case TIMESTAMP -> text.put("title", "io.debezium.time.IsoTimestamp");
      case INTERVAL -> text.put("title", NamedTypes.nameFor(type));
      default -> text;
    };
  }

  private static ObjectNode typed(String type) {
    return JsonNodeFactory.instance.objectNode().put("type", type);
  }
}
