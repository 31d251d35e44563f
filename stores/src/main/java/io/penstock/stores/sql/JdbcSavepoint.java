package io.penstock.stores.sql;

import io.penstock.stores.sql.SavepointSpans.SpanSavepoint;
import java.sql.SQLException;
import java.sql.Savepoint;
import org.jspecify.annotations.Nullable;

/** A savepoint that the driver manages. */
public final class JdbcSavepoint implements SpanSavepoint {
  private final SqlConnection connection;
  private final boolean releases;
  private @Nullable Savepoint savepoint;

  public JdbcSavepoint(SqlConnection connection, boolean releases) {
    this.connection = connection;
    this.releases = releases;
  }

  @Override
  public void set() throws SQLException {
    if (releases && savepoint != null) {
      connection.jdbc().releaseSavepoint(savepoint);
    }
    savepoint = connection.jdbc().setSavepoint();
  }

  @Override
  public void rollBack() throws SQLException {
    connection.jdbc().rollback(savepoint);
  }
}
