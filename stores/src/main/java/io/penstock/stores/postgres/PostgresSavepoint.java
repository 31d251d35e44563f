package io.penstock.stores.postgres;

import io.penstock.stores.sql.SavepointSpans.SpanSavepoint;
import io.penstock.stores.sql.SqlConnection;

/** Takes one round trip for a span, where the driver would take two, and none after a rollback. */
final class PostgresSavepoint implements SpanSavepoint {
  private final SqlConnection connection;
  private final Stages stages;
  private boolean exists;
  private boolean isCurrent;

  PostgresSavepoint(SqlConnection connection, Stages stages) {
    this.stages = stages;
    this.connection = connection;
  }

  @Override
  public void set() {
    if (!isCurrent) {
      connection.execute((exists ? "RELEASE span; " : "") + "SAVEPOINT span");
    }
    exists = true;
    isCurrent = false;
  }

  @Override
  public void rollBack() {
    connection.execute("ROLLBACK TO span");
    isCurrent = true;
    stages.spanUndone();
  }
}
