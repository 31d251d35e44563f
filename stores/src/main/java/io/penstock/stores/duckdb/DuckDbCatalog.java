package io.penstock.stores.duckdb;

import io.penstock.spi.failure.FatalException;
import io.penstock.spi.store.Column;
import io.penstock.spi.store.InferredMark;
import io.penstock.spi.store.TableName;
import io.penstock.stores.sql.SqlConnection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Describes tables, as the connection's transaction sees them. */
final class DuckDbCatalog {
  private static final String COLUMNS =
      """
      SELECT database_name, schema_name, table_name, column_name, data_type, is_nullable,
             column_default IS NOT NULL AS has_default, is_generated, comment,
             table_oid IN (SELECT table_oid FROM duckdb_tables()) AS is_table
      FROM duckdb_columns()
      WHERE database_name = current_database()
        AND lower(schema_name) = lower(COALESCE(?, current_schema())) AND lower(table_name) = lower(?)
      ORDER BY column_index
      """;
  private static final String CONSTRAINTS =
      """
      SELECT constraint_type, constraint_text, array_to_string(constraint_column_names, '", "')
      FROM duckdb_constraints()
      WHERE database_name = current_database() AND schema_name = ? AND table_name = ?
      """;

  private record Found(
      String database,
      String schema,
      String table,
      boolean isTable,
      Column column,
      DuckDbType type) {}

  private record Constraint(String type, String text, String columns) {
    boolean explains(String message) {
      return switch (type) {
        case "PRIMARY KEY", "UNIQUE" -> message.contains("uplicate key");
        case "FOREIGN KEY" -> message.contains("foreign key");
        case "NOT NULL" -> message.startsWith(type) && message.endsWith("." + columns);
        default -> message.contains(text);
      };
    }
  }

  private final SqlConnection connection;

  DuckDbCatalog(SqlConnection connection) {
    this.connection = connection;
  }

  /** A name as DuckDB compares it: only ASCII letters lose their case. */
  static String fold(String name) {
    StringBuilder folded = new StringBuilder();
    name.chars().forEach(c -> folded.append((char) (c < 0x80 ? Character.toLowerCase(c) : c)));
    return folded.toString();
  }

  @Nullable DuckDbTable describe(TableName name) {
    String schema = name.schema();
    List<Found> found =
        connection.query(COLUMNS, DuckDbCatalog::read, schema, name.name()).stream()
            .filter(row -> fold(row.table()).equals(fold(name.name())))
            .filter(row -> schema == null || fold(row.schema()).equals(fold(schema)))
            .toList();
    if (found.isEmpty()) {
      return null;
    }
    Found first = found.get(0);
    TableName actual = new TableName(schema == null ? null : first.schema(), first.table());
    if (!actual.equals(name)) {
      throw new FatalException(
          "DuckDB ignores case, so table "
              + name
              + " would be the existing table "
              + actual
              + ". Map the topic to that name, or to a different one, with topic.table.map.");
    }
    if (!first.isTable()) {
      throw new FatalException(name + " is a view, which DuckDB cannot load. Name a table.");
    }
    return new DuckDbTable(
        name,
        first.database(),
        first.schema(),
        found.stream().map(Found::column).toList(),
        found.stream().map(Found::type).toList(),
        DuckDbConstraints.of(
            connection,
            first.schema(),
            first.table(),
            found.stream().map(row -> row.column().name()).toList()));
  }

  boolean hasSchema(String schema) {
    String query =
        "SELECT 1 FROM duckdb_schemas() WHERE database_name = current_database() AND schema_name = ?";
    return !connection.query(query, row -> true, schema).isEmpty();
  }

  /** The columns of the only constraint that fits the message of a violation, or null. */
  @Nullable String columnsAtFault(DuckDbTable table, String message) {
    List<Constraint> fitting =
        connection
            .query(
                CONSTRAINTS,
                row -> new Constraint(row.getString(1), row.getString(2), row.getString(3)),
                table.schema(),
                table.name().name())
            .stream()
            .filter(constraint -> constraint.explains(message))
            .toList();
    return fitting.size() == 1 ? fitting.get(0).columns() : null;
  }

  private static Found read(ResultSet row) throws SQLException {
    DuckDbType type = TypeParser.parse(row.getString("data_type"));
    Column.Fill fill = row.getBoolean("has_default") ? Column.Fill.DEFAULT : Column.Fill.NONE;
    return new Found(
        row.getString("database_name"),
        row.getString("schema_name"),
        row.getString("table_name"),
        row.getBoolean("is_table"),
        new Column(
            row.getString("column_name"),
            type.logical(),
            row.getBoolean("is_nullable"),
            row.getBoolean("is_generated") ? Column.Fill.GENERATED : fill,
            InferredMark.isIn(row.getString("comment"))),
        type);
  }
}
