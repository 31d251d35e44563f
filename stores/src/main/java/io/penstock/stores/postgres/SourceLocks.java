package io.penstock.stores.postgres;

import io.penstock.spi.failure.OutageException;
import io.penstock.spi.offset.SourceId;
import io.penstock.spi.store.StoreSettings;
import io.penstock.stores.sql.Sql;
import io.penstock.stores.sql.SqlConnection;
import java.util.Collection;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A transaction-scoped advisory lock for each source. A writer that freezes inside COPY keeps its
 * row and index locks past every server time-out; these locks let its successor find and end it.
 */
final class SourceLocks {
  private static final Logger LOG = LoggerFactory.getLogger(SourceLocks.class);

  /** Sorted, so that two claimers cannot deadlock. */
  private static final String KEYS =
      """
      (SELECT pg_catalog.hashtextextended(source, pg_catalog.to_regclass(?)::oid::int8) AS key
       FROM unnest(?::text[]) source ORDER BY 1) keys
      """;

  private static final String END_HOLDERS =
      """
      SELECT pid, pg_catalog.pg_terminate_backend(pid) FROM (
        SELECT DISTINCT pid FROM pg_catalog.pg_locks
        WHERE locktype = 'advisory' AND granted AND objsubid = 1 AND pid <> pg_backend_pid()
          AND database = (SELECT oid FROM pg_catalog.pg_database WHERE datname = current_database())
          AND (classid::int8 << 32 | objid::int8) IN (SELECT key FROM
      """
          + KEYS
          + ")) holders";

  private final SqlConnection connection;
  private final StoreSettings settings;
  private final long waitMillis;

  SourceLocks(SqlConnection connection, StoreSettings settings, int waitMillis) {
    this.connection = connection;
    this.settings = settings;
    // The wait must end before the connection counts as dead.
    this.waitMillis = Math.min(waitMillis, settings.timeout().toMillis() / 3);
  }

  /**
   * Locks for a writer, which never waits. Only a claimer shuts it out, and then its claims are in
   * doubt.
   */
  void lockForWriting(Collection<SourceId> sources) {
    String sql = "SELECT pg_catalog.pg_try_advisory_xact_lock_shared(key) FROM " + KEYS;
    if (query(sql, row -> row.getBoolean(1), sources).contains(false)) {
      throw new OutageException("Another writer is claiming one of " + sources);
    }
  }

  /** Locks for a claimer, ending the holders if they do not finish in time. */
  void takeOver(Collection<SourceId> sources) {
    String sql = "SELECT pg_catalog.pg_advisory_xact_lock(key) FROM " + KEYS;
    connection.execute("SET LOCAL lock_timeout = " + waitMillis + "; SAVEPOINT waiting");
    try {
      query(sql, row -> true, sources);
    } catch (OutageException e) {
      if (!PostgresErrors.hasCode(e, PostgresErrors.LOCK_NOT_AVAILABLE)) {
        throw e;
      }
      connection.execute("ROLLBACK TO waiting");
      endHolders(sources);
      query(sql, row -> true, sources);
    }
  }

  private void endHolders(Collection<SourceId> sources) {
    try {
      List<Integer> ended = query(END_HOLDERS, row -> row.getInt(1), sources);
      LOG.warn("Ended backends {}, which still held {} after {} ms", ended, sources, waitMillis);
    } catch (RuntimeException e) {
      if (PostgresErrors.hasCode(e, PostgresErrors.INSUFFICIENT_PRIVILEGE)) {
        throw new OutageException(
            "A writer of another role still holds one of "
                + sources
                + ". End its backend, or grant pg_signal_backend to this role",
            e);
      }
      throw e;
    }
  }

  private <T> List<T> query(
      String sql, SqlConnection.RowMapper<T> mapper, Collection<SourceId> sources) {
    String[] names =
        sources.stream().map(id -> settings.offsetsName() + "/" + id).toArray(String[]::new);
    return connection.query(sql, mapper, Sql.quote(settings.offsetsTable()), names);
  }
}
