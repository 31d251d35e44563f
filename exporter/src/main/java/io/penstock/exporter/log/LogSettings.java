package io.penstock.exporter.log;

import io.penstock.exporter.ExportJob;
import io.penstock.exporter.ExportSettings;
import io.penstock.exporter.event.EventSettings;
import io.penstock.spi.config.SettingGroup;
import io.penstock.spi.config.Settings;
import io.penstock.spi.failure.FatalException;
import io.penstock.spi.log.ChangeLogProvider;
import io.penstock.spi.log.LogReader;
import io.penstock.spi.store.StoreProvider;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Locale;
import java.util.UUID;
import org.apache.kafka.common.config.ConfigDef;

/** The settings that say how a store's log is read. */
public final class LogSettings {
  public static final String SLOT = "log.slot";
  public static final String PUBLICATION = "log.publication";
  static final String SNAPSHOT_TURN = "log.snapshot.turn.ms";
  public static final String REWRITES = "log.rewrites";
  public static final String REMOVED_PARTITIONS = "log.removed.partitions";
  static final String HEARTBEAT_INTERVAL = "log.heartbeat.interval.ms";
  public static final String GROUP = "The log";

  private static final String SLOT_PREFIX = "penstock_";
  private static final String SLOT_NAME = "[a-z0-9_]{1,63}";
  private static final int LONGEST_READABLE_PART = 40;

  /** The values of {@link #REMOVED_PARTITIONS}. */
  enum RemovedPartitions {
    WARN,
    EXPORT,
    SKIP;

    static RemovedPartitions of(ExportJob job) {
      return valueOf(job.settings.text(REMOVED_PARTITIONS).toUpperCase(Locale.ROOT));
    }
  }

  private LogSettings() {}

  public static void define(ConfigDef definition) {
    new SettingGroup(definition, GROUP)
        .add(
            SLOT,
            ConfigDef.Type.STRING,
            "",
            "The replication slot that `mode=log` creates and reads. Each export needs its own. The default is made from the name of the connector or the job.")
        .add(
            PUBLICATION,
            ConfigDef.Type.STRING,
            "",
            "A publication of your own, which the export reads and never changes. By default the export keeps one with the name of its slot, for which its user must own the tables.")
        .add(
            HEARTBEAT_INTERVAL,
            ConfigDef.Type.INT,
            10_000,
            ConfigDef.Range.atLeast(1),
            "How often the position is stored while the log grows and the exported tables are quiet, so that the slot can advance.")
        .add(
            SNAPSHOT_TURN,
            ConfigDef.Type.INT,
            30_000,
            ConfigDef.Range.atLeast(1),
            "How long the snapshot of an added table may hold up the changes to the other tables. It then lets them catch up, and resumes.")
        .choice(
            REWRITES,
            "What to do when `ALTER TABLE` gives a table values that are not in the log, as a new column's default does. `export` reads the table again. `skip` does nothing.",
            "export",
            "skip")
        .choice(
            REMOVED_PARTITIONS,
            "What to do when a partition is dropped, detached or truncated, which the log does not show. `warn` reports the table as having a problem, and starts it over only if that partition is filled again. `export` always starts it over. `skip` does neither.",
            "warn",
            "export",
            "skip");
  }

  /** Refuses the settings that {@code mode=log} cannot honour. */
  public static void check(ExportSettings settings) {
    var unusedProvider = provider(settings.all());
    var unusedEvents = EventSettings.of(settings.all());
    for (String key :
        List.of(ExportSettings.QUERY, ExportSettings.FILTER, ExportSettings.SPLIT_COLUMN)) {
      if (!settings.text(key).isEmpty()) {
        throw FatalException.ofSetting(
            key, "Mode log exports whole tables by their keys. Remove this setting.");
      }
    }
    if (!settings.text(SLOT).isEmpty() && !settings.text(SLOT).matches(SLOT_NAME)) {
      throw FatalException.ofSetting(
          SLOT, "A slot's name is at most 63 lower-case letters, digits and underscores.");
    }
  }

  static boolean exportsRewrites(ExportJob job) {
    return job.settings.text(REWRITES).equals("export");
  }

  /** That of the store that {@code connection.url} names. */
  public static ChangeLogProvider provider(Settings settings) {
    if (StoreProvider.of(settings) instanceof ChangeLogProvider provider) {
      return provider;
    }
    throw FatalException.ofSetting(
        ExportSettings.MODE,
        "Only PostgreSQL's log can be exported, and not with store=jdbc. Export this store by a cursor or as a snapshot.");
  }

  /** The reader for the connector or the job of this name. */
  public static LogReader reader(ExportSettings settings, String name, String howToReset) {
    String slot = settings.text(SLOT);
    String publication = settings.text(PUBLICATION);
    return new LogReader(
        settings.all(),
        slot.isEmpty() ? slotFor(name) : slot,
        publication.isEmpty() ? null : publication,
        howToReset);
  }

  /** What to tell the user when a run ends. */
  public static String slotNotice(LogReader reader) {
    return "Slot %1$s remains, and the database keeps all new log for it until the export runs again. To end the export for good, run: penstock slots --url URL --user USER --drop %1$s"
        .formatted(reader.slot());
  }

  /** A name that has to be changed gets a digest, so that two names do not share a slot. */
  static String slotFor(String name) {
    if ((SLOT_PREFIX + name).matches(SLOT_NAME)) {
      return SLOT_PREFIX + name;
    }
    String readable = name.toLowerCase(Locale.ROOT).replaceAll("[^a-z0-9]", "_");
    return SLOT_PREFIX
        + readable.substring(0, Math.min(readable.length(), LONGEST_READABLE_PART))
        + "_"
        + UUID.nameUUIDFromBytes(name.getBytes(StandardCharsets.UTF_8)).toString().substring(0, 8);
  }
}
