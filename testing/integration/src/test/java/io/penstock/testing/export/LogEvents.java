package io.penstock.testing.export;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.penstock.testing.contract.export.ExportedRecords;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Reads the change events of a topic in plain JSON. */
public final class LogEvents {
  private static final ObjectMapper JSON = new ObjectMapper();

  private LogEvents() {}

  /** Each event as its operation and its rows, without quotes, such as {@code c {id:1}}. */
  public static List<String> summaries(String topic) {
    List<String> events = new ArrayList<>();
    ExportedRecords.read(topic, record -> events.add(summary(record.key(), record.value())));
    return events;
  }

  static String summary(byte[] key, byte[] value) {
    return (value == null ? "tombstone " + parse(key) : summary(parse(value))).replace("\"", "");
  }

  public static JsonNode parse(byte[] json) {
    try {
      return JSON.readTree(json);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static String summary(JsonNode event) {
    if (!event.has("op")) {
      return event.toString();
    }
    return Stream.of("op", "before", "after")
        .filter(event::hasNonNull)
        .map(field -> event.get(field).toString())
        .collect(Collectors.joining(" "));
  }
}
