package io.penstock.connector.source;

import io.penstock.connector.monitor.Monitoring;
import io.penstock.exporter.ExportSettings;
import io.penstock.exporter.log.LogSettings;
import io.penstock.spi.config.SettingGroup;
import io.penstock.spi.config.Settings;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.apache.kafka.common.config.ConfigDef;

/** The source's settings: those of an export, and a few of its own. */
public final class SourceSettings {
  static final String BATCH_ROWS = "batch.max.rows";
  static final String TABLE_POLL_INTERVAL = "table.poll.interval.ms";
  static final String HEARTBEAT_TOPIC = "log.heartbeat.topic";
  static final String BYTES_CONVERTER = "ByteArrayConverter";

  private SourceSettings() {}

  public static ConfigDef definition() {
    ConfigDef definition = ExportSettings.definition();
    new SettingGroup(definition, "Records")
        .add(
            BATCH_ROWS,
            ConfigDef.Type.INT,
            20_000,
            ConfigDef.Range.atLeast(1),
            "The maximum number of records in one poll. A poll also ends at about 16 MiB. Each poll is one Kafka transaction, unless `transaction.boundary=interval`.");
    new SettingGroup(definition, "What is exported")
        .add(
            TABLE_POLL_INTERVAL,
            ConfigDef.Type.INT,
            60_000,
            ConfigDef.Range.atLeast(1),
            "How often the connector looks for new and dropped tables that match a pattern.");
    new SettingGroup(definition, LogSettings.GROUP)
        .add(
            HEARTBEAT_TOPIC,
            ConfigDef.Type.STRING,
            "penstock-heartbeat",
            "Connect stores a position only with a record. When `mode=log` has no change to send, it sends a small record to this topic. Connectors can share it, and nothing needs to read it.");
    Monitoring.define(definition);
    return definition;
  }

  public static Settings parse(Map<String, String> properties) {
    Map<String, String> completed = new HashMap<>(properties);
    completed.values().removeIf(Objects::isNull);
    if (!completed.getOrDefault("key.converter", BYTES_CONVERTER).contains(BYTES_CONVERTER)) {
      completed.putIfAbsent(ExportSettings.KEY_FORMAT, ExportSettings.STRUCTS);
    }
    return new Settings(definition(), completed);
  }
}
