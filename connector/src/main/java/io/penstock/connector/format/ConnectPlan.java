package io.penstock.connector.format;

import io.penstock.spi.format.schema.DeclaredShapes;
import io.penstock.spi.format.schema.NamedTypes;
import io.penstock.spi.format.schema.SourceType;
import io.penstock.spi.format.schema.SourceType.Form;
import io.penstock.spi.row.Shape;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.apache.kafka.connect.data.Field;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.Struct;
import org.jspecify.annotations.Nullable;

/** How to read the values of one Connect schema, and of any that equals it. */
final class ConnectPlan {
  /** Confluent's converters make a union into a struct of which one field is set. */
  private static final Set<String> UNION_NAMES =
      Set.of("io.confluent.connect.avro.Union", "io.confluent.connect.json.OneOf");

  private final SourceType type;
  private final Field[] fields;
  private @Nullable Shape shape;

  ConnectPlan(Schema schema) {
    type = SourceType.compile(schema, ConnectPlan::describe);
    fields = fieldsOf(schema).toArray(Field[]::new);
  }

  SourceType type() {
    return type;
  }

  Shape shape(DeclaredShapes shapes) {
    if (shape == null) {
      shape = shapes.of(type);
    }
    return shape;
  }

  /** A field's value. {@code Struct.get} alone would turn a null into the default. */
  @Nullable Object valueOf(Struct struct, int index) {
    SourceType field = type.child(index);
    return field.fallback() != null && field.isOptional()
        ? struct.getWithoutDefault(fields[index].name())
        : struct.get(fields[index]);
  }

  private static SourceType.Level<Schema> describe(Schema schema) {
    Form form = form(schema);
    List<String> names = fieldsOf(schema).stream().map(Field::name).toList();
    List<Schema> children =
        switch (schema.type()) {
          case ARRAY -> List.of(schema.valueSchema());
          case MAP -> List.of(schema.keySchema(), schema.valueSchema());
          default -> fieldsOf(schema).stream().map(Field::schema).toList();
        };
    Map<String, String> parameters = Objects.requireNonNullElse(schema.parameters(), Map.of());
    return new SourceType.Level<>(
        form,
        schema.isOptional(),
        NamedTypes.find(schema.name(), form, names, parameters::get),
        names,
        children,
        0,
        schema.defaultValue());
  }

  private static List<Field> fieldsOf(Schema schema) {
    return schema.type() == Schema.Type.STRUCT ? schema.fields() : List.of();
  }

  private static Form form(Schema schema) {
    if (schema.type() == Schema.Type.STRUCT
        && UNION_NAMES.contains(String.valueOf(schema.name()))) {
      return Form.UNION;
    }
    return Form.valueOf(schema.type().name());
  }
}
