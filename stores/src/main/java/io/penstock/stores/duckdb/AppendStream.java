package io.penstock.stores.duckdb;

import io.penstock.spi.store.Change;
import io.penstock.stores.sql.SqlConnection;
import java.sql.SQLException;
import org.duckdb.DuckDBAppender;
import org.duckdb.DuckDBConnection;
import org.jspecify.annotations.Nullable;

/** The rows of one span for one target, appended to the table or to a temporary one on the way. */
final class AppendStream {
  private final SqlConnection connection;
  private final AppendTarget target;
  private final StagedRows stage;
  private long rows;

  /** Null for rows that have no columns: a truncate, or those that take every default. */
  private final @Nullable DuckDBAppender appender;

  /** {@code number} tells this stream from the others of its span. */
  AppendStream(SqlConnection connection, AppendTarget target, int number) throws SQLException {
    this.connection = connection;
    this.target = target;
    stage = new StagedRows(connection, target, "penstock_stage_" + number);
    DuckDBConnection duckdb = connection.jdbc().unwrap(DuckDBConnection.class);
    DuckDbTable table = target.table();
    if (target.columns().isEmpty()) {
      appender = null;
    } else if (target.isDirect()) {
      appender = duckdb.createAppender(table.database(), table.schema(), table.name().name());
    } else {
      stage.create();
      appender = duckdb.createAppender("temp", "main", stage.name());
    }
  }

  void write(AppendPacket packet) throws SQLException {
    if (appender != null) {
      packet.replay(appender);
      rows += packet.rows();
      return;
    }
    if (target.change().action() == Change.Action.TRUNCATE) {
      connection.executeUnclassified("DELETE FROM " + target.table().quoted());
      return;
    }
    for (int row = 0; row < packet.rows(); row++) {
      connection.executeUnclassified("INSERT INTO " + target.table().quoted() + " DEFAULT VALUES");
    }
  }

  void finish(Runnable abortCheck) throws SQLException {
    if (appender == null) {
      return;
    }
    // Closing flushes too, but swallows the error.
    appender.flush();
    appender.close();
    if (!target.isDirect()) {
      stage.apply(rows, abortCheck);
    }
  }

  /** This must come before the rollback: rows flushed after it would commit by themselves. */
  void abandon() throws SQLException {
    if (appender != null) {
      appender.close();
    }
  }
}
