package io.penstock.stores.duckdb;

import io.penstock.spi.config.Settings;
import io.penstock.spi.config.SharedSettings;
import io.penstock.spi.export.CursorColumn;
import io.penstock.spi.export.ListedTable;
import io.penstock.spi.export.Relation;
import io.penstock.spi.export.RowStream;
import io.penstock.spi.export.Scan;
import io.penstock.spi.export.Selection;
import io.penstock.spi.export.Unloader;
import io.penstock.spi.row.Row;
import io.penstock.spi.store.StoreSettings;
import io.penstock.spi.store.TableName;
import io.penstock.spi.type.DataType;
import io.penstock.spi.type.Field;
import io.penstock.stores.sql.Sql;
import io.penstock.stores.sql.SqlConnection;
import io.penstock.stores.sql.export.ScanSql;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads streamed results, each in a read-only transaction of its own. */
final class DuckDbUnloader implements Unloader {
  /**
   * Whether the name is a table's or a view's. With no such check, DuckDB would take it for a
   * file's.
   */
  private static final String IS_TABLE =
      """
      SELECT table_type = 'BASE TABLE' FROM information_schema.tables
      WHERE table_catalog = current_database() AND table_schema = COALESCE(?, current_schema()) AND table_name = ?
      """;

  private static final String KEY =
      """
      SELECT unnest(constraint_column_names) FROM duckdb_constraints()
      WHERE database_name = current_database() AND schema_name = COALESCE(?, current_schema())
        AND table_name = ? AND constraint_type = 'PRIMARY KEY'
      """;

  private record Described(Field field, String typeName) {}

  private final SqlConnection connection;

  /** That of the read under way. */
  private volatile @Nullable Statement reading;

  DuckDbUnloader(Settings settings) {
    connection =
        DuckDbConnections.openToRead(
            StoreSettings.from(settings).url(), SharedSettings.zone(settings));
  }

  @Override
  public DuckDbRelation describe(Selection selection) {
    TableName table = selection.table();
    boolean stored = table != null && isTable(selection, table);
    List<Described> columns =
        connection.query(
            "DESCRIBE SELECT * FROM " + ScanSql.source(selection, Sql::quote),
            row -> {
              String typeName = row.getString("column_type");
              // It says NO of an outer join's columns too.
              boolean nullable = !stored || row.getString("null").equals("YES");
              return new Described(
                  new Field(
                      row.getString("column_name"), TypeParser.parse(typeName).logical(), nullable),
                  typeName);
            });
    return new DuckDbRelation(
        selection,
        columns.stream().map(Described::field).toList(),
        columns.stream().map(Described::typeName).toList(),
        table == null
            ? List.of()
            : connection.query(KEY, row -> row.getString(1), table.schema(), table.name()));
  }

  @Override
  public List<ListedTable> tables() {
    return ScanSql.tables(
        connection,
        """
        SELECT table_schema, table_name, table_schema = current_schema() FROM information_schema.tables
        WHERE table_catalog = current_database() AND table_type = 'BASE TABLE'
        """);
  }

  @Override
  public long estimateRows(Relation relation) {
    return connection
        .query(ScanSql.selectAll("count(*)", (DuckDbRelation) relation), row -> row.getLong(1))
        .get(0);
  }

  @Override
  public RowStream read(Relation relation, Scan scan) {
    connection.execute("BEGIN TRANSACTION READ ONLY");
    DuckDbRelation current = describe(relation.selection());
    ScanSql.requireUnchanged(relation, current);
    List<DataType> types = scan.columns().stream().map(name -> current.field(name).type()).toList();
    try {
      Statement statement = connection.jdbc().createStatement();
      reading = statement;
      statement.closeOnCompletion();
      ResultSet result = statement.executeQuery(ScanSql.of(current, scan));
      return row -> next(result, types, row);
    } catch (SQLException e) {
      throw DuckDbErrors.INSTANCE.classify(e);
    }
  }

  @Override
  public Instant clock() {
    return Instant.now();
  }

  /** No other process can have the file open for writing, so none has a transaction open. */
  @Override
  public CursorColumn inspectCursor(Relation relation, String column) {
    return new CursorColumn.FilledByWriters();
  }

  @Override
  public void abort() {
    Statement statement = reading;
    try {
      if (statement != null) {
        statement.cancel();
      }
    } catch (SQLException alreadyClosed) {
      reading = null;
    }
  }

  @Override
  public void close() {
    connection.close();
  }

  private boolean isTable(Selection selection, TableName table) {
    return connection
        .query(IS_TABLE, row -> row.getBoolean(1), table.schema(), table.name())
        .stream()
        .findFirst()
        .orElseThrow(() -> ScanSql.missing(selection));
  }

  private boolean next(ResultSet result, List<DataType> types, Row row) {
    try {
      if (!result.next()) {
        reading = null;
        result.close();
        connection.execute("COMMIT");
        return false;
      }
      for (int i = 0; i < types.size(); i++) {
        ResultValues.read(types.get(i), result.getObject(i + 1), row.value(i));
      }
      return true;
    } catch (SQLException e) {
      throw DuckDbErrors.INSTANCE.classify(e);
    }
  }
}
