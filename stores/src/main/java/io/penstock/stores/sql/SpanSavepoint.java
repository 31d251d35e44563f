package io.penstock.stores.sql;

import java.sql.SQLException;

/** The savepoint at the start of a transaction's latest span. */
public interface SpanSavepoint {
  /** Moves it to the present state of the transaction. */
  void set() throws SQLException;

  void rollBack() throws SQLException;
}
