package io.penstock.testing.postgres;

import io.penstock.testing.contract.SinkScenario;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;

/** A driven test on a PostgreSQL database of its own. */
abstract class PostgresScenario extends SinkScenario<PostgresFixture> {
  PostgresScenario() {
    super(new PostgresFixture());
  }

  /** Opens a transaction that holds the statement's locks until the connection is closed. */
  Connection holdLocksOf(String sql) throws SQLException {
    Connection connection = store.database().connect();
    connection.setAutoCommit(false);
    try (Statement statement = connection.createStatement()) {
      statement.execute(sql);
    }
    return connection;
  }
}
