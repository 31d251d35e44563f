package io.penstock.testing.jdbc;

import io.penstock.cli.demo.cluster.TempFolder;
import io.penstock.testing.fixture.ColumnSpec;
import io.penstock.testing.fixture.ColumnType;
import io.penstock.testing.fixture.Spelling;
import io.penstock.testing.fixture.SqlFixture;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** A new SQLite file. SQLite enforces no type, so checks stand in for the narrow ones. */
public final class SqliteFixture extends SqlFixture {
  private final TempFolder folder = TempFolder.create("sqlite");
  private final String url =
      "jdbc:sqlite:"
          + folder.resolve("test.db")
          + "?journal_mode=WAL&synchronous=OFF&foreign_keys=true";

  public SqliteFixture() {
    execute("SELECT 1");
  }

  @Override
  public boolean has(Capability capability) {
    return capability != Capability.SUSPENDS_FOREIGN_KEYS && capability != Capability.EQUAL_NULLS;
  }

  @Override
  public Set<Limit> limits() {
    return Set.of(Limit.LISTS_AS_JSON, Limit.NO_NAN, Limit.NO_NEGATIVE_ZERO, Limit.NO_SCHEMAS);
  }

  @Override
  public Map<String, String> settings() {
    return Map.of("connection.url", url);
  }

  @Override
  public List<String> tables() {
    return values("SELECT name FROM sqlite_master WHERE type = 'table'");
  }

  @Override
  public void close() {
    disconnect();
    folder.close();
  }

  @Override
  protected Connection connect() throws SQLException {
    return DriverManager.getConnection(url + "&busy_timeout=60000");
  }

  @Override
  protected String typeName(ColumnType type) {
    return switch (type) {
      case INT32 -> "INT";
      case FLOAT32 -> "FLOAT4";
      case DECIMAL_18_4 -> "DECIMAL_TEXT(18,4)";
      case DECIMAL_38_0 -> "DECIMAL_TEXT(38,0)";
      case TIME, TIMESTAMP -> type + "(6)";
      case INSTANT -> "TIMESTAMPTZ(6)";
      case ENUM -> "TEXT";
      case JSON, TEXT_LIST, INT64_LIST -> "JSON_TEXT";
      default -> super.typeName(type);
    };
  }

  @Override
  protected String define(ColumnSpec column) {
    String check =
        switch (column.type()) {
          case INT16 -> "BETWEEN -32768 AND 32767";
          case INT32 -> "BETWEEN -2147483648 AND 2147483647";
          case ENUM -> "IN ('new', 'done')";
          default -> null;
        };
    return super.define(column)
        + (check == null ? "" : " CHECK (\"" + column.name() + "\" " + check + ")");
  }

  @Override
  protected Object read(ResultSet row, int column) throws SQLException {
    Object value = row.getObject(column);
    if (value == null) {
      return null;
    }
    return switch (row.getMetaData().getColumnTypeName(column)) {
      case "BOOLEAN" -> row.getBoolean(column);
      case "FLOAT4" -> (float) row.getDouble(column);
      case "DECIMAL" ->
          new BigDecimal(value.toString()).setScale(row.getMetaData().getScale(column));
      case "TIME" -> LocalTime.parse((String) value);
      case "TIMESTAMP" -> LocalDateTime.parse(((String) value).replace(' ', 'T'));
      case "TIMESTAMPTZ" -> Instant.parse(((String) value).replace(' ', 'T') + "Z");
      case "JSON_TEXT" -> Spelling.ofJson((String) value);
      default -> value;
    };
  }
}
