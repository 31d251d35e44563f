package io.penstock.testing.contract;

import static java.util.stream.Collectors.joining;

import io.penstock.core.store.TableName;
import java.sql.Array;
import java.sql.Blob;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** The fixture of a store that speaks standard SQL over JDBC. */
public abstract class SqlFixture implements ExportFixture {
  private Connection connection;

  protected abstract Connection connect() throws SQLException;

  @Override
  public void createSchema(String schema) {
    execute("CREATE SCHEMA " + quote(schema));
  }

  @Override
  public void createTable(String table, ColumnSpec... columns) {
    List<String> key =
        Stream.of(columns)
            .filter(column -> column.rule() == ColumnSpec.Rule.KEY)
            .map(ColumnSpec::name)
            .toList();
    createKeyedTable(table, key, columns);
  }

  /** The key may be empty. */
  @Override
  public void createKeyedTable(String table, List<String> key, ColumnSpec... columns) {
    List<String> parts = new ArrayList<>();
    for (ColumnSpec column : columns) {
      parts.add(key.contains(column.name()) ? defineInKey(column) : define(column));
    }
    for (ColumnSpec column : columns) {
      if (column.rule() == ColumnSpec.Rule.IN_BOX) {
        parts.add("FOREIGN KEY (" + quote(column.name()) + ") REFERENCES \"box\" (\"id\")");
      }
    }
    if (!key.isEmpty()) {
      parts.add("PRIMARY KEY (" + quoteAll(key) + ")");
    }
    execute("CREATE TABLE " + quoteTable(table) + " (" + String.join(", ", parts) + ")");
  }

  @Override
  public void addColumn(String table, ColumnSpec column) {
    execute("ALTER TABLE " + quoteTable(table) + " ADD COLUMN " + define(column));
  }

  @Override
  public void emptyTable(String table) {
    execute("DELETE FROM " + quoteTable(table));
  }

  @Override
  public void dropTable(String table) {
    execute("DROP TABLE " + quoteTable(table));
  }

  @Override
  public List<String> tables() {
    return values(
        "SELECT table_name FROM information_schema.tables WHERE table_schema = current_schema()");
  }

  @Override
  public List<String> columns(String table) {
    return run(
        statement -> {
          ResultSet none =
              statement.executeQuery("SELECT * FROM " + quoteTable(table) + " LIMIT 0");
          List<String> names = new ArrayList<>();
          for (int i = 1; i <= none.getMetaData().getColumnCount(); i++) {
            names.add(none.getMetaData().getColumnName(i));
          }
          return names;
        });
  }

  @Override
  public List<List<String>> rows(String table, String... columns) {
    String list = columns.length == 0 ? "*" : quoteAll(List.of(columns));
    return query("SELECT " + list + " FROM " + quoteTable(table));
  }

