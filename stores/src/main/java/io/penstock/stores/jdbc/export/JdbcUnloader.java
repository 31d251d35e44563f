package io.penstock.stores.jdbc.export;

import io.penstock.spi.config.Settings;
import io.penstock.spi.export.CursorColumn;
import io.penstock.spi.export.ListedTable;
import io.penstock.spi.export.Relation;
import io.penstock.spi.export.RowStream;
import io.penstock.spi.export.Scan;
import io.penstock.spi.export.Selection;
import io.penstock.spi.export.Unloader;
import io.penstock.spi.failure.FatalException;
import io.penstock.spi.store.Column;
import io.penstock.spi.store.TableName;
import io.penstock.spi.type.DataType;
import io.penstock.spi.type.Field;
import io.penstock.stores.jdbc.Description;
import io.penstock.stores.jdbc.JdbcDialect;
import io.penstock.stores.jdbc.JdbcDialect.Trait;
import io.penstock.stores.jdbc.JdbcSession;
import io.penstock.stores.jdbc.type.JdbcType;
import io.penstock.stores.jdbc.type.Values;
import io.penstock.stores.sql.PostgresTransactions;
import io.penstock.stores.sql.SpanTransaction;
import io.penstock.stores.sql.SqlConnection;
import io.penstock.stores.sql.export.FetchSizes;
import io.penstock.stores.sql.export.PostgresNulls;
import io.penstock.stores.sql.export.PostgresTableList;
import io.penstock.stores.sql.export.ResultStream;
import io.penstock.stores.sql.export.ScanSql;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;

/**
 * Reads results a few rows at a time, each in a transaction of its own, which some drivers need for
 * that.
 */
public final class JdbcUnloader implements Unloader {
  private static final int H2_TRIES = 10;
  private static final Duration H2_PAUSE = Duration.ofMillis(50);

  private final JdbcSession session;
  private final SqlConnection connection;
  private final Values values;

  public JdbcUnloader(Settings settings) {
    session = new JdbcSession(settings, false);
    connection = session.connection();
    values = session.dialect().newValues();
  }

  @Override
  public JdbcRelation describe(Selection selection) {
    return patiently(() -> describeNow(selection));
  }

  private JdbcRelation describeNow(Selection selection) {
    TableName table = selection.table();
    Description description = table == null ? describeQuery(selection) : session.describe(table);
    if (description == null) {
      throw ScanSql.missing(selection);
    }
    List<Description.Attribute> columns = description.attributes();
    Set<String> nullable =
        table == null || postgresTransactions().isEmpty()
            ? Set.of()
            : PostgresNulls.nullableColumns(connection, table.spelled(session::quote));
    List<Field> fields =
        columns.stream().map(column -> toField(column, nullable.contains(column.name()))).toList();
    ScanSql.requireDistinctNames(selection, fields);
    JdbcRelation relation =
        new JdbcRelation(
            selection,
            fields,
            columns.stream().map(Description.Attribute::type).toList(),
            description.key(),
            session.dialect(),
            session.identifierQuote());
    if (!selection.filter().isBlank()) {
      connection.query(ScanSql.selectAll("1", relation) + " AND 1 = 0", row -> true);
    }
    return relation;
  }

  @Override
  public List<ListedTable> tables() {
    return postgresTransactions().isPresent()
        ? PostgresTableList.read(connection)
        : session.tables();
  }

  @Override
  public long estimateRows(Relation relation) {
    return connection
        .query(ScanSql.selectAll("count(*)", (JdbcRelation) relation), row -> row.getLong(1))
        .get(0);
  }

  @Override
  public RowStream read(Relation relation, Scan scan) {
    boolean transactional = session.undo() != SpanTransaction.Undo.NONE;
    if (transactional) {
      connection.begin();
    }
    return patiently(() -> open(relation, scan));
  }

  /** While H2 alters a table, it is gone for a moment. */
  private <T> T patiently(Supplier<T> step) {
    for (int tries = session.dialect().has(Trait.ALTERS_BY_COPYING) ? H2_TRIES : 1;
        tries > 1;
        tries--) {
      try {
        return step.get();
      } catch (FatalException perhapsPassing) {
        LockSupport.parkNanos(H2_PAUSE.toNanos());
      }
    }
    return step.get();
  }

