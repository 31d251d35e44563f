package io.penstock.testing.clickhouse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.penstock.spi.store.TableName;
import io.penstock.testing.fixture.Backup;
import io.penstock.testing.fixture.ColumnSpec;
import io.penstock.testing.fixture.ColumnType;
import io.penstock.testing.fixture.ExportFixture;
import io.penstock.testing.fixture.Spelling;
import io.penstock.testing.servers.ClickHouseDatabase;
import io.penstock.testing.servers.ClickHouseServer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A new database on the shared ClickHouse server. */
public final class ClickHouseFixture implements ExportFixture {
  static final String WINDOW =
      " SETTINGS non_replicated_deduplication_window = 1000, fsync_after_insert = 1, fsync_part_directory = 1";
  private static final ObjectMapper JSON = new ObjectMapper();

  private final ClickHouseDatabase database;
  private final List<String> schemas = new ArrayList<>();

  public ClickHouseFixture() {
    this(ClickHouseServer.shared().newDatabase());
  }

  public ClickHouseFixture(ClickHouseDatabase database) {
    this.database = database;
  }

  public ClickHouseDatabase database() {
    return database;
  }

  @Override
  public boolean has(Capability capability) {
    return capability == Capability.NUL_IN_TEXT || capability == Capability.LONG_NAMES;
  }

  @Override
  public boolean isEmulated() {
    return ClickHouseServer.isEmulated();
  }

  @Override
  public Map<String, String> settings() {
    return database.settings();
  }

  @Override
  public void createSchema(String schema) {
    execute("CREATE DATABASE " + quote(schema));
    schemas.add(schema);
  }

  @Override
  public void createTable(String table, ColumnSpec... columns) {
    create(quoteTable(table), defineAll(columns));
  }

  @Override
  public void createKeyedTable(String table, List<String> key, ColumnSpec... columns) {
    execute(
        "CREATE TABLE %s (%s) ENGINE = MergeTree ORDER BY (%s)%s"
            .formatted(
                quoteTable(table),
                defineAll(columns),
                key.stream().map(ClickHouseFixture::quote).collect(Collectors.joining(", ")),
                WINDOW));
  }

  /** Creates a table that recognises repeated inserts. */
  public void create(String table, String columns) {
    execute("CREATE TABLE " + table + " (" + columns + ") ENGINE = MergeTree ORDER BY ()" + WINDOW);
  }

  @Override
  public boolean holds(ColumnType type, String json) {
    return switch (type) {
      case TEXT_LIST, INT64_LIST -> !json.equals("null");
      case DATE -> !json.matches("\"(0|1[0-8]|9).*");
      default -> true;
    };
  }

  @Override
  public void addColumn(String table, ColumnSpec column) {
    execute("ALTER TABLE " + quoteTable(table) + " ADD COLUMN " + define(column));
  }

  @Override
  public void emptyTable(String table) {
    execute("TRUNCATE TABLE " + quoteTable(table));
  }

  @Override
  public void dropTable(String table) {
    execute("DROP TABLE " + quoteTable(table));
  }

  @Override
  public List<String> tables() {
    return values("SHOW TABLES");
  }

  @Override
  public List<String> columns(String table) {
    return values("DESCRIBE " + quoteTable(table));
  }

  @Override
  public List<List<String>> rows(String table, String... columns) {
    Map<String, JsonNode> described = new LinkedHashMap<>();
    json("DESCRIBE " + quoteTable(table))
        .forEach(column -> described.put(column.path(0).asText(), column));
    List<JsonNode> chosen =
        columns.length == 0
            ? List.copyOf(described.values())
            : Stream.of(columns).map(described::get).toList();
    String list =
        chosen.stream().map(ClickHouseFixture::readable).collect(Collectors.joining(", "));
    return json("SELECT " + list + " FROM " + quoteTable(table) + " SETTINGS final = 1").stream()
        .map(
            row ->
                Spelling.row(
                    IntStream.range(0, chosen.size())
                        .mapToObj(i -> read(row.get(i), chosen.get(i)))
                        .toArray()))
        .toList();
  }

  @Override
  public void execute(String... statements) {
    Stream.of(statements).forEach(database::execute);
  }

  /** Each value as the server spells it. */
  public List<List<String>> query(String sql) {
    return json(sql).stream()
        .map(
            row ->
                row.valueStream()
                    .map(
                        value ->
                            value.isNull()
                                ? null
                                : value.isValueNode() ? value.asText() : value.toString())
                    .toList())
        .toList();
  }

