package io.penstock.engine.record;

import io.penstock.spi.store.TableName;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A table's name with placeholders. It is split into schema and table before they are filled, so
 * what fills them stays part of one name.
 *
 * @param template the name, with each placeholder reduced to {@code ${topic}} or to its index
 * @param paths the fields of a message that the indexes stand for
 */
record NamePattern(TableName template, List<List<String>> paths) {
  private static final Pattern PLACEHOLDER = Pattern.compile("\\$\\{([^}]*)}");
  private static final String TOPIC = "topic";

  static NamePattern parse(String text, boolean changeEvents) {
    List<List<String>> paths = new ArrayList<>();
    String reduced =
        PLACEHOLDER
            .matcher(text)
            .replaceAll(
                match -> {
                  if (match.group(1).equals(TOPIC)) {
                    return "$0";
                  }
                  paths.add(pathOf(match.group(1), changeEvents));
                  return "\\${" + (paths.size() - 1) + "}";
                });
    return new NamePattern(TableName.parse(reduced), List.copyOf(paths));
  }

  TableName fill(String topic, List<String> values) {
    String schema = template.schema();
    return new TableName(
        schema == null ? null : fill(schema, topic, values), fill(template.name(), topic, values));
  }

  private static String fill(String part, String topic, List<String> values) {
    return PLACEHOLDER
        .matcher(part)
        .replaceAll(
            match ->
                Matcher.quoteReplacement(
                    match.group(1).equals(TOPIC)
                        ? topic
                        : values.get(Integer.parseInt(match.group(1)))));
  }

  private static List<String> pathOf(String placeholder, boolean changeEvents) {
    List<String> segments = List.of(placeholder.split("\\.", -1));
    if (changeEvents && placeholder.matches("source\\.(db|schema|table)")) {
      return segments;
    }
    if (!changeEvents && placeholder.startsWith("value.") && !segments.contains("")) {
      return segments.subList(1, segments.size());
    }
    throw new IllegalArgumentException(
        changeEvents
            ? "the placeholders are ${topic}, ${source.db}, ${source.schema} and ${source.table}"
            : "the placeholders are ${topic} and ${value.<path>}, and others need cdc.format");
  }
}
