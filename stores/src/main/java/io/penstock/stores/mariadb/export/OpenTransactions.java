package io.penstock.stores.mariadb.export;

import io.penstock.spi.export.CursorColumn;
import io.penstock.spi.failure.OutageException;
import io.penstock.stores.mariadb.MariaDbErrors;
import io.penstock.stores.sql.SqlConnection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** The statements and transactions that the server shows to a user with the PROCESS privilege. */
final class OpenTransactions {
  private static final int PRIVILEGE_MISSING = 1227;

  /** InnoDB refreshes its list of transactions only after nobody has read it for this long. */
  private static final Duration REFRESH_PAUSE = Duration.ofMillis(100);

  private static final int MOST_LISTINGS = 20;

  /** A statement reads the clock when it starts, and may wait for a lock before InnoDB sees it. */
  private static final String STATEMENTS =
      """
      SELECT CONCAT('connection ', ID, ' (statement ', CRC32(INFO), ')')
      FROM information_schema.PROCESSLIST
      WHERE INFO IS NOT NULL AND INFO NOT REGEXP '^[[:space:](]*(SELECT|SHOW)[[:space:]]'
      """;

  /**
   * A transaction's id changes at its first write, and an XA transaction outlives its connection,
   * so each is known by the time of its start. The list is fresh if it shows the statement that
   * asks for it, which holds a mark.
   */
  private static final String TRANSACTIONS =
      """
      SELECT IF(trx_query LIKE '%%%1$s%%', '%1$s',
        CONCAT('the transactions in INNODB_TRX that started at ', trx_started))
      FROM information_schema.INNODB_TRX
      WHERE trx_is_read_only = 0 OR trx_mysql_thread_id = CONNECTION_ID()
      """;

  private static final String REPLICATION_THREADS =
      """
      SELECT 1 FROM information_schema.PROCESSLIST
      WHERE USER = 'system user' AND (COMMAND LIKE 'Slave%' OR STATE REGEXP 'master|source|relay log|wsrep')
      """;

  /** Readers of one process take turns, or they would keep the list from ever being refreshed. */
  private static final Object LISTING = new Object();

  private final SqlConnection connection;
  private @Nullable Boolean shown;

  OpenTransactions(SqlConnection connection) {
    this.connection = connection;
  }

  CursorColumn inspect() {
    if (!areShown()) {
      return new CursorColumn.WritersUnseen(
          "the user cannot see open transactions without the grant PROCESS ON *.*");
    }
    return connection.query(REPLICATION_THREADS, row -> true).isEmpty()
        ? new CursorColumn.FilledByWriters()
        : new CursorColumn.WritersUnseen(
            "the server is a replica or a node of a cluster, and cannot see the transactions that"
                + " are open on other servers");
  }

  Set<String> statements() {
    return areShown()
        ? Set.copyOf(connection.query(STATEMENTS, row -> row.getString(1)))
        : Set.of();
  }

  Set<String> transactions() {
    if (!areShown()) {
      return Set.of();
    }
    synchronized (LISTING) {
      for (int listings = 0; listings < MOST_LISTINGS; listings++) {
        String mark = UUID.randomUUID().toString();
        Set<String> found = new HashSet<>(list(mark));
        if (found.remove(mark)) {
          return found;
        }
        long pause = REFRESH_PAUSE.toNanos();
        LockSupport.parkNanos(pause + ThreadLocalRandom.current().nextLong(pause * listings + 1));
      }
    }
    throw new OutageException(
        "The server's list of open transactions is out of date, because another client reads"
            + " information_schema.INNODB_TRX more than ten times a second");
  }

  private List<String> list(String mark) {
    connection.execute("START TRANSACTION WITH CONSISTENT SNAPSHOT");
    List<String> found = connection.query(TRANSACTIONS.formatted(mark), row -> row.getString(1));
    connection.execute("COMMIT");
    return found;
  }

  private boolean areShown() {
    if (shown == null) {
      try {
        connection.executeUnclassified("SELECT count(*) FROM information_schema.INNODB_TRX");
        shown = true;
      } catch (SQLException e) {
        if (e.getErrorCode() != PRIVILEGE_MISSING) {
          throw MariaDbErrors.FAULTS.classify(e);
        }
        shown = false;
      }
    }
    return shown;
  }
}
