package io.penstock.formats.avro;

import io.penstock.formats.registry.SchemaNames;
import io.penstock.spi.format.Output;
import io.penstock.spi.format.schema.Carrier;
import io.penstock.spi.format.schema.NamedTypes;
import io.penstock.spi.format.schema.TargetType;
import io.penstock.spi.type.DataType;
import io.penstock.spi.type.TypeKind;
import io.penstock.spi.type.TypeName;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.apache.avro.JsonProperties;
import org.apache.avro.LogicalTypes;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;

/** Makes the Avro schema of exported rows. */
final class AvroSchemaBuilder {
  private final String namespace;
  private final Set<String> recordNames = new HashSet<>();
  private final Map<TypeName, Schema> namedRecords = new HashMap<>();

  private AvroSchemaBuilder(String namespace) {
    this.namespace = namespace;
  }

  static Schema build(Output output, List<TargetType> fields) {
    return new AvroSchemaBuilder(SchemaNames.namespaceOf(output))
        .record(SchemaNames.recordOf(output), output.typeName(), fields);
  }

  /** A record that has a type's name is defined once, however often it is used. */
  private Schema record(String path, @Nullable TypeName name, List<TargetType> fields) {
    if (name == null) {
      return define(namespace, path, fields);
    }
    Schema record = namedRecords.get(name);
    if (record == null) {
      record = withName(define(SchemaNames.namespaceOf(name), name.simpleName(), fields), name);
      namedRecords.put(name, record);
    }
    return record;
  }

  private Schema define(String space, String name, List<TargetType> fields) {
    String recordName = SchemaNames.unused(name, recordNames);
    List<String> names = SchemaNames.of(fields);
    List<Schema.Field> members = new ArrayList<>();
    for (TargetType field : fields) {
      Schema.Field member =
          new Schema.Field(
              names.get(members.size()),
              schema(field, recordName + "_" + field.name()),
              null,
              field.nullable() ? JsonProperties.NULL_VALUE : null);
      if (!member.name().equals(field.name())) {
        member.addProp(SchemaNames.REAL_NAME, field.name());
      }
      members.add(member);
    }
    return Schema.createRecord(recordName, null, space, false, members);
  }

  private Schema schema(TargetType target, String path) {
    DataType type = target.type();
    Schema schema =
        switch (target.carrier()) {
          case BOOLEAN -> Schema.create(Schema.Type.BOOLEAN);
          case INT8, INT16 ->
              marked(
                  Schema.Type.INT,
                  "connect.type",
                  target.carrier().name().toLowerCase(Locale.ROOT));
          case INT32 -> Schema.create(Schema.Type.INT);
          case INT64 -> Schema.create(Schema.Type.LONG);
          case FLOAT32 -> Schema.create(Schema.Type.FLOAT);
          case FLOAT64 -> Schema.create(Schema.Type.DOUBLE);
          case DECIMAL ->
              LogicalTypes.decimal(Carrier.precision(type), type.scale())
                  .addToSchema(Schema.create(Schema.Type.BYTES));
          case TEXT ->
              type.kind() == TypeKind.UUID
                  ? logical(Schema.Type.STRING, "uuid")
                  : named(Schema.Type.STRING, type);
          case BYTES -> Schema.create(Schema.Type.BYTES);
          case DAYS -> logical(Schema.Type.INT, "date");
          case COUNT -> count(type);
          case LIST -> Schema.createArray(schema(target.children().get(0), path));
          case MAP -> Schema.createMap(schema(target.children().get(1), path));
          case STRUCT -> record(path, target.typeName(), target.children());
        };
    if (target.typeName() != null && target.carrier() != Carrier.STRUCT) {
      schema = withName(schema, target.typeName());
    }
    return target.nullable() ? Schema.createUnion(Schema.create(Schema.Type.NULL), schema) : schema;
  }

  /** Adds the properties that Confluent's converter writes. */
  private static Schema withName(Schema schema, TypeName name) {
    if (name.version() != null) {
      schema.addProp("connect.version", name.version());
    }
    if (!name.parameters().isEmpty()) {
      schema.addProp("connect.parameters", new TreeMap<>(name.parameters()));
    }
    schema.addProp("connect.name", name.name());
    return schema;
  }

  private static Schema count(DataType type) {
    int digits = Carrier.unitDigits(type);
    String unit = digits == 3 ? "millis" : digits == 6 ? "micros" : "nanos";
    if (type.kind() != TypeKind.TIME) {
      return logical(
          Schema.Type.LONG,
          (type.kind() == TypeKind.INSTANT ? "timestamp-" : "local-timestamp-") + unit);
    }
    // Avro has no time of day in nanoseconds.
    return digits == 9
        ? named(Schema.Type.LONG, type)
        : logical(digits == 3 ? Schema.Type.INT : Schema.Type.LONG, "time-" + unit);
  }

  private static Schema logical(Schema.Type form, String name) {
    return marked(form, "logicalType", name);
  }

  private static Schema named(Schema.Type form, DataType type) {
    String name = NamedTypes.nameFor(type);
    return name == null ? Schema.create(form) : marked(form, "connect.name", name);
  }

  private static Schema marked(Schema.Type form, String property, String value) {
    Schema schema = Schema.create(form);
    schema.addProp(property, value);
    return schema;
  }
}
