package io.penstock.stores.sql;

import io.penstock.spi.failure.FatalException;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;

/**
 * A statement that moves a column's sequence past the values in that column. If it is a query, it
 * gives a value only when it has moved the sequence.
 */
public record SequenceMove(String column, String statement) {
  /** Runs each move, and returns a sentence for each that had an effect or was refused. */
  public static List<String> runAll(SqlConnection connection, List<SequenceMove> moves) {
    List<String> notes = new ArrayList<>();
    for (SequenceMove move : moves) {
      try {
        if (connection.call(move::run)) {
          notes.add(
              "Moved the sequence of column \"" + move.column() + "\" past the loaded values.");
        }
      } catch (FatalException refusal) {
        notes.add(
            "The sequence of column \"%s\" could not be moved (%s), so later inserts may repeat a loaded value. Have its owner run: %s;"
                .formatted(move.column(), refusal.getMessage(), move.statement()));
      }
    }
    return notes;
  }

  private boolean run(Connection connection) throws SQLException {
    try (Statement running = connection.createStatement()) {
      if (!running.execute(statement)) {
        return true;
      }
      try (ResultSet result = running.getResultSet()) {
        return result.next() && result.getObject(1) != null;
      }
    }
  }
}
