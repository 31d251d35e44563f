package io.penstock.connector.format;

import io.penstock.spi.bytes.ByteSink;
import io.penstock.spi.failure.BadRowException;
import io.penstock.spi.format.Content;
import io.penstock.spi.format.Output;
import io.penstock.spi.format.RowWriter;
import io.penstock.spi.format.schema.Carrier;
import io.penstock.spi.format.schema.NamedTypes;
import io.penstock.spi.format.schema.TargetType;
import io.penstock.spi.json.JsonValueWriter;
import io.penstock.spi.row.Row;
import io.penstock.spi.row.Value;
import io.penstock.spi.type.DataType;
import io.penstock.spi.type.TypeKind;
import io.penstock.spi.type.TypeName;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.connect.data.Date;
import org.apache.kafka.connect.data.Decimal;
import org.apache.kafka.connect.data.Field;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.apache.kafka.connect.data.Struct;
import org.jspecify.annotations.Nullable;

/** Makes Structs. Connect's own times stop at milliseconds, so times have Debezium's types. */
final class StructWriter implements RowWriter {
  private final JsonValueWriter spelling = new JsonValueWriter();
  private final ByteSink text = new ByteSink(64);
  private final List<TargetType> fields;
  private final List<Content> contents;
  private final Schema schema;

  StructWriter(Output output) {
    fields = TargetType.of(output.fields());
    contents = output.contents();
    schema = withName(structSchema(fields), output.typeName()).build();
  }

  @Override
  public Struct write(Row row) {
    return struct(fields, schema, contents, row);
  }

  private Struct struct(List<TargetType> targets, Schema type, List<Content> parts, Row row) {
    Struct struct = new Struct(type);
    for (Field field : type.fields()) {
      TargetType target = targets.get(field.index());
      Content part = parts.get(field.index());
      if (part instanceof Content.Members members) {
        struct.put(field, struct(target.children(), field.schema(), members.contents(), row));
      } else {
        put(struct, field, target, part.in(row));
      }
    }
    return struct;
  }

  private Struct struct(List<TargetType> targets, Schema type, Value members) {
    Struct struct = new Struct(type);
    for (Field field : type.fields()) {
      put(struct, field, targets.get(field.index()), members.child(2 * field.index() + 1));
    }
    return struct;
  }

  private void put(Struct struct, Field field, TargetType target, Value value) {
    try {
      struct.put(field, object(target, field.schema(), value));
    } catch (BadRowException e) {
      throw new BadRowException(field.name(), e.reason());
    }
  }

  private @Nullable Object object(TargetType target, Schema type, Value value) {
    if (!target.isPresent(value)) {
      return null;
    }
    return switch (target.carrier()) {
      case BOOLEAN -> value.asBoolean();
      case INT8 -> (byte) value.asLong();
      case INT16 -> (short) value.asLong();
      case INT32 -> (int) value.asLong();
      case INT64 -> value.asLong();
      case FLOAT32 -> (float) value.asDouble();
      case FLOAT64 -> value.asDouble();
      case DECIMAL -> Carrier.decimal(value, target.type());
      case TEXT -> text(value);
      case BYTES ->
          Arrays.copyOfRange(value.bytes(), value.offset(), value.offset() + value.length());
      case DAYS -> Date.toLogical(type, Carrier.days(value));
      case COUNT ->
          switch (type.type()) {
            case STRING -> text(value);
            case INT32 -> (int) Carrier.count(value, target.type());
            default -> Carrier.count(value, target.type());
          };
      case LIST -> list(target.children().get(0), type.valueSchema(), value);
      case MAP -> map(target.children(), type, value);
      case STRUCT -> struct(target.children(), type, value);
    };
  }

  private List<@Nullable Object> list(TargetType element, Schema type, Value list) {
    List<@Nullable Object> elements = new ArrayList<>(list.size());
    for (int i = 0; i < list.size(); i++) {
      elements.add(object(element, type, list.child(i)));
    }
    return elements;
  }

  private Map<@Nullable Object, @Nullable Object> map(
      List<TargetType> parts, Schema type, Value map) {
    Map<@Nullable Object, @Nullable Object> entries = new LinkedHashMap<>();
    for (int i = 0; i < map.size(); i += 2) {
      entries.put(
          object(parts.get(0), type.keySchema(), map.child(i)),
          object(parts.get(1), type.valueSchema(), map.child(i + 1)));
    }
    if (2 * entries.size() < map.size()) {
      throw new BadRowException("the map has a key twice, which Connect's maps cannot hold");
    }
    return entries;
  }

  private String text(Value value) {
    text.truncate(0);
    spelling.writeBare(value, text);
    return text.text();
  }

  private static SchemaBuilder structSchema(List<TargetType> fields) {
    SchemaBuilder struct = SchemaBuilder.struct();
    fields.forEach(field -> struct.field(field.name(), schema(field)));
    return struct;
  }

  private static Schema schema(TargetType target) {
    DataType type = target.type();
    List<TargetType> children = target.children();
    SchemaBuilder builder =
        switch (target.carrier()) {
          case BOOLEAN, INT8, INT16, INT32, INT64, FLOAT32, FLOAT64, BYTES ->
              SchemaBuilder.type(Schema.Type.valueOf(target.carrier().name()));
          case DECIMAL ->
              Decimal.builder(type.scale())
                  .parameter(NamedTypes.PRECISION, Integer.toString(Carrier.precision(type)));
          case TEXT -> SchemaBuilder.string().name(NamedTypes.nameFor(type));
          case DAYS -> Date.builder();
          case COUNT -> SchemaBuilder.type(timeForm(type)).name(NamedTypes.nameFor(type));
          case LIST -> SchemaBuilder.array(schema(children.get(0)));
          case MAP -> SchemaBuilder.map(schema(children.get(0)), schema(children.get(1)));
          case STRUCT -> structSchema(children);
        };
    return withName(target.nullable() ? builder.optional() : builder, target.typeName()).build();
  }

  private static SchemaBuilder withName(SchemaBuilder schema, @Nullable TypeName name) {
    return name == null
        ? schema
        : schema.name(name.name()).version(name.version()).parameters(name.parameters());
  }

  private static Schema.Type timeForm(DataType type) {
    if (type.kind() == TypeKind.INSTANT) {
      return Schema.Type.STRING;
    }
    boolean millisOfDay = type.kind() == TypeKind.TIME && Carrier.unitDigits(type) == 3;
    return millisOfDay ? Schema.Type.INT32 : Schema.Type.INT64;
  }
}