  /** The values are as the driver spells them. */
  @Override
  public void scan(String table, Consumer<List<String>> visitor, String... columns) {
    String list = quoteAll(List.of(columns));
    try (Connection own = connect();
        Statement statement = own.createStatement()) {
      own.setAutoCommit(false);
      statement.setFetchSize(10_000);
      ResultSet result = statement.executeQuery("SELECT " + list + " FROM " + source(table));
      while (result.next()) {
        String[] values = new String[columns.length];
        for (int i = 0; i < values.length; i++) {
          values[i] = result.getString(i + 1);
        }
        visitor.accept(Arrays.asList(values));
      }
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
  }

  @Override
  public void execute(String... statements) {
    for (String sql : statements) {
      run(statement -> statement.execute(sql));
    }
  }

  public List<List<String>> query(String sql) {
    return run(
        statement -> {
          ResultSet result = select(statement, sql);
          List<List<String>> rows = new ArrayList<>();
          while (result.next()) {
            Object[] values = new Object[result.getMetaData().getColumnCount()];
            for (int i = 0; i < values.length; i++) {
              values[i] = read(result, i + 1);
            }
            rows.add(Spelling.row(values));
          }
          return rows;
        });
  }

  /** The table, for a FROM clause. */
  public String source(String table) {
    return quoteTable(table);
  }

  /** The first column of a query. */
  public List<String> values(String sql) {
    return query(sql).stream().map(row -> row.get(0)).toList();
  }

  /** Closes the fixture's connection. Further use makes a new one. */
  public synchronized void disconnect() {
    if (connection != null) {
      try {
        connection.close();
      } catch (SQLException e) {
        throw new IllegalStateException(e);
      }
      connection = null;
    }
  }

  protected String typeName(ColumnType type) {
    return switch (type) {
      case BOOLEAN, TEXT, DATE, TIME, TIMESTAMP, UUID, JSON -> type.name();
      case INT16 -> "SMALLINT";
      case INT32 -> "INTEGER";
      case INT64 -> "BIGINT";
      case FLOAT32 -> "REAL";
      case FLOAT64 -> "DOUBLE PRECISION";
      case DECIMAL_18_4 -> "DECIMAL(18, 4)";
      case DECIMAL_38_0 -> "DECIMAL(38, 0)";
      case BYTES -> "BLOB";
      case INSTANT -> "TIMESTAMP WITH TIME ZONE";
      case ENUM -> "ENUM('new', 'done')";
      case TEXT_LIST -> "TEXT[]";
      case INT64_LIST -> "BIGINT[]";
    };
  }

  protected String define(ColumnSpec column) {
    String name = quote(column.name());
    String rule =
        switch (column.rule()) {
          case NONE, IN_BOX -> "";
          case NOT_NULL, KEY -> "NOT NULL";
          case UNIQUE -> "UNIQUE";
          case NOT_NEGATIVE -> "CHECK (" + name + " >= 0)";
          case DEFAULT_5 -> "DEFAULT 5";
          case TWICE_ID -> "GENERATED ALWAYS AS (id * 2)";
        };
    return name + " " + typeName(column.type()) + " " + rule;
  }

  protected String defineInKey(ColumnSpec column) {
    return define(column);
  }

  protected ResultSet select(Statement statement, String sql) throws SQLException {
    return statement.executeQuery(sql);
  }

  protected LocalDate readDate(ResultSet row, int column) throws SQLException {
    return row.getObject(column, LocalDate.class);
  }

  protected Object read(ResultSet row, int column) throws SQLException {
    String type = row.getMetaData().getColumnTypeName(column).toLowerCase(Locale.ROOT);
    Object value = row.getObject(column);
    if (value == null) {
      return null;
    }
    if (value instanceof Array array) {
      return Arrays.asList((Object[]) array.getArray());
    }
    if (value instanceof Blob) {
      return row.getBytes(column);
    }
    return switch (type) {
      case "json", "jsonb" -> Spelling.ofJson(value.toString());
      case "date" -> readDate(row, column);
      case "time" -> row.getObject(column, LocalTime.class);
      case "timestamp" -> row.getObject(column, LocalDateTime.class);
      case "timestamptz", "timestamp with time zone" ->
          row.getObject(column, OffsetDateTime.class).toInstant();
      default -> value;
    };
  }

  protected static String quoteTable(String table) {
    TableName name = TableName.parse(table);
    return (name.schema() == null ? "" : quote(name.schema()) + ".") + quote(name.name());
  }

  private static String quoteAll(List<String> names) {
    return names.stream().map(SqlFixture::quote).collect(joining(", "));
  }

  private static String quote(String name) {
    return '"' + name.replace("\"", "\"\"") + '"';
  }

  private synchronized <T> T run(Work<T> work) {
    try {
      if (connection == null) {
        connection = connect();
      }
      try (Statement statement = connection.createStatement()) {
        return work.apply(statement);
      }
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
  }

  private interface Work<T> {
    T apply(Statement statement) throws SQLException;
  }
}
