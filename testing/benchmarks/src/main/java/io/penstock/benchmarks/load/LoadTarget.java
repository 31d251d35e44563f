package io.penstock.benchmarks.load;

import io.penstock.benchmarks.shape.Shape;
import io.penstock.benchmarks.shape.ShapeFiles;
import io.penstock.cli.demo.cluster.StackException;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Map;

/** Table {@code t} of one store, which the command and that store's own loader fill in turn. */
public interface LoadTarget {
  interface Connecting {
    Connection open() throws SQLException;
  }

  /** Makes the table anew, forgets all positions, and returns the command's settings for it. */
  Map<String, String> emptied(Shape shape);

  /** What {@link #loadAsPeer} uses. */
  String peer();

  void loadAsPeer(ShapeFiles files, LoadVariation.Source source);

  /** The number of rows, and a hash of all their values. */
  String checksum(Shape shape);

  /** Runs a statement, and returns the first value of its result if it has one. */
  static String run(Connecting connecting, String sql) {
    try (Connection connection = connecting.open();
        Statement statement = connection.createStatement()) {
      if (!statement.execute(sql)) {
        return "";
      }
      ResultSet row = statement.getResultSet();
      return row.next() ? String.valueOf(row.getString(1)) : "";
    } catch (SQLException e) {
      throw new StackException("Could not run " + sql, e);
    }
  }
}
