package io.penstock.stores.jdbc;

import io.penstock.spi.failure.Redaction;
import io.penstock.spi.row.Value;
import io.penstock.stores.jdbc.type.JdbcType;
import io.penstock.stores.jdbc.type.Values;
import io.penstock.stores.sql.Faults;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A span's prepared statements. Rows are batched for as long as they use the same one, so their
 * order holds.
 */
final class Statements implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Statements.class);

  /** SQL Server takes 2100, which is the least among common databases. */
  static final int MAX_PARAMETERS = 2000;

  /** The driver holds a copy of each until the batch runs. */
  private static final int BATCH_PARAMETERS = 50_000;

  /** A longer batch keeps the database waiting while it is bound. */
  private static final int BATCH_BYTES = 1 << 19;

  private final Connection connection;
  private final Values values;
  private final Map<String, PreparedStatement> prepared = new HashMap<>();
  private @Nullable PreparedStatement batch;
  private int batchedParameters;
  private long batchedBytes;
  private int batchedRows;
  private final Map<Integer, Runnable> onMiss = new HashMap<>();

  Statements(JdbcSession session) {
    this.connection = session.connection().jdbc();
    this.values = session.dialect().newValues();
  }

  /** The statement to bind and then {@link #add}. */
  PreparedStatement open(String sql) throws SQLException {
    PreparedStatement statement = prepared.get(sql);
    if (statement == null || statement != batch) {
      flush();
    }
    if (statement == null) {
      statement = connection.prepareStatement(sql);
      prepared.put(sql, statement);
    }
    return statement;
  }

  void bind(PreparedStatement statement, int index, JdbcType type, Value value)
      throws SQLException {
    values.bind(statement, index, type, value);
    batchedBytes += value.dataBytes();
  }

  /** Binds the row's value at each of these positions, from the first parameter on. */
  void bind(PreparedStatement statement, List<Integer> positions, JdbcType[] types, Value[] row)
      throws SQLException {
    for (int i = 0; i < positions.size(); i++) {
      bind(statement, i + 1, types[positions.get(i)], row[positions.get(i)]);
    }
  }

  /** Adds a statement, and names what to do once it is known to have changed no row. */
  void add(PreparedStatement statement, int parameters, Runnable missed) throws SQLException {
    onMiss.put(batchedRows, missed);
    add(statement, parameters);
  }

  void add(PreparedStatement statement, int parameters) throws SQLException {
    statement.addBatch();
    batchedRows++;
    batch = statement;
    batchedParameters += parameters + 1;
    if (batchedParameters >= BATCH_PARAMETERS || batchedBytes >= BATCH_BYTES) {
      flush();
    }
  }

  /** Runs the batch. */
  void flush() throws SQLException {
    PreparedStatement statement = batch;
    batch = null;
    batchedParameters = 0;
    batchedRows = 0;
    batchedBytes = 0;
    if (statement == null) {
      return;
    }
    int[] counts = statement.executeBatch();
    for (int i = 0; i < counts.length && !onMiss.isEmpty(); i++) {
      Runnable missed = onMiss.remove(i);
      if (missed != null && counts[i] == 0) {
        missed.run();
      }
    }
    requireNoWarning(statement);
  }

  /** Runs a statement by itself, for a driver that does not count a batch, and returns its rows. */
  int runAlone(PreparedStatement statement) throws SQLException {
    int rows = statement.executeUpdate();
    requireNoWarning(statement);
    return rows;
  }

  /** A database that cuts a value and only warns has refused its row. */
  private static void requireNoWarning(PreparedStatement statement) throws SQLException {
    for (SQLWarning warning = statement.getWarnings();
        warning != null;
        warning = warning.getNextWarning()) {
      if ("01004".equals(warning.getSQLState()) || Faults.stateClass(warning).equals("22")) {
        throw warning;
      }
    }
    statement.clearWarnings();
  }

  @Override
  public void close() {
    for (PreparedStatement statement : prepared.values()) {
      try {
        statement.close();
      } catch (SQLException e) {
        LOG.debug("A statement did not close cleanly", Redaction.HIDE_VALUES.trace(e));
      }
    }
    prepared.clear();
    batch = null;
  }
}
