package io.penstock.testing.duckdb;

import io.penstock.cli.demo.cluster.TempFolder;
import io.penstock.testing.fixture.SqlFixture;
import io.penstock.testing.fixture.StoreFixture.Capability;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.LocalDate;
import java.util.Map;
import java.util.Properties;

/** A new database file. This JVM holds its lock from the first query until disconnecting. */
public final class DuckDbFixture extends SqlFixture {
  private final TempFolder folder = TempFolder.create("duckdb");
  private final String url = "jdbc:duckdb:" + folder.resolve("test.duckdb");

  @Override
  public boolean has(Capability capability) {
    return capability != Capability.SUSPENDS_FOREIGN_KEYS && capability != Capability.EQUAL_NULLS;
  }

  @Override
  public Map<String, String> settings() {
    return Map.of("connection.url", url);
  }

  @Override
  public void close() {
    disconnect();
    folder.close();
  }

  @Override
  protected Connection connect() throws SQLException {
    // Connections of one process must agree on their options.
    Properties options = new Properties();
    options.setProperty("autoinstall_known_extensions", "false");
    return DriverManager.getConnection(url, options);
  }

  /** The driver's other ways pass through a calendar that lacks ten days of October 1582. */
  @Override
  protected LocalDate readDate(ResultSet row, int column) throws SQLException {
    return (LocalDate) row.getObject(column);
  }
}
