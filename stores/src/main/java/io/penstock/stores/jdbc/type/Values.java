package io.penstock.stores.jdbc.type;

import io.penstock.spi.row.Value;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;

/** Passes values to a driver and back. An instance belongs to one thread. */
public interface Values {
  /**
   * Refuses, on a parser thread, a converted value that could not be stored exactly.
   *
   * @throws BadRowException if so
   */
  void check(JdbcType type, Value value);

  /** Binds a value that has passed the check, or is missing. */
  void bind(PreparedStatement statement, int index, JdbcType type, Value value) throws SQLException;

  void read(ResultSet row, int index, JdbcType type, Value into) throws SQLException;

  /** What stands for a column in an order, and for a parameter that is compared with it. */
  default String ordered(JdbcType type, String expression) {
    return expression;
  }
}
