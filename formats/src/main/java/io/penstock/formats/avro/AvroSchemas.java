package io.penstock.formats.avro;

import io.penstock.formats.registry.RegisteredSchema;
import io.penstock.formats.registry.SchemaNames;
import io.penstock.spi.failure.FatalException;
import io.penstock.spi.format.schema.LogicalType;
import io.penstock.spi.format.schema.LogicalType.Encoding;
import io.penstock.spi.format.schema.NamedTypes;
import io.penstock.spi.format.schema.SourceType;
import io.penstock.spi.format.schema.SourceType.Form;
import io.penstock.spi.type.DataType;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.avro.LogicalTypes;
import org.apache.avro.NameValidator;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;

/** Compiles Avro schemas. */
final class AvroSchemas {
  private static final Schema MAP_KEY = Schema.create(Schema.Type.STRING);

  private AvroSchemas() {}

  static SourceType compile(RegisteredSchema registered) {
    return SourceType.compile(parse(registered), AvroSchemas::describe);
  }

  static String recordName(RegisteredSchema registered) {
    Schema schema = parse(registered);
    return schema.getType() == Schema.Type.RECORD ? schema.getFullName() : "";
  }

  static SourceType compile(String text) {
    return SourceType.compile(parse("The schema", List.of(), text), AvroSchemas::describe);
  }

  private static Schema parse(RegisteredSchema registered) {
    return parse("Schema " + registered.id(), registered.references().values(), registered.text());
  }

  private static Schema parse(String what, Collection<String> references, String text) {
    // Neither names nor defaults affect the bytes, and registries hold many that Avro would refuse.
    Schema.Parser parser =
        new Schema.Parser(NameValidator.NO_VALIDATION).setValidateDefaults(false);
    try {
      references.forEach(parser::parse);
      return parser.parse(text);
    } catch (RuntimeException e) {
      throw new FatalException(what + " is not valid Avro: " + e.getMessage(), e);
    }
  }

  private static SourceType.Level<Schema> describe(Schema schema) {
    List<String> names =
        switch (schema.getType()) {
          case RECORD -> schema.getFields().stream().map(AvroSchemas::realName).toList();
          case UNION -> schema.getTypes().stream().map(Schema::getFullName).toList();
          case ENUM -> schema.getEnumSymbols();
          default -> List.of();
        };
    List<Schema> children =
        switch (schema.getType()) {
          case RECORD -> schema.getFields().stream().map(Schema.Field::schema).toList();
          case UNION -> schema.getTypes();
          case ARRAY -> List.of(schema.getElementType());
          case MAP -> List.of(MAP_KEY, schema.getValueType());
          default -> List.of();
        };
    Form form = form(schema);
    LogicalType named =
        NamedTypes.find(schema.getProp("connect.name"), form, names, key -> parameter(schema, key));
    return new SourceType.Level<>(
        form,
        schema.isNullable(),
        named != null ? named : standardType(schema),
        names,
        children,
        form == Form.FIXED ? schema.getFixedSize() : 0,
        null);
  }

  private static String realName(Schema.Field field) {
    return Objects.requireNonNullElse(field.getProp(SchemaNames.REAL_NAME), field.name());
  }

  private static Form form(Schema schema) {
    return switch (schema.getType()) {
      case NULL -> Form.NULL;
      case BOOLEAN -> Form.BOOLEAN;
      case INT -> Form.ofInt(Objects.requireNonNullElse(schema.getProp("connect.type"), ""));
      case LONG -> Form.INT64;
      case FLOAT -> Form.FLOAT32;
      case DOUBLE -> Form.FLOAT64;
      case STRING -> Form.STRING;
      case BYTES -> Form.BYTES;
      case FIXED -> Form.FIXED;
      case ENUM -> Form.ENUM;
      case ARRAY -> Form.ARRAY;
      case MAP -> Form.MAP;
      case RECORD -> Form.STRUCT;
      case UNION -> Form.UNION;
    };
  }

  private static @Nullable String parameter(Schema schema, String key) {
    return schema.getObjectProp("connect.parameters") instanceof Map<?, ?> parameters
        ? String.valueOf(parameters.get(key))
        : null;
  }

  /** The parser has already dropped a logical type that does not suit its underlying type. */
  private static @Nullable LogicalType standardType(Schema schema) {
    if (schema.getLogicalType() == null) {
      return null;
    }
    if (schema.getLogicalType() instanceof LogicalTypes.Decimal decimal) {
      return LogicalType.decimal(decimal.getPrecision(), decimal.getScale());
    }
    boolean isFixed = schema.getType() == Schema.Type.FIXED;
    return switch (schema.getLogicalType().getName()) {
      case "big-decimal" -> LogicalType.of(Encoding.DECIMAL_AVRO, DataType.ANY_DECIMAL);
      case "uuid" -> LogicalType.of(isFixed ? Encoding.UUID_BYTES : Encoding.TEXT, DataType.UUID);
      case "date" -> LogicalType.of(Encoding.DAYS, DataType.DATE);
      case "time-millis" -> LogicalType.of(Encoding.TIME_MILLIS, DataType.time(3));
      case "time-micros" -> LogicalType.of(Encoding.TIME_MICROS, DataType.time(6));
      case "timestamp-millis" -> LogicalType.of(Encoding.INSTANT_MILLIS, DataType.instant(3));
      case "timestamp-micros" -> LogicalType.of(Encoding.INSTANT_MICROS, DataType.instant(6));
      case "timestamp-nanos" -> LogicalType.of(Encoding.INSTANT_NANOS, DataType.instant(9));
      case "local-timestamp-millis" ->
          LogicalType.of(Encoding.TIMESTAMP_MILLIS, DataType.timestamp(3));
      case "local-timestamp-micros" ->
          LogicalType.of(Encoding.TIMESTAMP_MICROS, DataType.timestamp(6));
      case "local-timestamp-nanos" ->
          LogicalType.of(Encoding.TIMESTAMP_NANOS, DataType.timestamp(9));
      case "duration" -> LogicalType.of(Encoding.INTERVAL_BYTES, DataType.interval(3));
      default -> null;
    };
  }
}
