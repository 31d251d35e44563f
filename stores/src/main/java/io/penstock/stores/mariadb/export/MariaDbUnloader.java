package io.penstock.stores.mariadb.export;

import io.penstock.spi.config.Settings;
import io.penstock.spi.export.CursorColumn;
import io.penstock.spi.export.ListedTable;
import io.penstock.spi.export.Relation;
import io.penstock.spi.export.RowStream;
import io.penstock.spi.export.Scan;
import io.penstock.spi.export.Selection;
import io.penstock.spi.export.Unloader;
import io.penstock.spi.failure.FatalException;
import io.penstock.spi.store.TableName;
import io.penstock.spi.type.DataType;
import io.penstock.spi.type.Field;
import io.penstock.stores.mariadb.MariaDbCatalog;
import io.penstock.stores.mariadb.MariaDbErrors;
import io.penstock.stores.mariadb.MariaDbSql;
import io.penstock.stores.mariadb.MariaDbTable;
import io.penstock.stores.mariadb.MariaDbType;
import io.penstock.stores.mariadb.Session;
import io.penstock.stores.sql.SqlConnection;
import io.penstock.stores.sql.export.FetchSizes;
import io.penstock.stores.sql.export.ResultStream;
import io.penstock.stores.sql.export.ScanSql;
import java.math.BigInteger;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;

/** Reads streamed results, each in a read-only transaction of its own. */
public final class MariaDbUnloader implements Unloader {
  private static final int MAX_FRACTION_DIGITS = 6;

  /** Below this, counting is cheap and InnoDB's estimate is often stale. */
  private static final long COUNTED_ROWS = 100_000;

  private final Session session;
  private final SqlConnection connection;
  private final MariaDbCatalog catalog;
  private final OpenTransactions open;

  public MariaDbUnloader(Settings settings) {
    session = Session.toRead(settings);
    connection = session.connection();
    catalog = new MariaDbCatalog(session);
    open = new OpenTransactions(connection);
  }

  @Override
  public MariaDbRelation describe(Selection selection) {
    session.followZone();
    TableName table = selection.table();
    MariaDbRelation relation =
        table == null ? describeQuery(selection) : describeTable(selection, table);
    if (!selection.filter().isBlank()) {
      connection.execute(ScanSql.selectAll("1", relation) + " LIMIT 0");
    }
    return relation;
  }

  @Override
  public List<ListedTable> tables() {
    return ScanSql.tables(
        connection,
        """
        SELECT table_schema, table_name, BINARY table_schema <=> BINARY DATABASE() FROM information_schema.tables
        WHERE table_type IN ('BASE TABLE', 'SYSTEM VERSIONED')
          AND table_schema NOT IN ('mysql', 'performance_schema', 'sys')
        """);
  }

  @Override
  public long estimateRows(Relation relation) {
    Selection selection = relation.selection();
    TableName table = selection.table();
    MariaDbCatalog.Entry entry =
        table == null || !selection.filter().isBlank() ? null : catalog.find(table);
    if (entry != null && entry.estimatedRows() > COUNTED_ROWS) {
      return entry.estimatedRows();
    }
    return connection
        .query(ScanSql.selectAll("count(*)", (MariaDbRelation) relation), row -> row.getLong(1))
        .get(0);
  }

  @Override
  public RowStream read(Relation relation, Scan scan) {
    connection.begin();
    // The transaction keeps the tables that it has touched from being altered.
    connection.execute(
        "SELECT 1 FROM " + ScanSql.source(relation.selection(), MariaDbSql::quote) + " LIMIT 0");
    MariaDbRelation current = describe(relation.selection());
    ScanSql.requireUnchanged(relation, current);
    return connection.call(
        jdbc ->
            new ResultStream(
                connection,
                MariaDbErrors.FAULTS,
                jdbc.prepareStatement(ScanSql.of(current, scan)),
                FetchSizes.ONE_ROW,
                current,
                scan.columns(),
                name ->
                    ResultValues.readerOf(
                        current.field(name).type(), current.offsetOf(current.type(name)))));
  }

  @Override
  public Instant clock() {
    String sql = "SELECT TIMESTAMPDIFF(MICROSECOND, '1970-01-01', UTC_TIMESTAMP(6))";
    return Instant.EPOCH.plusNanos(
        TimeUnit.MICROSECONDS.toNanos(connection.query(sql, row -> row.getLong(1)).get(0)));
  }

