package io.penstock.stores.postgres;

import io.penstock.spi.failure.BadRowException;
import io.penstock.spi.failure.Reason;
import io.penstock.stores.sql.SqlConnection;
import java.nio.charset.StandardCharsets;
import java.sql.SQLException;
import org.postgresql.PGConnection;
import org.postgresql.copy.CopyIn;

/** One running COPY. The server's verdict on its rows comes at the end. */
final class CopyStream {
  /** The signature, no flags and no header extension. */
  private static final byte[] HEADER =
      "PGCOPY\n\377\r\n\0\0\0\0\0\0\0\0\0".getBytes(StandardCharsets.ISO_8859_1);

  private static final byte[] TRAILER = {-1, -1};

  private final SqlConnection connection;
  private final CopyTarget target;
  private final CopyIn copy;

  CopyStream(SqlConnection connection, CopyTarget target) throws SQLException {
    this.connection = connection;
    this.target = target;
    if (target.isStaged()) {
      connection.executeUnclassified(target.createStage());
    }
    copy = connection.jdbc().unwrap(PGConnection.class).getCopyAPI().copyIn(target.copyStatement());
    copy.writeToCopy(HEADER, 0, HEADER.length);
  }

  boolean takes(CopyPacket packet) {
    return packet.target().identity().equals(target.identity());
  }

  void write(CopyPacket packet) throws SQLException {
    copy.writeToCopy(packet.bytes().array(), 0, packet.bytes().size());
  }

  /**
   * Ends the COPY.
   *
   * @throws BadRowException if a value is not a text form of its column's type
   */
  void finish() throws SQLException {
    copy.writeToCopy(TRAILER, 0, TRAILER.length);
    copy.endCopy();
    if (target.isStaged()) {
      checkCasts();
    }
    if (target.isStaged() && target.change() == null) {
      connection.executeUnclassified(
          target.sql(target.stage()).insert(ChangeStatements.OVERRIDE)
              + "; TRUNCATE "
              + target.stage());
    }
  }

  /** Input functions raise all manner of codes, so only a cast run alone shows who is at fault. */
  private void checkCasts() throws SQLException {
    for (int column : target.columns()) {
      try {
        if (target.typeOf(column).needsCast()) {
          connection.executeUnclassified(
              "SELECT count(" + target.stagedValue(column) + ") FROM " + target.stage() + " s");
        }
      } catch (SQLException e) {
        if (PostgresErrors.isBadTextForm(e)) {
          throw new BadRowException(
              target.nameOf(column),
              new Reason(
                  "the text is not valid input for the column's type (SQLSTATE "
                      + e.getSQLState()
                      + ")",
                  PostgresErrors.FAULTS.explain(e).withValues()));
        }
        throw e;
      }
    }
  }
}
