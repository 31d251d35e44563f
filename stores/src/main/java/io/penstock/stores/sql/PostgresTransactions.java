package io.penstock.stores.sql;

import io.penstock.spi.export.CursorColumn;
import java.util.Set;

/** The open transactions that PostgreSQL shows to any role. */
public final class PostgresTransactions {
  /** The application name of our own readers, which are read-only and need not be waited for. */
  public static final String READER_NAME = "penstock export";

  public static final CursorColumn ON_STANDBY =
      new CursorColumn.KnownLate(
          "the server is a standby, which cannot see the primary's open transactions");

  /**
   * Every transaction locks its virtual id from its start, whereas it gets a real id only once it
   * writes, and other roles' rows of pg_stat_activity hide their state. The columns used here are
   * open to all. Autovacuum has no user.
   */
  private static final String RUNNING =
      """
      SELECT 'process ' || l.pid || ' (' || virtualxid || ')'
      FROM pg_catalog.pg_locks l JOIN pg_catalog.pg_stat_activity a ON a.pid = l.pid
      WHERE locktype = 'virtualxid' AND granted AND virtualxid = virtualtransaction
        AND datname = pg_catalog.current_database() AND usesysid IS NOT NULL
        AND l.pid <> pg_catalog.pg_backend_pid() AND application_name IS DISTINCT FROM ?
      """;

  private static final String PREPARED =
      """
      SELECT 'prepared transaction ' || transaction FROM pg_catalog.pg_prepared_xacts
      WHERE database = pg_catalog.current_database()
      """;

  /**
   * Servers that only speak PostgreSQL's protocol may have an empty pg_locks. The real one lists
   * this very statement.
   */
  private static final String OWN_TRANSACTION =
      """
      SELECT 1 FROM pg_catalog.pg_locks
      WHERE locktype = 'virtualxid' AND pid = pg_catalog.pg_backend_pid()
      """;

  private final SqlConnection connection;

  public PostgresTransactions(SqlConnection connection) {
    this.connection = connection;
  }

  public Set<String> running() {
    return Set.copyOf(connection.query(RUNNING, row -> row.getString(1), READER_NAME));
  }

  public Set<String> prepared() {
    return Set.copyOf(connection.query(PREPARED, row -> row.getString(1)));
  }

  public boolean areShown() {
    return !connection.query(OWN_TRANSACTION, row -> true).isEmpty();
  }

  public boolean isStandby() {
    return connection
        .query("SELECT pg_catalog.pg_is_in_recovery()", row -> row.getBoolean(1))
        .get(0);
  }
}