  @Override
  public CursorColumn inspectCursor(Relation relation, String column) {
    return open.inspect();
  }

  /** MySQL's catalog may show a value that is a day old, so only MariaDB's is used. */
  @Override
  public Optional<BigInteger> lastIssuedValue(Relation relation, String column) {
    TableName table = relation.selection().table();
    if (table == null) {
      return Optional.empty();
    }
    String sql =
        """
        SELECT AUTO_INCREMENT - 1 FROM information_schema.TABLES
        WHERE TABLE_SCHEMA = COALESCE(?, DATABASE()) AND TABLE_NAME = ? AND AUTO_INCREMENT > 0
          AND VERSION() LIKE '%MariaDB%' AND (TABLE_SCHEMA, TABLE_NAME) IN (
            SELECT TABLE_SCHEMA, TABLE_NAME FROM information_schema.COLUMNS
            WHERE COLUMN_NAME = ? AND EXTRA LIKE '%auto_increment%')
        """;
    return connection
        .query(sql, row -> new BigInteger(row.getString(1)), table.schema(), table.name(), column)
        .stream()
        .findFirst();
  }

  @Override
  public Set<String> runningTransactions() {
    return open.statements();
  }

  @Override
  public Set<String> uncommittedTransactions() {
    return open.transactions();
  }

  @Override
  public void abort() {
    connection.abortInBackground();
  }

  @Override
  public void close() {
    session.close();
  }

  private MariaDbRelation describeTable(Selection selection, TableName table) {
    MariaDbCatalog.Entry entry = catalog.find(table);
    if (entry == null) {
      throw ScanSql.missing(selection);
    }
    List<MariaDbCatalog.Attribute> attributes = entry.attributes();
    boolean view = entry.engine().isEmpty();
    return new MariaDbRelation(
        selection,
        attributes.stream()
            .map(column -> field(column.name(), column.type(), view || column.nullable()))
            .toList(),
        attributes.stream().map(MariaDbCatalog.Attribute::type).toList(),
        entry.uniqueIndexes().stream()
            .filter(MariaDbTable.UniqueIndex::isPrimary)
            .flatMap(index -> index.columns().stream().map(column -> attributes.get(column).name()))
            .toList(),
        session.offset());
  }

  private MariaDbRelation describeQuery(Selection selection) {
    List<Field> fields = new ArrayList<>();
    List<MariaDbType> types = new ArrayList<>();
    try (Statement statement = session.newStatement();
        ResultSet none =
            statement.executeQuery(
                "SELECT * FROM " + ScanSql.source(selection, MariaDbSql::quote) + " LIMIT 0")) {
      ResultSetMetaData columns = none.getMetaData();
      for (int i = 1; i <= columns.getColumnCount(); i++) {
        MariaDbType type = MariaDbType.of(declaration(columns, i), null, "");
        types.add(type);
        fields.add(field(columns.getColumnLabel(i), type, true));
      }
    } catch (SQLException e) {
      throw MariaDbErrors.FAULTS.classify(e);
    } catch (NullPointerException unknownToTheDriver) {
      throw new FatalException(
          "The query has a column of a type that the driver cannot read, such as MySQL's VECTOR. Select CAST(column AS BINARY) instead.",
          unknownToTheDriver);
    }
    return new MariaDbRelation(selection, fields, types, List.of(), session.offset());
  }

  /** A result shows an ENUM or a SET as CHAR, so any CHAR is sorted as they must be. */
  private static String declaration(ResultSetMetaData columns, int index) throws SQLException {
    String name = columns.getColumnTypeName(index).toLowerCase(Locale.ROOT);
    int scale = columns.getScale(index);
    return switch (name.replace(" unsigned", "")) {
      case "char", "enum" -> "set";
      case "bit" -> "bit(" + columns.getPrecision(index) + ")";
      case "decimal" ->
          "decimal(" + Math.max(columns.getPrecision(index), scale) + "," + scale + ")";
      case "time", "datetime", "timestamp" ->
          name + "(" + Math.min(scale, MAX_FRACTION_DIGITS) + ")";
      default -> name;
    };
  }

  /** A TINYINT(1) may hold any of its numbers, so it is exported as one. */
  private static Field field(String name, MariaDbType type, boolean nullable) {
    DataType logical = type.logical();
    return new Field(name, logical.takesBooleans() ? DataType.INT16 : logical, nullable);
  }
}