  private RowStream open(Relation relation, Scan scan) {
    JdbcRelation current = describeNow(relation.selection());
    ScanSql.requireUnchanged(relation, current);
    return connection.call(
        jdbc ->
            new ResultStream(
                connection,
                session.errors(),
                current.prepare(jdbc, scan),
                fetchSizes(jdbc, current, scan),
                current,
                scan.columns(),
                name -> {
                  JdbcType type = current.type(name);
                  return (row, index, into) -> values.read(row, index, type, into);
                }));
  }

  private FetchSizes fetchSizes(Connection jdbc, JdbcRelation relation, Scan scan)
      throws SQLException {
    if (session.dialect().has(Trait.READS_ROW_BY_ROW)) {
      return FetchSizes.ONE_ROW;
    }
    List<DataType> types =
        scan.columns().stream().map(name -> relation.field(name).type()).toList();
    return session.dialect().has(Trait.FULL_FEATURED)
            && scan.rows() instanceof Scan.All
            && BoundedFetches.mayBeWide(types)
        ? BoundedFetches.byWidths(relation.prepareWidths(jdbc, scan))
        : BoundedFetches.byTypes(types);
  }

  @Override
  public CursorColumn inspectCursor(Relation relation, String column) {
    return postgresTransactions()
        .map(
            shown ->
                shown.isStandby()
                    ? PostgresTransactions.ON_STANDBY
                    : new CursorColumn.FilledByWriters())
        .orElseGet(() -> Unloader.super.inspectCursor(relation, column));
  }

  @Override
  public Set<String> runningTransactions() {
    return postgresTransactions().map(PostgresTransactions::running).orElse(Set.of());
  }

  @Override
  public Set<String> uncommittedTransactions() {
    return postgresTransactions().map(PostgresTransactions::prepared).orElse(Set.of());
  }

  private Optional<PostgresTransactions> postgresTransactions() {
    return session.dialect().transactions(connection);
  }

  /**
   * Standard SQL has no query without a table, so for other databases this host's clock must do.
   */
  @Override
  public Instant clock() {
    return session.dialect().has(Trait.FULL_FEATURED)
        ? connection
            .query("SELECT CURRENT_TIMESTAMP", row -> row.getObject(1, OffsetDateTime.class))
            .get(0)
            .toInstant()
        : Instant.now();
  }

  @Override
  public void abort() {
    connection.abortInBackground();
  }

  @Override
  public void close() {
    session.close();
  }

  /** In SQLite an expression has no type but that of its value, so there the first row is read. */
  private Description describeQuery(Selection selection) {
    JdbcDialect dialect = session.dialect();
    String sql =
        "SELECT * FROM "
            + ScanSql.source(selection, session::quote)
            + (dialect.has(Trait.READS_ROW_BY_ROW) ? dialect.firstRowOnly() : " WHERE 1 = 0");
    try (PreparedStatement statement = connection.jdbc().prepareStatement(sql);
        ResultSet result = statement.executeQuery()) {
      ResultSetMetaData found = result.getMetaData();
      List<Description.Attribute> columns = new ArrayList<>();
      for (int i = 1; i <= found.getColumnCount(); i++) {
        JdbcType type =
            dialect.typeOf(
                found.getColumnType(i),
                found.getColumnTypeName(i),
                found.getPrecision(i),
                found.getScale(i));
        columns.add(
            new Description.Attribute(
                found.getColumnLabel(i), type, true, false, Column.Fill.NONE));
      }
      return new Description(new TableName(null, "query"), columns, List.of());
    } catch (SQLException e) {
      throw session.errors().classify(e);
    }
  }

  private static Field toField(Description.Attribute column, boolean mayHoldNull) {
    DataType type = column.type().logical();
    return new Field(
        column.name(),
        type.takesBooleans() ? DataType.signed(type.size()) : type,
        column.nullable() || mayHoldNull);
  }
}
