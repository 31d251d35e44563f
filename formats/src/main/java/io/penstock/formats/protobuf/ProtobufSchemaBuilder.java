package io.penstock.formats.protobuf;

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
import java.util.TreeSet;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Makes the proto3 schema of exported rows. Lists and maps cannot be null there, nor hold nulls or
 * each other, so such a value gets a message around it.
 */
final class ProtobufSchemaBuilder {
  private final Set<String> imports = new TreeSet<>();
  private final Set<String> messageNames = new HashSet<>();
  private final List<String> messages = new ArrayList<>();

  private final Map<TypeName, String> namedMessages = new HashMap<>();
  private final Map<TypeName, FieldNumbers> namedNumbers = new HashMap<>();
  private final @Nullable String newestSchema;

  /** Fields keep the numbers that they have in the subject's newest schema. */
  ProtobufSchemaBuilder(@Nullable String newestSchema) {
    this.newestSchema = newestSchema;
  }

  FieldNumbers numbersOf(List<TargetType> topFields) {
    return FieldNumbers.of(SchemaNames.of(topFields), newestSchema);
  }

  FieldNumbers numbersIn(TargetType struct) {
    TypeName name = struct.typeName();
    return name == null
        ? FieldNumbers.inOrder(struct.children().size())
        : namedNumbers.computeIfAbsent(
            name,
            unused ->
                FieldNumbers.of(
                    SchemaNames.of(struct.children()), newestSchema, name.simpleName()));
  }

  String build(Output output, List<TargetType> fields) {
    message(SchemaNames.recordOf(output), fields, numbersOf(fields));
    return "syntax = \"proto3\";\npackage %s;\n\n%s\n%s"
        .formatted(
            SchemaNames.namespaceOf(output),
            imports.stream().map("import \"%s\";\n"::formatted).collect(Collectors.joining()),
            String.join("\n", messages));
  }

  static boolean isCollection(TargetType target) {
    return target.carrier() == Carrier.LIST || target.carrier() == Carrier.MAP;
  }

  static boolean wrapsField(TargetType field) {
    return field.nullable() && isCollection(field);
  }

  static boolean wrapsElement(TargetType element) {
    return element.nullable() || isCollection(element);
  }

  static boolean isUint64(DataType type) {
    return type.kind() == TypeKind.UINT && type.size() == Long.SIZE;
  }

  /** Adds a message before those that it uses, so that the rows' own is the file's first. */
  private String message(String wanted, Function<String, String> body) {
    String name = SchemaNames.unused(wanted, messageNames);
    int place = messages.size();
    messages.add("");
    messages.set(place, "message " + name + " {\n" + body.apply(name) + "}\n");
    return name;
  }

  private String message(String wanted, List<TargetType> fields, FieldNumbers numbers) {
    List<String> names = SchemaNames.of(fields);
    return message(
        wanted,
        name -> {
          StringBuilder body = new StringBuilder();
          if (numbers.reservesHighest()) {
            body.append("  reserved ").append(numbers.highest()).append(";\n");
          }
          for (int i = 0; i < fields.size(); i++) {
            Map<String, String> parameters = new TreeMap<>();
            if (!names.get(i).equals(fields.get(i).name())) {
              parameters.put(SchemaNames.REAL_NAME, fields.get(i).name());
            }
            String type = fieldType(fields.get(i), name + "_" + names.get(i), parameters);
            body.append(line(type, names.get(i), numbers.ofFields().get(i), parameters));
          }
          return body.toString();
        });
  }

  private String fieldType(TargetType field, String path, Map<String, String> parameters) {
    if (wrapsField(field)) {
      return wrapper(path, (name, inner) -> type(field, name, inner));
    }
    return (field.nullable() ? "optional " : "") + type(field, path, parameters);
  }

  private String elementType(TargetType element, String path, Map<String, String> parameters) {
    return wrapsElement(element)
        ? wrapper(path + "_item", (name, inner) -> fieldType(element, name + "_value", inner))
        : type(element, path + "_item", parameters);
  }

  private String wrapper(String path, BiFunction<String, Map<String, String>, String> type) {
    Map<String, String> parameters = new TreeMap<>(Map.of(WellKnownType.WRAPPED, "true"));
    return message(path, name -> line(type.apply(name, parameters), "value", 1, parameters));
  }

  private String line(String type, String name, int number, Map<String, String> parameters) {
    if (!parameters.isEmpty()) {
      imports.add("confluent/meta.proto");
    }
    return "  " + type + " " + name + " = " + number + FieldParameters.toText(parameters) + ";\n";
  }

  private String type(TargetType target, String path, Map<String, String> parameters) {
    DataType type = target.type();
    List<TargetType> parts = target.children();
    TypeName name = target.typeName();
    if (name != null && target.carrier() != Carrier.DECIMAL) {
      parameters.put("connect.name", name.name());
      parameters.putAll(name.parameters());
    }
    return switch (target.carrier()) {
      case BOOLEAN -> "bool";
      case INT8, INT16 -> {
        parameters.put("connect.type", target.carrier().name().toLowerCase(Locale.ROOT));
        yield "int32";
      }
      case INT32 -> "int32";
      case INT64 -> "int64";
      case FLOAT32 -> "float";
      case FLOAT64 -> "double";
      case DECIMAL -> isUint64(type) ? "uint64" : decimal(type, parameters);
      case TEXT -> named("string", type, parameters);
      case BYTES -> "bytes";
      case DAYS -> imported("google.type.Date", "google/type/date.proto");
      case COUNT -> time(type, parameters);
      case LIST -> "repeated " + elementType(parts.get(0), path, parameters);
      case MAP -> "map<string, " + elementType(parts.get(1), path, new HashMap<>()) + ">";
      case STRUCT -> struct(target, path);
    };
  }

  /** A struct that has a type's name is defined once, however often it is used. */
  private String struct(TargetType struct, String path) {
    TypeName name = struct.typeName();
    if (name == null) {
      return message(path, struct.children(), numbersIn(struct));
    }
    String defined = namedMessages.get(name);
    if (defined == null) {
      defined = message(name.simpleName(), struct.children(), numbersIn(struct));
      namedMessages.put(name, defined);
    }
    return defined;
  }

  private String decimal(DataType type, Map<String, String> parameters) {
    parameters.put("precision", Integer.toString(Carrier.precision(type)));
    parameters.put("scale", Integer.toString(type.scale()));
    return imported("confluent.type.Decimal", "confluent/type/decimal.proto");
  }

  /** Protobuf has no usual type for a timestamp without a zone, which so is a count. */
  private String time(DataType type, Map<String, String> parameters) {
    if (type.kind() == TypeKind.TIMESTAMP) {
      return named("int64", type, parameters);
    }
    parameters.put("precision", Integer.toString(type.scale()));
    return type.kind() == TypeKind.TIME
        ? imported("google.type.TimeOfDay", "google/type/timeofday.proto")
        : imported("google.protobuf.Timestamp", "google/protobuf/timestamp.proto");
  }

  private static String named(String form, DataType type, Map<String, String> parameters) {
    String name = NamedTypes.nameFor(type);
    if (name != null) {
      parameters.put("connect.name", name);
    }
    return form;
  }

  private String imported(String type, String file) {
    imports.add(file);
    return "." + type;
  }
}
