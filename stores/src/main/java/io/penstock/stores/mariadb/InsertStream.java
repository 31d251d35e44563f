package io.penstock.stores.mariadb;

import io.penstock.spi.bytes.ByteSink;
import io.penstock.spi.failure.BadRowException;
import io.penstock.spi.failure.Reason;
import io.penstock.stores.sql.SpanWriter;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.sql.Statement;
import java.util.Set;

/** Takes the rows of one statement. Nobody else may use the connection until it is finished. */
interface InsertStream extends AutoCloseable {
  /**
   * Warnings about the statement and not its rows: deprecations, and its safety in a binary log.
   */
  Set<Integer> HARMLESS_WARNINGS = Set.of(1287, 1592, 1681);

  /** Encoded rows. Packets with equal statements can share a stream. */
  record Rows(Target target, ByteSink bytes, int count) implements SpanWriter.TablePacket {
    @Override
    public MariaDbTable table() {
      return target.table();
    }
  }

  /** Some columns of a table, and one way to fill them. */
  interface Target {
    MariaDbTable table();

    String statement();

    InsertStream open(Session session) throws SQLException;
  }

  void write(Rows rows) throws SQLException;

  /** Throws if any row was refused, coerced or skipped. */
  void finish() throws SQLException;

  @Override
  void close();

  /** The server may coerce or skip a bad row and go on, so any warning is thrown as an error. */
  static void requireNoWarning(Statement statement) throws SQLException {
    int harmless = 0;
    for (SQLWarning warning = statement.getWarnings();
        warning != null;
        warning = warning.getNextWarning()) {
      if (!HARMLESS_WARNINGS.contains(warning.getErrorCode())) {
        throw new SQLWarning(warning.getMessage(), null, warning.getErrorCode());
      }
      harmless++;
    }

    try (ResultSet count = statement.executeQuery("SELECT @@warning_count")) {
      if (count.next() && count.getLong(1) > harmless) {
        throw new SQLWarning(
            "there are more warnings than its list holds", null, Integer.MAX_VALUE);
      }
    }
  }

  static void requireAllStored(long stored, long sent) {
    if (stored != sent) {
      throw new BadRowException(
          Reason.plain(
              "the server stored " + stored + " of " + sent + " rows, and gave no reason"));
    }
  }
}
