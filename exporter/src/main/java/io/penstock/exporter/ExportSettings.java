package io.penstock.exporter;

import static org.apache.kafka.common.config.ConfigDef.Range.atLeast;
import static org.apache.kafka.common.config.ConfigDef.Range.between;

import io.penstock.exporter.event.EventSettings;
import io.penstock.exporter.log.LogSettings;
import io.penstock.spi.config.SettingGroup;
import io.penstock.spi.config.Settings;
import io.penstock.spi.config.SharedSettings;
import io.penstock.spi.export.UnloaderProvider;
import io.penstock.spi.failure.FatalException;
import io.penstock.spi.format.WriterProvider;
import io.penstock.spi.store.StoreSettings;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.kafka.common.config.ConfigDef;

/** The settings of an export, the same in the connector and on the command line. */
public record ExportSettings(Settings all) {
  public static final String TABLES = "table.whitelist";
  public static final String EXCLUDED_TABLES = "table.blacklist";
  public static final String QUERY = "query";
  public static final String FILTER = "filter";
  public static final String COLUMNS = "fields.whitelist";
  public static final String TOPIC = "topic";
  public static final String TOPIC_PREFIX = "topic.prefix";
  public static final String MODE = "mode";
  public static final String COUNTER_COLUMN = "incrementing.column.name";
  public static final String TIME_COLUMN = "timestamp.column.name";
  public static final String CURSOR_START = "cursor.start";
  public static final String DELAY = "timestamp.delay.interval.ms";
  public static final String POLL_INTERVAL = "poll.interval.ms";
  public static final String SPLIT_COLUMN = "split.column";
  public static final String RANGES = "split.ranges";
  public static final String MAX_CONNECTIONS = "max.connections";
  public static final String RETRIES = "query.retry.attempts";
  public static final String VALUE_FORMAT = "value.format";
  public static final String KEY_FORMAT = "key.format";
  public static final String KEY_COLUMNS = "key.columns";
  public static final String NO_KEY = "none";
  public static final String STRUCTS = "connect";

  static final String VALIDATE_NON_NULL = "validate.non.null";
  public static final String TEXT_COLUMNS = "text.columns";
  public static final String MAX_BYTES = "record.max.bytes";

  private static final Set<String> PER_TABLE =
      Set.of(
          LogSettings.REWRITES,
          LogSettings.REMOVED_PARTITIONS,
          FILTER,
          COLUMNS,
          TOPIC,
          MODE,
          COUNTER_COLUMN,
          TIME_COLUMN,
          CURSOR_START,
          DELAY,
          POLL_INTERVAL,
          VALIDATE_NON_NULL,
          SPLIT_COLUMN,
          RANGES,
          KEY_COLUMNS,
          TEXT_COLUMNS,
          MAX_BYTES,
          EventSettings.ENVELOPE,
          EventSettings.TOMBSTONES,
          EventSettings.TRUNCATES);

  private static final Pattern LIST_ITEM = Pattern.compile("(?:\"[^\"]*+\"?|[^,\"]++)++");

  public static ConfigDef definition() {
    ConfigDef definition = new ConfigDef();
    StoreSettings.defineConnection(definition);
    new SettingGroup(definition, "Connection")
        .add(
            MAX_CONNECTIONS,
            ConfigDef.Type.INT,
            4,
            between(1, 64),
            "The maximum number of connections that each task uses for reading.")
        .add(
            RETRIES,
            ConfigDef.Type.INT,
            -1,
            atLeast(-1),
            "How many consecutive times to retry when the store is unavailable, before the export fails. -1 means no limit.");
    defineRows(definition);
    defineCursor(definition);
    defineRecords(definition);
    LogSettings.define(definition);
    EventSettings.define(definition);
    SharedSettings.defineZone(definition);
    UnloaderProvider.all().forEach(provider -> provider.defineExport(definition));
    return definition;
  }

  private static void defineRows(ConfigDef definition) {
    new SettingGroup(definition, "What is exported")
        .add(
            TABLES,
            ConfigDef.Type.STRING,
            "",
            "The tables and views to export, as `table` or `schema.table`, separated by commas. A `*` stands for any characters, as in `public.*`. In this and other lists, put double quotes around a name that contains a dot, a comma or a star.")
        .add(
            EXCLUDED_TABLES,
            ConfigDef.Type.STRING,
            "",
            "The tables to leave out, as names or patterns in the same form.")
        .add(QUERY, ConfigDef.Type.STRING, "", "A SELECT statement to export instead of tables.")
        .add(
            FILTER,
            ConfigDef.Type.STRING,
            "",
            "An SQL condition, as in a WHERE clause. Only rows that meet it are exported.")
        .add(
            COLUMNS,
            ConfigDef.Type.STRING,
            "",
            "The columns to export. If empty, all columns are exported.")
        .choice(
            MODE,
            "When to export rows. `snapshot` exports every row once. `bulk` exports every row again after each poll interval. `log` exports every row, and then every change in [PostgreSQL's log](export-log.md). The other modes export every row, and then keep exporting new rows, which they find by the cursor's columns.",
            Mode.words())
        .add(
            POLL_INTERVAL,
            ConfigDef.Type.INT,
            5000,
            atLeast(1),
            "How long to wait before looking for new rows, or between the rounds of `mode=bulk`. In `mode=log`, it is how often to look for new and altered tables.")
        .add(
            SPLIT_COLUMN,
            ConfigDef.Type.STRING,
            "",
            "The column by which to split and order a snapshot, instead of the primary key. Its values must not change during the export.")
        .add(
            RANGES,
            ConfigDef.Type.INT,
            null,
            SettingGroup.unsetOr(between(1, SplitPlan.MAX_RANGES - 1)),
            "How many ranges to split a table into, so that they can be read in parallel. It applies when the table's export begins. The default is one for every 100,000 rows, but at most 16.");
  }

