package io.penstock.stores.sql;

import io.penstock.spi.failure.BadRowException.Doubt;
import io.penstock.spi.failure.FatalException;
import io.penstock.spi.failure.Handshakes;
import io.penstock.spi.failure.OutageException;
import io.penstock.spi.failure.Reason;
import java.io.EOFException;
import java.io.FileNotFoundException;
import java.io.InterruptedIOException;
import java.net.SocketException;
import java.net.UnknownHostException;
import java.security.GeneralSecurityException;
import java.sql.SQLException;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;

/** How a store tells the three kinds of failure apart. */
public interface Faults {
  /** Whether the code is that of an outage. */
  boolean hasOutageCode(SQLException e);

  /** For a statement that carries rows: whether one of them is at fault, or null if none can be. */
  @Nullable Doubt doubtOf(SQLException e);

  /** For a statement that creates or adds columns. */
  boolean blamesColumns(SQLException e);

  /** For a statement that carries rows. */
  default boolean isOutage(SQLException e) {
    return hasOutageCode(e) && !isBadRow(e);
  }

  default boolean isBadRow(SQLException e) {
    return doubtOf(e) != null;
  }

  /** The store's name, its message and its code. */
  Reason explain(SQLException e);

  /** For a statement that carries no rows. */
  default RuntimeException classify(SQLException e) {
    if (hasOutageCode(e)) {
      return new OutageException(explain(e), e);
    }
    return blamesColumns(e)
        ? FatalException.ofColumns(explain(e), e)
        : new FatalException(explain(e), e);
  }

  /** A sequence that has run out counts as a data exception, but would refuse every row. */
  static boolean isSequenceExhausted(SQLException e) {
    return "2200H".equals(e.getSQLState());
  }

  /**
   * Whether a login failed over the TLS settings. Drivers give that the code of a server that is
   * down, so only the cause tells it from a handshake that was cut, and only the words where there
   * is no cause.
   */
  static boolean isTlsRefusal(SQLException e) {
    if (Handshakes.refusalIn(e) != null) {
      return true;
    }
    boolean brokeOff = false;
    for (Throwable cause = e; cause != null; cause = cause.getCause()) {
      if (cause instanceof GeneralSecurityException || cause instanceof FileNotFoundException) {
        return true;
      }
      brokeOff |=
          cause instanceof SocketException
              || cause instanceof InterruptedIOException
              || cause instanceof EOFException
              || cause instanceof UnknownHostException
              || cause instanceof SSLException;
    }
    return !brokeOff
        && String.valueOf(e.getMessage())
            .matches("(?is).*(\\bssl\\b|certificate|keystore|hostnameverifier).*");
  }

  /** The first two characters of the SQLSTATE, or nothing. */
  static String stateClass(SQLException e) {
    String state = e.getSQLState();
    return state == null || state.length() < 2 ? "" : state.substring(0, 2);
  }
}
