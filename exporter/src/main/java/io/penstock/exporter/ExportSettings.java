package io.penstock.exporter;

import static org.apache.kafka.common.config.ConfigDef.Range.atLeast;
import static org.apache.kafka.common.config.ConfigDef.Range.between;

import io.penstock.spi.config.SettingGroup;
import io.penstock.spi.config.Settings;
import io.penstock.spi.config.SharedSettings;
import io.penstock.spi.export.UnloaderProvider;
import io.penstock.spi.failure.FatalException;
import io.penstock.spi.format.WriterProvider;
import io.penstock.spi.store.StoreSettings;
import io.penstock.spi.store.TableName;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.kafka.common.config.ConfigDef;

/** The settings of an export, the same in the connector and on the command line. */
public record ExportSettings(Settings all) {
  public static final String TABLES = "table.whitelist";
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
            "The most connections that a task reads on.")
        .add(
            RETRIES,
            ConfigDef.Type.INT,
            -1,
            atLeast(-1),
            "How many outages in a row are retried before the export fails; -1 for no limit.");
    defineRows(definition);
    defineCursor(definition);
    defineRecords(definition);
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
            "Tables and views, as `table` or `schema.table`, with commas between. In this and other"
                + " lists, double quotes keep a dot or a comma inside a name.")
        .add(QUERY, ConfigDef.Type.STRING, "", "A SELECT statement to export instead of tables.")
        .add(FILTER, ConfigDef.Type.STRING, "", "An SQL condition that rows must meet.")
        .add(COLUMNS, ConfigDef.Type.STRING, "", "The columns to export; by default all.")
        .choice(
            MODE,
            "`snapshot` exports once and then idles. `bulk` exports everything again after each"
                + " poll interval. The others export all rows and then follow a cursor.",
            Mode.words())
        .add(
            POLL_INTERVAL,
            ConfigDef.Type.INT,
            5000,
            atLeast(1),
            "The pause before looking for new rows, or between rounds of `bulk`.")
        .add(
            SPLIT_COLUMN,
            ConfigDef.Type.STRING,
            "",
            "The column on which a snapshot is split and ordered, in place of the primary key. Its"
                + " values must not change during the export.")
        .add(
            RANGES,
            ConfigDef.Type.INT,
            null,
            SettingGroup.unsetOr(between(1, SplitPlan.MAX_RANGES - 1)),
            "Into how many ranges a table is split when its export begins; by default one for every"
                + " 100,000 rows, and 16 at most.");
  }

  private static void defineCursor(ConfigDef definition) {
    new SettingGroup(definition, "Cursor")
        .add(
            COUNTER_COLUMN,
            ConfigDef.Type.STRING,
            "",
            "An integer column that is higher in each new row; by default the primary key.")
        .add(
            TIME_COLUMN,
            ConfigDef.Type.STRING,
            "",
            "A timestamp column that each insert and update sets.")
        .add(
            CURSOR_START,
            ConfigDef.Type.STRING,
            "",
            "Begin after this value of the cursor, a number or an ISO 8601 time, instead of with"
                + " the first row. A stored position overrides it.")
        .add(
            DELAY,
            ConfigDef.Type.LONG,
            null,
            SettingGroup.unsetOr(atLeast(0)),
            "How late a row may come, for any kind of cursor, beyond the open transactions that the"
                + " store shows. It must be set if the store shows none. Otherwise the default is 0"
                + " for a PostgreSQL column that a sequence fills, 250 for one that the server's"
                + " clock fills, and 10000 for any other.")
        .add(
            VALIDATE_NON_NULL,
            ConfigDef.Type.BOOLEAN,
            true,
            "Refuses a cursor column that may hold null, as that of a view or query may. With"
                + " `false`, rows that get a null cursor after the first pass are missed.");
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
        .add(TOPIC, ConfigDef.Type.STRING, "", "The topic for a single table or a query.")
        .add(
            TOPIC_PREFIX,
            ConfigDef.Type.STRING,
            "",
            "What comes before a table's name in its topic. With `query`, the whole topic.")
        .choice(
            VALUE_FORMAT,
            "`connect` makes Structs for any converter. The others make bytes for"
                + " `ByteArrayConverter`, which is faster.",
            names.toArray(String[]::new))
        .add(
            KEY_FORMAT,
            ConfigDef.Type.STRING,
            null,
            SettingGroup.unsetOr(ConfigDef.ValidString.in(keyFormats)),
            "As `value.format`, or `none` for records without keys. By default that of the values,"
                + " or `connect` if the connector names a `key.converter` that takes Structs.")
        .add(
            KEY_COLUMNS,
            ConfigDef.Type.STRING,
            "",
            "The columns of the key; by default the primary key.")
        .add(
            TEXT_COLUMNS,
            ConfigDef.Type.STRING,
            "",
            "Columns to export as text, for values that the format's own type cannot hold.")
        .add(
            MAX_BYTES,
            ConfigDef.Type.LONG,
            64L << 20,
            between(1, 512 << 20),
            "The export stops at a row whose values, or whose encoded key and value, are larger.");
    formats.forEach(provider -> provider.define(definition));
  }

  public Mode mode() {
    return Mode.of(all.getString(MODE));
  }

  public String text(String key) {
    return Objects.requireNonNullElse(all.getString(key), "");
  }

  Duration pollInterval() {
    return Duration.ofMillis(all.getInt(POLL_INTERVAL));
  }

  public Optional<Duration> delay() {
    return Optional.ofNullable(all.getLong(DELAY)).map(Duration::ofMillis);
  }

  List<TableName> tables() {
    return list(TABLES, TableName::parse);
  }

  public List<String> columns(String key) {
    return list(
        key,
        item ->
            item.matches("(?s)\".*\"")
                ? item.substring(1, item.length() - 1).replace("\"\"", "\"")
                : item);
  }

  private <T> List<T> list(String key, Function<String, T> parse) {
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
