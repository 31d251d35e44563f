package io.penstock.spi.type;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The name, version and parameters by which Connect's converters mark a type, such as {@code
 * io.debezium.time.Date} on an integer. Structs of one name must have the same fields.
 */
public record TypeName(String name, @Nullable Integer version, Map<String, String> parameters) {
  public TypeName(String name, @Nullable Integer version) {
    this(name, version, Map.of());
  }

  /** The name without its namespace. */
  public String simpleName() {
    return name.substring(name.lastIndexOf('.') + 1);
  }
}
