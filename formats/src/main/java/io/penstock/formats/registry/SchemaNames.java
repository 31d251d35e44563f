package io.penstock.formats.registry;

import io.penstock.spi.format.Output;
import io.penstock.spi.format.schema.TargetType;
import io.penstock.spi.type.TypeName;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** Makes names that Avro and Protobuf allow, for the schemas of exported rows. */
public final class SchemaNames {
  /** The property that holds a field's real name, where that is not allowed. */
  public static final String REAL_NAME = "penstock.name";

  private SchemaNames() {}

  public static String legal(String name) {
    String safe = name.replaceAll("[^A-Za-z0-9_]", "_");
    return safe.isEmpty() || Character.isDigit(safe.charAt(0)) ? "_" + safe : safe;
  }

  /** A legal name that is not among the taken ones, to which it is added. */
  public static String unused(String name, Set<String> taken) {
    String candidate = legal(name);
    for (int number = 2; !taken.add(candidate); number++) {
      candidate = legal(name) + "_" + number;
    }
    return candidate;
  }

  /** A name for each field. Those that are legal as they are go to no other field. */
  public static List<String> of(List<TargetType> fields) {
    Set<String> taken = new HashSet<>(fields.stream().map(TargetType::name).toList());
    List<String> names = new ArrayList<>();
    for (TargetType field : fields) {
      String name = field.name();
      names.add(legal(name).equals(name) ? name : unused(name, taken));
    }
    return names;
  }

  /** The name of the record that the output's rows are, without its namespace. */
  public static String recordOf(Output output) {
    TypeName name = output.typeName();
    if (name != null) {
      return legal(name.simpleName());
    }
    return output.isKey() ? "Key" : "Value";
  }

  public static String namespaceOf(Output output) {
    TypeName name = output.typeName();
    return name == null ? legal(output.topic()) : namespaceOf(name);
  }

  public static String namespaceOf(TypeName name) {
    List<String> parts = List.of(name.name().split("\\.", -1));
    return parts.stream()
        .limit(parts.size() - 1L)
        .map(SchemaNames::legal)
        .collect(Collectors.joining("."));
  }

  public static String fullNameOf(Output output) {
    return namespaceOf(output) + "." + recordOf(output);
  }
}
