package io.penstock.connector.source;

import io.penstock.connector.config.ForeignSettings;
import io.penstock.connector.config.ForeignSettings.Advice;
import io.penstock.connector.config.Validation;
import io.penstock.exporter.ExportJob;
import io.penstock.exporter.ExportSettings;
import io.penstock.exporter.ExportedTable;
import io.penstock.exporter.Mode;
import io.penstock.exporter.log.LogExport;
import io.penstock.spi.config.Settings;
import io.penstock.spi.export.Relation;
import io.penstock.spi.export.Unloader;
import io.penstock.spi.store.StoreSettings;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import org.apache.kafka.common.config.Config;

/**
 * Checks a source's settings, tries the connection and the tables, and puts each error on its key.
 */
public final class SourceValidation {
  private static final String LIST_THEM = "List tables, views and patterns in table.whitelist.";
  private static final String EXACT = "Penstock always exports decimals exactly.";
  private static final String RETRIES = "Use query.retry.attempts.";
  private static final String ONE_CURSOR =
      "Give tables their own cursor columns with tables.<alias>.match and tables.<alias>.<key>.";
  private static final String BATCHES = "See batch.max.rows.";

  /** The keys of Confluent's JDBC source that have no meaning here. */
  private static final ForeignSettings FOREIGN =
      new ForeignSettings(
          Map.ofEntries(
              Map.entry("catalog.pattern", new Advice(LIST_THEM, "")),
              Map.entry("connection.attempts", new Advice(RETRIES)),
              Map.entry("connection.backoff.ms", new Advice(RETRIES)),
              Map.entry("incrementing.column.mapping", new Advice(ONE_CURSOR, "")),
              Map.entry("max.buffer.size", new Advice(BATCHES, "0")),
              Map.entry("numeric.mapping", new Advice(EXACT, "none")),
              Map.entry("numeric.precision.mapping", new Advice(EXACT, "false")),
              Map.entry("poll.linger.ms", new Advice(BATCHES)),
              Map.entry(
                  "query.masked",
                  new Advice(
                      "Set query instead, and use a config provider to keep it secret.", "")),
              Map.entry("query.suffix", new Advice("Use filter.", "")),
              Map.entry("schema.pattern", new Advice("Write schema.table in table.whitelist.", "")),
              Map.entry(
                  "table.exclude.list",
                  new Advice("List names and patterns in table.blacklist.", "")),
              Map.entry("table.include.list", new Advice(LIST_THEM, "")),
              Map.entry("table.monitoring.startup.polling.limit.ms", new Advice(LIST_THEM)),
              Map.entry("table.types", new Advice(LIST_THEM)),
              Map.entry("timestamp.columns.mapping", new Advice(ONE_CURSOR, "")),
              Map.entry(
                  "timestamp.granularity",
                  new Advice("Penstock always exports times with their full precision.")),
              Map.entry("timestamp.initial", new Advice("Use cursor.start.")),
              Map.entry(
                  "transaction.isolation.mode",
                  new Advice(
                      "Each query already reads one consistent snapshot of committed rows.",
                      "DEFAULT"))),
          List.of(
              "connection.",
              "csv.",
              "cursor.",
              "db.",
              "json.",
              "report.",
              "split.",
              "table.",
              "timestamp."));

  private SourceValidation() {}

  public static Config validate(Map<String, String> properties) {
    Validation validation = new Validation(SourceSettings.definition(), properties);
    if (validation.isClean()) {
      Settings settings = SourceSettings.parse(properties);
      FOREIGN
          .find(settings.originalsStrings(), settings.values().keySet()::contains)
          .forEach(validation::reject);
      String values = settings.getString(ExportSettings.VALUE_FORMAT);
      String keys =
          Objects.requireNonNullElse(settings.getString(ExportSettings.KEY_FORMAT), values);
      checkConverter(validation, properties, "value", values);
      checkConverter(validation, properties, "key", keys);
      validation.attempt(StoreSettings.URL, () -> checkStore(validation, settings));
    }
    return validation.result();
  }

  private static void checkStore(Validation validation, Settings settings) {
    ExportJob job = new ExportJob(settings);
    if (job.mode() == Mode.LOG) {
      var unusedRows = LogExport.check(job, LogOffsets.reader(job));
      return;
    }
    Queue<ExportedTable> feeds = new ArrayDeque<>(job.tables());
    while (!feeds.isEmpty()) {
      // A failure leaves the connection unfit for the next table.
      try (Unloader unloader = job.connect()) {
        validation.attempt(
            job.feeds().get(0).name().isEmpty() ? ExportSettings.QUERY : ExportSettings.TABLES,
            () -> {
              while (!feeds.isEmpty()) {
                checkFeed(job, unloader, feeds.remove());
              }
            });
      }
    }
  }

  private static void checkFeed(ExportJob job, Unloader unloader, ExportedTable feed) {
    Relation relation = job.check(unloader, feed);
    // Only a query shows whether the store can read the filter.
    if (!feed.selection().filter().isEmpty()) {
      unloader.estimateRows(relation);
    }
  }

  /** The worker's own converters cannot be seen from here. */
  private static void checkConverter(
      Validation validation, Map<String, String> properties, String part, String format) {
    String converter = properties.get(part + ".converter");
    boolean makesBytes = !format.equals(ExportSettings.STRUCTS);
    if (converter != null
        && !format.equals(ExportSettings.NO_KEY)
        && makesBytes != converter.contains(SourceSettings.BYTES_CONVERTER)) {
      validation.reject(
          part + ".format",
          makesBytes
              ? ("This format produces bytes, and only"
                      + " org.apache.kafka.connect.converters.ByteArrayConverter passes them on"
                      + " unchanged. Set %s.converter to that class.")
                  .formatted(part)
              : "ByteArrayConverter cannot convert Structs. Choose a format that produces"
                  + " bytes, such as json, or use another converter.");
    }
  }
}
