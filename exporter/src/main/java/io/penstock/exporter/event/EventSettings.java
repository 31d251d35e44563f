package io.penstock.exporter.event;

import io.penstock.exporter.ExportSettings;
import io.penstock.spi.config.SettingGroup;
import io.penstock.spi.config.Settings;
import io.penstock.spi.failure.FatalException;
import io.penstock.spi.format.WriterProvider;
import org.apache.kafka.common.config.ConfigDef;

/** The settings that say what records a change becomes. */
public record EventSettings(boolean hasEnvelope, boolean tombstones, boolean truncates) {
  public static final String ENVELOPE = "log.envelope";
  public static final String TOMBSTONES = "tombstones.on.delete";
  public static final String TRUNCATES = "log.truncates";

  private static final String DEBEZIUM = "debezium";
  private static final String SKIP = "skip";

  public static void define(ConfigDef definition) {
    new SettingGroup(definition, "Change events")
        .choice(
            ENVELOPE,
            "What a change becomes in `mode=log`. `debezium` writes Debezium's change events. `none` writes the new row, or a tombstone for a delete.",
            DEBEZIUM,
            "none")
        .add(
            TOMBSTONES,
            ConfigDef.Type.BOOLEAN,
            true,
            "Whether a tombstone follows each delete event, so that compaction can remove the key. With `log.envelope=none`, the tombstone is the delete, and is always written.")
        .choice(
            TRUNCATES,
            "What to do when a table is truncated. `export` writes a truncate event. With `log.envelope=none`, which has no such event, it stops the export. `skip` writes nothing.",
            "export",
            SKIP);
  }

  /** Reads the settings of an export in {@code mode=log}. */
  public static EventSettings of(Settings settings) {
    boolean hasEnvelope = settings.getString(ENVELOPE).equals(DEBEZIUM);
    String format = settings.getString(ExportSettings.VALUE_FORMAT);
    if (hasEnvelope && !WriterProvider.named(format).canNest()) {
      throw FatalException.ofSetting(
          ExportSettings.VALUE_FORMAT,
          "The format %s is flat, so it cannot hold a change event. Choose another format, or set %s=none to export plain rows."
              .formatted(format, ENVELOPE));
    }
    return new EventSettings(
        hasEnvelope,
        settings.getBoolean(TOMBSTONES) || !hasEnvelope,
        !settings.getString(TRUNCATES).equals(SKIP));
  }
}
