package io.penstock.engine.record;

import java.util.List;
import java.util.Locale;

/**
 * Where a column's value comes from.
 *
 * @param path the fields to follow within the part or, for a header, its name
 */
public record ColumnSource(String column, Part part, List<String> path) {
  public enum Part {
    TOPIC,
    PARTITION,
    OFFSET,
    /** The row's place among the rows of its message, from 0. */
    INDEX,
    TIMESTAMP,
    KEY,
    VALUE,
    HEADER,
    /** The value as it was sent, where a root or flattening makes the row differ from it. */
    MESSAGE,
    /** A change event as a whole, whereas its VALUE is the row that it carries. */
    ENVELOPE
  }

  ColumnSource(String column, Part part) {
    this(column, part, List.of());
  }

  /** Reads the text of a setting, or throws IllegalArgumentException with the forms allowed. */
  static ColumnSource parse(String column, String text) {
    if (!text.matches(
        "topic|partition|offset|index|timestamp|(key|value|envelope)(\\.[^.]+)*|header\\..+")) {
      throw new IllegalArgumentException(
          "Use topic, partition, offset, index, timestamp, header.<name>, or key, value or envelope with"
              + " an optional path such as value.address.city.");
    }
    List<String> segments = List.of(text.split("\\.", text.startsWith("header.") ? 2 : -1));
    return new ColumnSource(
        column,
        Part.valueOf(segments.get(0).toUpperCase(Locale.ROOT)),
        segments.subList(1, segments.size()));
  }
}
