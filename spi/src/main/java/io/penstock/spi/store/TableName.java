package io.penstock.spi.store;

import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A table's name, exactly as the catalog spells it.
 *
 * @param schema null for the connection's default
 */
public record TableName(@Nullable String schema, String name) {
  /**
   * Reads {@code name} or {@code schema.name}. Double quotes keep a dot inside a part, and are
   * doubled to stand for themselves.
   *
   * @throws IllegalArgumentException with the reason
   */
  public static TableName parse(String text) {
    String schema = null;
    StringBuilder part = new StringBuilder();
    boolean quoted = false;
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      if (quoted && text.startsWith("\"\"", i)) {
        part.append(text.charAt(++i));
      } else if (c == '"') {
        quoted = !quoted;
      } else if (c != '.' || quoted) {
        part.append(c);
      } else if (schema == null) {
        schema = part.toString();
        part.setLength(0);
      } else {
        throw new IllegalArgumentException(
            "write table or schema.table, with double quotes around a part that holds a dot");
      }
    }
    if (quoted) {
      throw new IllegalArgumentException("a double quote is not closed");
    }
    if (part.isEmpty() || "".equals(schema)) {
      throw new IllegalArgumentException("a part of the name is empty");
    }
    return new TableName(schema, part.toString());
  }

  /** The form that {@link #parse} reads. */
  @Override
  public String toString() {
    return spelled(TableName::spell);
  }

  /** The schema, if there is one, and the name. */
  public List<String> parts() {
    return schema == null ? List.of(name) : List.of(schema, name);
  }

  /** Its parts, each as {@code quote} spells it, with a dot between. */
  public String spelled(UnaryOperator<String> quote) {
    return parts().stream().map(quote).collect(Collectors.joining("."));
  }

  private static String spell(String part) {
    return part.contains(".") || part.contains("\"")
        ? '"' + part.replace("\"", "\"\"") + '"'
        : part;
  }
}
