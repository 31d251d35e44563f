package io.penstock.cli.load;

import static io.penstock.cli.StoreOptions.putGiven;

import io.penstock.exporter.ExportSettings;
import io.penstock.loader.input.LoadRecord;
import io.penstock.loader.input.SourceTable;
import io.penstock.loader.run.LoadPlan;
import io.penstock.loader.run.Secured;
import io.penstock.spi.config.Settings;
import io.penstock.spi.store.StoreSettings;
import io.penstock.spi.store.TableName;
import io.penstock.storage.source.Access;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import org.apache.kafka.common.config.ConfigDef;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that name a table or query in another store as the source. */
final class TableOptions {
  @Option(
      names = "--from-url",
      paramLabel = "URL",
      description =
          "The URL of another database to load from, instead of a SOURCE. Put the password of any source in the environment variable PENSTOCK_SOURCE_PASSWORD.")
  private @Nullable String fromUrl;

  @Option(
      names = "--from-user",
      paramLabel = "USER",
      description = "The database user for --from-url.")
  private @Nullable String fromUser;

  @Option(
      names = "--from-table",
      paramLabel = "TABLE",
      description = "The table or view to read from --from-url.")
  private @Nullable String fromTable;

  @Option(
      names = "--from-query",
      paramLabel = "SQL",
      description = "A SELECT statement to read instead of --from-table.")
  private @Nullable String fromQuery;

  @Option(
      names = "--split-column",
      paramLabel = "COLUMN",
      description =
          "The column by which to split the source for parallel reading. Default: the primary key.")
  private @Nullable String splitColumn;

  @Option(
      names = "--from-set",
      paramLabel = "KEY=VALUE",
      description = "Set an export setting for reading from --from-url.")
  private Map<String, String> fromSettings = new LinkedHashMap<>();

  boolean isGiven() {
    return fromUrl != null;
  }

  void check() {
    Usage.require(
        isGiven()
            || (fromUser == null
                && fromTable == null
                && fromQuery == null
                && splitColumn == null
                && fromSettings.isEmpty()),
        "The --from options and --split-column need --from-url");
    Usage.require(
        !isGiven() || (fromTable == null) != (fromQuery == null),
        "--from-url needs either --from-table or --from-query");
  }

  LoadPlan.Origin origin(Access access, Map<String, String> target) {
    Usage.require(
        !readsTarget(target),
        "A table cannot be loaded from itself. Load into a new table, and then swap the" + " two");
    // Both sides of a copy between lakes are reached in the same way, unless --from-set says
    // otherwise.
    ConfigDef definition = ExportSettings.definition();
    Map<String, String> settings = new HashMap<>(target);
    settings
        .keySet()
        .removeIf(
            key ->
                !key.matches(
                    "(s3|hdfs|hadoop)\\..*|iceberg\\.(catalog.*|namespace)|db\\.timezone"));
    if (fromSettings.containsKey("iceberg.catalog.uri")) {
      // The target's tokens and headers must not be sent to another server.
      settings.keySet().removeIf(key -> key.startsWith("iceberg.catalog."));
    }
    settings.put(ExportSettings.RETRIES, "3");
    settings.put(StoreSettings.TIMEOUT, Long.toString(access.timeout().toMillis()));
    putGiven(settings, StoreSettings.PASSWORD, access.password());
    for (String key : fromSettings.keySet()) {
      Usage.require(
          (definition.names().contains(key) || key.matches("(hadoop|iceberg\\.catalog)\\..+"))
              && !key.matches("mode|fields\\.whitelist|text\\.columns|topic.*|(key|value)\\..*"),
          "--from-set does not accept " + key);
    }
    settings.putAll(fromSettings);
    putGiven(settings, StoreSettings.USER, fromUser);
    putGiven(settings, ExportSettings.TABLES, fromTable);
    putGiven(settings, ExportSettings.QUERY, fromQuery);
    putGiven(settings, ExportSettings.SPLIT_COLUMN, splitColumn);
    settings.putAll(
        Map.of(
            StoreSettings.URL,
            Objects.requireNonNull(fromUrl),
            ExportSettings.TOPIC,
            LoadRecord.ROUTE,
            ExportSettings.VALUE_FORMAT,
            "json",
            ExportSettings.KEY_FORMAT,
            ExportSettings.NO_KEY));
    Settings given = Usage.checking(() -> new Settings(definition, settings));
    SourceTable table =
        new SourceTable(
            given.with(
                Map.of(StoreSettings.URL, new Secured(access.with(given)).storeUrl(fromUrl))));
    return new LoadPlan.Origin(
        table.planId().name(),
        memos -> table.ranges(memos.recall(table.planId(), table::newPlan)),
        table.primaryKey());
  }

  /**
   * Whether the source is, or its query names, the table that is loaded. A view could still hide
   * that.
   */
  private boolean readsTarget(Map<String, String> target) {
    if (!databaseOf(fromUrl).equals(databaseOf(target.get(StoreSettings.URL)))) {
      return false;
    }
    TableName loaded = Usage.tableName(String.valueOf(target.get(LoadPlan.TABLE)));
    if (fromTable == null) {
      return Pattern.compile("(?i)(?<!\\w)" + Pattern.quote(loaded.name()) + "(?!\\w)")
          .matcher(String.valueOf(fromQuery))
          .find();
    }
    TableName read = Usage.tableName(fromTable);
    return read.name().equalsIgnoreCase(loaded.name())
        && (read.schema() == null
            || loaded.schema() == null
            || read.schema().equalsIgnoreCase(loaded.schema()));
  }

  private static String databaseOf(@Nullable String url) {
    return String.valueOf(url)
        .replaceFirst("(?s)/?[?;].*|/$", "")
        .replace("//localhost", "//127.0.0.1")
        .replaceFirst(":(5432|3306|8123)(?!\\d)", "");
  }
}
