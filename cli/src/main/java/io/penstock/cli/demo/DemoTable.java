package io.penstock.cli.demo;

import static io.penstock.cli.StoreOptions.PASSWORD_VARIABLE;

import io.penstock.exporter.ExportSettings;
import io.penstock.spi.store.StoreSettings;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.Map;
import java.util.Properties;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * The table that the demo loads. Its name and that of its offsets table are new each time, so the
 * demo touches nothing else in a user's database. No connection is kept, since DuckDB lets only one
 * process open a file.
 */
final class DemoTable {

  private final String name = "penstock_demo_" + UUID.randomUUID().toString().substring(0, 8);
  private final String offsetsTable = name + "_offsets";
  private final String url;
  private final Properties login = new Properties();

  DemoTable(String url, @Nullable String user, @Nullable String password) {
    this.url = url;
    if (user != null) {
      login.setProperty("user", user);
    }
    if (password != null) {
      login.setProperty("password", password);
    }
  }

  String name() {
    return name;
  }

  String offsetsTable() {
    return offsetsTable;
  }

  Map<String, String> sinkSettings() {
    Map<String, String> settings = connectionSettings();
    // The worker looks it up, so that neither Kafka's log nor the REST API holds it.
    settings.replace(StoreSettings.PASSWORD, "${env:" + PASSWORD_VARIABLE + "}");
    settings.put("table.name.format", name);
    settings.put(StoreSettings.OFFSETS_TABLE, offsetsTable);
    return settings;
  }

  /** For an export in this process. */
  Map<String, String> exportSettings() {
    Map<String, String> settings = connectionSettings();
    settings.put(ExportSettings.TABLES, name);
    settings.put(ExportSettings.SPLIT_COLUMN, "id");
    return settings;
  }

  void create() throws SQLException {
    execute("CREATE TABLE " + name + " (" + Event.COLUMNS + ")");
  }

  void drop() throws SQLException {
    execute("DROP TABLE " + name);
    execute("DROP TABLE IF EXISTS " + offsetsTable);
  }

  /** Throws unless the table holds exactly the events numbered 0 to {@code count - 1}. */
  void check(int count) throws SQLException {
    EventTally tally = new EventTally("The table", count);
    try (Connection connection = DriverManager.getConnection(url, login);
        Statement statement = connection.createStatement()) {
      // Or PostgreSQL's driver would hold all rows at once.
      connection.setAutoCommit(false);
      statement.setFetchSize(10_000);
      ResultSet rows = statement.executeQuery("SELECT * FROM " + name);
      while (rows.next()) {
        tally.add(read(rows));
      }
    }
    tally.requireAll();
  }

  private Map<String, String> connectionSettings() {
    Map<String, String> settings = new HashMap<>(Map.of(StoreSettings.URL, url));
    login
        .stringPropertyNames()
        .forEach(key -> settings.put("connection." + key, login.getProperty(key)));
    return settings;
  }

  private static Event read(ResultSet row) throws SQLException {
    return new Event(
        row.getLong(1),
        row.getInt(2),
        row.getObject(3, LocalDateTime.class).toInstant(ZoneOffset.UTC),
        row.getString(4),
        row.getString(5),
        row.getString(6),
        row.getString(7),
        row.getBigDecimal(8),
        row.getInt(9),
        row.getDouble(10),
        row.getBoolean(11),
        row.getLong(12));
  }

  private void execute(String sql) throws SQLException {
    try (Connection connection = DriverManager.getConnection(url, login);
        Statement statement = connection.createStatement()) {
      statement.execute(sql);
    }
  }
}
