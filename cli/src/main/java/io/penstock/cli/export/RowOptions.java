package io.penstock.cli.export;

import static io.penstock.cli.StoreOptions.putGiven;

import io.penstock.exporter.ExportSettings;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options of {@code penstock export} that each stand for one setting. */
final class RowOptions {
  @Option(
      names = "--table",
      paramLabel = "TABLE",
      description =
          "A table or view to export, or a pattern such as 'public.*'. Repeat this option for several.")
  private List<String> tables = new ArrayList<>();

  @Option(
      names = "--exclude-table",
      paramLabel = "TABLE",
      description = "A table or a pattern to leave out. Repeat this option for several.")
  private List<String> excluded = new ArrayList<>();

  @Option(
      names = "--query",
      paramLabel = "SQL",
      description = "A SELECT statement to export instead of tables.")
  private @Nullable String query;

  @Option(names = "--columns", paramLabel = "A,B", description = "Export only these columns.")
  private @Nullable String columns;

  @Option(
      names = "--where",
      paramLabel = "SQL",
      description = "Export only the rows that meet this SQL condition.")
  private @Nullable String filter;

  @Option(
      names = "--topic",
      paramLabel = "TOPIC",
      description =
          "The topic to write to, for a single table or a query. Default: the table's name.")
  private @Nullable String topic;

  @Option(
      names = "--topic-prefix",
      paramLabel = "TEXT",
      description = "The text to put before each table's name to form its topic.")
  private @Nullable String topicPrefix;

  @Option(
      names = "--format",
      paramLabel = "FORMAT",
      description =
          "The format of the records: json (the default), avro, protobuf, json_schema or csv.")
  private @Nullable String format;

  @Option(
      names = "--schema-registry",
      paramLabel = "URL",
      description = "The URL of the schema registry, which avro, protobuf and json_schema require.")
  private @Nullable String registry;

  @Option(
      names = "--key",
      paramLabel = "A,B",
      description = "The columns that form each record's key. Default: the primary key.")
  private @Nullable String key;

  @Option(
      names = "--split-column",
      paramLabel = "COLUMN",
      description =
          "The column by which to split a snapshot for parallel reading. Default: the primary key.")
  private @Nullable String splitColumn;

  @Option(
      names = "--from",
      paramLabel = "VALUE",
      description =
          "Export only rows after this value of --cursor. Ignored once the job has saved progress.")
  private @Nullable String from;

  @Option(
      names = "--delay-ms",
      paramLabel = "N",
      description =
          "With --cursor, how long to wait for rows that commit late. Required if the database does not show its open transactions.")
  private @Nullable Long delay;

  @Option(
      names = "--max-connections",
      paramLabel = "N",
      description = "The maximum number of connections to the database. Default: 4.")
  private @Nullable Integer maxConnections;

  void addTo(Map<String, String> settings) {
    putGiven(settings, ExportSettings.TABLES, tables.isEmpty() ? null : String.join(",", tables));
    putGiven(
        settings,
        ExportSettings.EXCLUDED_TABLES,
        excluded.isEmpty() ? null : String.join(",", excluded));
    putGiven(settings, ExportSettings.QUERY, query);
    putGiven(settings, ExportSettings.COLUMNS, columns);
    putGiven(settings, ExportSettings.FILTER, filter);
    putGiven(settings, ExportSettings.TOPIC, topic);
    putGiven(settings, ExportSettings.TOPIC_PREFIX, topicPrefix);
    putGiven(settings, ExportSettings.VALUE_FORMAT, format);
    putGiven(settings, "schema.registry.url", registry);
    putGiven(settings, ExportSettings.KEY_COLUMNS, key);
    putGiven(settings, ExportSettings.SPLIT_COLUMN, splitColumn);
    putGiven(settings, ExportSettings.CURSOR_START, from);
    putGiven(settings, ExportSettings.DELAY, delay);
    putGiven(settings, ExportSettings.MAX_CONNECTIONS, maxConnections);
  }
}
