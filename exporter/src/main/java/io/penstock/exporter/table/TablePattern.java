package io.penstock.exporter.table;

import io.penstock.spi.export.ListedTable;
import io.penstock.spi.store.TableName;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A table's name, in which a {@code *} outside double quotes stands for any characters. */
public final class TablePattern {
  /** No store allows this character in a name, so it can mark the wildcards. */
  private static final String WILDCARD = "\0";

  private static final Pattern QUOTED_OR_STAR = Pattern.compile("\"[^\"]*+\"|\\*");

  private final String text;
  private final TableName parts;
  private final @Nullable Pattern schema;
  private final Pattern name;

  /**
   * Reads the form of {@link TableName#parse}.
   *
   * @throws IllegalArgumentException with the reason
   */
  public TablePattern(String text) {
    this.text = text;
    parts =
        TableName.parse(
            QUOTED_OR_STAR
                .matcher(text)
                .replaceAll(
                    found ->
                        found.group().equals("*")
                            ? WILDCARD
                            : Matcher.quoteReplacement(found.group())));
    schema = parts.schema() == null ? null : compile(parts.schema());
    name = compile(parts.name());
  }

  boolean hasWildcard() {
    return parts.toString().contains(WILDCARD);
  }

  boolean spansSchemas() {
    return parts.schema() != null && parts.schema().contains(WILDCARD);
  }

  /** The name itself, as far as it has no wildcard. */
  TableName parts() {
    return parts;
  }

  boolean matches(ListedTable table) {
    String own = table.name().schema();
    return name.matcher(table.name().name()).matches()
        && (schema == null
            ? table.needsNoSchema()
            : schema.matcher(own == null ? "" : own).matches());
  }

  @Override
  public String toString() {
    return text;
  }

  private static Pattern compile(String part) {
    return Pattern.compile(
        Stream.of(part.split(WILDCARD, -1)).map(Pattern::quote).collect(Collectors.joining(".*")),
        Pattern.DOTALL);
  }
}