  /** The first column of a query. */
  public List<String> values(String sql) {
    return query(sql).stream().map(row -> row.get(0)).toList();
  }

  @Override
  public Backup backup() {
    return Backup.ofTables(this, "CREATE TABLE %s ENGINE = Log AS SELECT * FROM %s");
  }

  @Override
  public void close() {
    schemas.forEach(schema -> execute("DROP DATABASE " + quote(schema)));
    execute("DROP DATABASE IF EXISTS " + database.name());
  }

  private List<JsonNode> json(String sql) {
    try {
      return JSON.readerFor(JsonNode.class)
          .<JsonNode>readValues(
              "[" + database.execute(sql + " FORMAT JSONCompactEachRow").replace("\n", ",") + "]")
          .readAll();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static String readable(JsonNode column) {
    String name = quote(column.path(0).asText());
    if (column.path(4).asText().equals("penstock:bytes")) {
      return "lower(hex(" + name + "))";
    }
    return column.path(1).asText().startsWith("Array") ? name : "toString(" + name + ")";
  }

  private static Object read(JsonNode value, JsonNode column) {
    if (value.isNull()) {
      return null;
    }
    if (value.isArray()) {
      return value
          .valueStream()
          .map(element -> element.isNull() ? null : element.asText())
          .toList();
    }
    String text = value.asText();
    String type = column.path(1).asText();
    String hint = column.path(4).asText();
    if (type.contains("DateTime")) {
      LocalDateTime utc = LocalDateTime.parse(text.replace(' ', 'T'));
      return hint.startsWith("penstock:timestamp") ? utc : utc.toInstant(ZoneOffset.UTC);
    }
    if (type.contains("Float")) {
      String number = text.replace("inf", "Infinity").replace("nan", "NaN");
      return type.contains("Float32")
          ? Float.valueOf(number).toString()
          : Double.valueOf(number).toString();
    }
    if (type.contains("Decimal")) {
      return new BigDecimal(text).setScale(Integer.parseInt(type.replaceAll(".*, |\\)", "")));
    }
    if (type.contains("Time")) {
      return LocalTime.parse(text);
    }
    return hint.equals("penstock:json") ? Spelling.ofJson(text) : text;
  }

  private static String defineAll(ColumnSpec... columns) {
    return Stream.of(columns).map(ClickHouseFixture::define).collect(Collectors.joining(", "));
  }

  private static String define(ColumnSpec column) {
    String name = quote(column.name());
    String type = typeName(column.type());
    boolean nullable = column.rule() != ColumnSpec.Rule.NOT_NULL && !type.startsWith("Array");
    return name
        + " "
        + (nullable ? "Nullable(" + type + ")" : type)
        + switch (column.rule()) {
          case NOT_NEGATIVE -> ", CONSTRAINT not_negative CHECK ifNull(" + name + " >= 0, true)";
          case DEFAULT_5 -> " DEFAULT 5";
          case TWICE_ID -> " MATERIALIZED id * 2";
          default -> "";
        }
        + switch (column.type()) {
          case BYTES -> " COMMENT 'penstock:bytes'";
          case JSON -> " COMMENT 'penstock:json'";
          case TIMESTAMP -> " COMMENT 'penstock:timestamp'";
          default -> "";
        };
  }

  private static String typeName(ColumnType type) {
    return switch (type) {
      case BOOLEAN -> "Bool";
      case INT16 -> "Int16";
      case INT32 -> "Int32";
      case INT64 -> "Int64";
      case FLOAT32 -> "Float32";
      case FLOAT64 -> "Float64";
      case DECIMAL_18_4 -> "Decimal(18, 4)";
      case DECIMAL_38_0 -> "Decimal(38, 0)";
      case TEXT, BYTES, JSON -> "String";
      case DATE -> "Date32";
      case TIME -> "Time64(6)";
      case TIMESTAMP, INSTANT -> "DateTime64(6, 'UTC')";
      case UUID -> "UUID";
      case ENUM -> "Enum8('new', 'done')";
      case TEXT_LIST -> "Array(Nullable(String))";
      case INT64_LIST -> "Array(Nullable(Int64))";
    };
  }

  private static String quoteTable(String table) {
    TableName name = TableName.parse(table);
    return (name.schema() == null ? "" : quote(name.schema()) + ".") + quote(name.name());
  }

  private static String quote(String name) {
    return '`' + name.replace("\\", "\\\\").replace("`", "\\`") + '`';
  }
}
