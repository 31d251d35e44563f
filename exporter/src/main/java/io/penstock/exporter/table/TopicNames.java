package io.penstock.exporter.table;

import io.penstock.exporter.ExportSettings;
import io.penstock.exporter.Mode;
import io.penstock.spi.failure.FatalException;
import io.penstock.spi.store.TableName;
import java.util.HashSet;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Gives the tables of one export their topics, in order. Neither a new entry at the end of the list
 * nor a new table in the store changes the topic of another table.
 */
public final class TopicNames {
  private static final String NOT_IN_TOPICS = "[^a-zA-Z0-9._-]";
  private static final int LONGEST_TOPIC = 249;

  private final Set<String> taken = new HashSet<>();

  /** From here on, only this pattern's schema has topics that are named without the schema. */
  private @Nullable TablePattern firstPattern;

  /** The topic of the next table, which has these settings. */
  public String next(TableChoice.Chosen table, ExportSettings settings) {
    if (firstPattern == null && table.entry().hasWildcard()) {
      firstPattern = table.entry();
    }
    String topic = fixed(table.name(), settings);
    if (topic == null) {
      topic = mayBeBare(table.name()) ? prefixed(table.name().name(), settings) : null;
      if (topic == null || taken.contains(asKafkaCompares(topic))) {
        topic = prefixed(String.join(".", table.name().parts()), settings);
      }
    }
    if (!taken.add(asKafkaCompares(topic))) {
      throw FatalException.ofSetting(
          ExportSettings.TABLES,
          "Table %s would be exported to the same topic as another table. Give it a topic of its own, or export it separately."
              .formatted(table.name()));
    }
    return topic;
  }

  /** A table's topic if that depends on no other table, as in {@code mode=log}; or else null. */
  public static @Nullable String fixed(TableName table, ExportSettings settings) {
    if (!settings.text(ExportSettings.TOPIC).isEmpty()) {
      return legal(settings.text(ExportSettings.TOPIC), ExportSettings.TOPIC);
    }
    if (settings.mode() != Mode.LOG) {
      return null;
    }
    // Debezium puts a dot after its prefix. Ours may bring a separator of its own.
    String dot = settings.text(ExportSettings.TOPIC_PREFIX).matches(".*[a-zA-Z0-9]") ? "." : "";
    return prefixed(dot + String.join(".", table.parts()), settings);
  }

  public static String ofQuery(ExportSettings settings) {
    String prefix = settings.text(ExportSettings.TOPIC_PREFIX);
    return prefix.isEmpty()
        ? legal(settings.text(ExportSettings.TOPIC), ExportSettings.TOPIC)
        : legal(prefix, ExportSettings.TOPIC_PREFIX);
  }

  private boolean mayBeBare(TableName table) {
    return firstPattern == null
        || (!firstPattern.spansSchemas()
            && Objects.equals(table.schema(), firstPattern.parts().schema()));
  }

  private static String prefixed(String name, ExportSettings settings) {
    String prefix = settings.text(ExportSettings.TOPIC_PREFIX);
    return legal(
        prefix + name.replaceAll(NOT_IN_TOPICS, "_"),
        prefix.isEmpty() ? ExportSettings.TOPIC : ExportSettings.TOPIC_PREFIX);
  }

  /** Kafka refuses topics that differ only in dots and underscores. */
  private static String asKafkaCompares(String topic) {
    return topic.replace('.', '_');
  }

  private static String legal(String topic, String setting) {
    if (topic.matches("\\.{0,2}")
        || topic.length() > LONGEST_TOPIC
        || !topic.replaceAll(NOT_IN_TOPICS, "").equals(topic)) {
      throw FatalException.ofSetting(
          setting,
          ("\"%s\" is not a valid topic name. Use 1 to %s letters, digits, dots,"
                  + " underscores and dashes.")
              .formatted(topic, LONGEST_TOPIC));
    }
    return topic;
  }
}