  private static void defineCursor(ConfigDef definition) {
    new SettingGroup(definition, "Cursor")
        .add(
            COUNTER_COLUMN,
            ConfigDef.Type.STRING,
            "",
            "An integer, decimal or UUIDv7 column whose value is higher in each new row. The default is the primary key.")
        .add(
            TIME_COLUMN,
            ConfigDef.Type.STRING,
            "",
            "A timestamp column that is set by every insert and update.")
        .add(
            CURSOR_START,
            ConfigDef.Type.STRING,
            "",
            "Export only rows after this value of the cursor, which is a number, a UUID or an ISO 8601 time. It is ignored once the export has a stored position.")
        .add(
            DELAY,
            ConfigDef.Type.LONG,
            null,
            SettingGroup.unsetOr(atLeast(0)),
            "How long to wait for rows that commit late, in addition to waiting for open transactions. It applies to every kind of cursor, and is required if the store does not show its open transactions. Otherwise the default is 0 for a PostgreSQL column filled by a sequence, 250 for one filled by the server's clock, and 10000 for any other column.")
        .add(
            VALIDATE_NON_NULL,
            ConfigDef.Type.BOOLEAN,
            true,
            "Whether to refuse a cursor column that can be null, which includes every column of a view or query. With `false`, rows that get a null cursor value after the first pass are never exported.");
  }

  private static void defineRecords(ConfigDef definition) {
    List<WriterProvider> formats = WriterProvider.all();
    List<String> names =
        formats.stream()
            .map(WriterProvider::name)
            .sorted(Comparator.comparing(name -> !name.equals(STRUCTS)))
            .toList();
    String[] keyFormats = Stream.concat(names.stream(), Stream.of(NO_KEY)).toArray(String[]::new);
    new SettingGroup(definition, "Records")
        .add(
            TOPIC,
            ConfigDef.Type.STRING,
            "",
            "The topic to write to, when you export a single table or a query.")
        .add(
            TOPIC_PREFIX,
            ConfigDef.Type.STRING,
            "",
            "The text to put before each table's name to form its topic. With `query`, it is the whole topic name.")
        .choice(
            VALUE_FORMAT,
            "The format of the records' values. `connect` produces Structs for any converter. The other formats produce bytes for `ByteArrayConverter`, which is faster.",
            names.toArray(String[]::new))
        .add(
            KEY_FORMAT,
            ConfigDef.Type.STRING,
            null,
            SettingGroup.unsetOr(ConfigDef.ValidString.in(keyFormats)),
            "The format of the records' keys, or `none` for no keys. The default is the same as `value.format`, or `connect` if the connector has a `key.converter` that takes Structs.")
        .add(
            KEY_COLUMNS,
            ConfigDef.Type.STRING,
            "",
            "The columns that form each record's key. The default is the primary key.")
        .add(
            TEXT_COLUMNS,
            ConfigDef.Type.STRING,
            "",
            "The columns to export as text. Use this for values that the format's own type cannot hold.")
        .add(
            MAX_BYTES,
            ConfigDef.Type.LONG,
            64L << 20,
            between(1, 512 << 20),
            "The maximum size of a row, both as read and as an encoded record. The export stops at a larger row.");
    formats.forEach(provider -> provider.define(definition));
  }

  public Mode mode() {
    return Mode.of(all.getString(MODE));
  }

  public String keyFormat() {
    return Objects.requireNonNullElse(all.getString(KEY_FORMAT), all.getString(VALUE_FORMAT));
  }

  public String text(String key) {
    return Objects.requireNonNullElse(all.getString(key), "");
  }

  public Duration pollInterval() {
    return Duration.ofMillis(all.getInt(POLL_INTERVAL));
  }

  public Optional<Duration> delay() {
    return Optional.ofNullable(all.getLong(DELAY)).map(Duration::ofMillis);
  }

  /** Whether {@code tables.<alias>.<key>} may set it. */
  static boolean isPerTable(String key) {
    return PER_TABLE.contains(key);
  }

  public List<String> columns(String key) {
    return list(
        key,
        item ->
            item.matches("(?s)\".*\"")
                ? item.substring(1, item.length() - 1).replace("\"\"", "\"")
                : item);
  }

  public <T> List<T> list(String key, Function<String, T> parse) {
    List<T> items = new ArrayList<>();
    for (MatchResult item : LIST_ITEM.matcher(text(key)).results().toList()) {
      try {
        if (!item.group().isBlank()) {
          items.add(parse.apply(item.group().strip()));
        }
      } catch (IllegalArgumentException e) {
        throw FatalException.ofSetting(key, "In " + item.group() + ": " + e.getMessage() + ".");
      }
    }
    return items.stream().distinct().toList();
  }
}
