package io.penstock.cli.demo;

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
import org.jspecify.annotations.Nullable;

/**
 * The demo's table in a database. No connection is kept, since DuckDB lets only one process open a
 * file.
 */
final class JdbcDemoTable extends DemoTable {
  private final String url;
  private final Properties login = new Properties();

  JdbcDemoTable(String url, @Nullable String user, @Nullable String password) {
    this.url = url;
    if (user != null) {
      login.setProperty("user", user);
    }
    if (password != null) {
      login.setProperty("password", password);
    }
  }

  @Override
  Map<String, String> exportSettings() {
    Map<String, String> settings = super.exportSettings();
    settings.put(ExportSettings.SPLIT_COLUMN, "id");
    return settings;
  }

  @Override
  void create() throws SQLException {
    execute("CREATE TABLE " + name() + " (" + Event.COLUMNS + ")");
  }

  @Override
  void drop() throws SQLException {
    execute("DROP TABLE " + name());
    execute("DROP TABLE IF EXISTS " + offsetsTable());
  }

  @Override
  void readInto(EventTally tally) throws SQLException {
    try (Connection connection = DriverManager.getConnection(url, login);
        Statement statement = connection.createStatement()) {
      // Or PostgreSQL's driver would hold all rows at once.
      connection.setAutoCommit(false);
      statement.setFetchSize(10_000);
      ResultSet rows = statement.executeQuery("SELECT * FROM " + name());
      while (rows.next()) {
        tally.add(read(rows));
      }
    }
  }

  @Override
  Map<String, String> connectionSettings() {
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
