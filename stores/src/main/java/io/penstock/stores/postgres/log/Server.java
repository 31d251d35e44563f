package io.penstock.stores.postgres.log;

import io.penstock.spi.config.Settings;
import io.penstock.spi.failure.OutageException;
import io.penstock.spi.store.StoreSettings;
import io.penstock.stores.postgres.PostgresConnections;
import io.penstock.stores.postgres.PostgresErrors;
import io.penstock.stores.sql.Sql;
import io.penstock.stores.sql.SqlConnection;
import java.sql.Connection;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import org.postgresql.PGProperty;

/** The connections of one reader of the log, which end together. */
final class Server implements AutoCloseable {
  private static final Duration LONGEST_SILENCE = Duration.ofMinutes(1);
  private static final Duration PAUSE = Duration.ofMillis(5);

  private final StoreSettings settings;
  private final List<SqlConnection> connections = new CopyOnWriteArrayList<>();
  private final SqlConnection catalog;
  private final int version;
  private long visibleTransaction;

  Server(Settings all) {
    settings = StoreSettings.from(all);
    catalog = open();
    // Compiling would take far longer than any query of the catalog.
    catalog.execute("SET jit = off; " + lockTimeout());
    version = catalog.call(jdbc -> jdbc.getMetaData().getDatabaseMajorVersion());
  }

  /** For short statements. It is never left in a transaction. */
  SqlConnection catalog() {
    return catalog;
  }

  int version() {
    return version;
  }

  Duration timeout() {
    return settings.timeout();
  }

  String database() {
    return catalog.call(Connection::getCatalog);
  }

  boolean isStandby() {
    return holds("pg_catalog.pg_is_in_recovery()");
  }

  /** Whether a condition is true, and neither false nor null. */
  boolean holds(String condition, Object... parameters) {
    return catalog.query("SELECT " + condition, row -> row.getBoolean(1), parameters).get(0);
  }

  /** A commit is in the log before queries see it, above all while it waits for a standby. */
  void awaitVisible(long transaction) {
    long deadline = System.nanoTime() + timeout().toNanos();
    while (transaction != visibleTransaction
        && holds(
            "EXISTS (SELECT FROM pg_catalog.pg_locks WHERE transactionid::text = ?)",
            Long.toString(transaction))) {
      if (System.nanoTime() - deadline > 0) {
        throw new OutageException("Transaction " + transaction + " has not finished its commit");
      }
      LockSupport.parkNanos(PAUSE.toNanos());
    }
    visibleTransaction = transaction;
  }

  String quotedUser() {
    return catalog.query("SELECT current_user", row -> Sql.quote(row.getString(1))).get(0);
  }

  SqlConnection open() {
    SqlConnection connection = keep(PostgresConnections.open(settings));
    // The names of types and schemas are compared as text, also between connections.
    connection.execute("SET quote_all_identifiers = off");
    return connection;
  }

  SqlConnection openForReplication() {
    SqlConnection replication =
        keep(
            PostgresConnections.open(
                settings,
                properties -> {
                  PGProperty.REPLICATION.set(properties, "database");
                  PGProperty.ASSUME_MIN_SERVER_VERSION.set(properties, "10");
                  PGProperty.PREFER_QUERY_MODE.set(properties, "simple");
                }));
    // A reader that has died unnoticed must not keep the slot from its successor.
    replication.execute(
        "SET wal_sender_timeout = "
            + Math.min(timeout().toMillis(), LONGEST_SILENCE.toMillis())
            + "; "
            + lockTimeout());
    return replication;
  }

  /** Runs a statement that makes a slot, and so waits for the transactions that are writing. */
  <T> T makeSlot(Supplier<T> statement) {
    try {
      return statement.get();
    } catch (OutageException e) {
      if (PostgresErrors.hasCode(e, "55P03")) {
        throw new OutageException(
            "A slot cannot be made until the open transactions have ended, and one has outlasted half of connection.timeout.ms",
            e);
      }
      throw e;
    }
  }

  void abort() {
    connections.forEach(SqlConnection::abortInBackground);
  }

  @Override
  public void close() {
    connections.forEach(SqlConnection::close);
  }

  /** A server that is waiting for a lock would not notice that the client has timed out. */
  private String lockTimeout() {
    return "SET lock_timeout = " + timeout().toMillis() / 2;
  }

  private SqlConnection keep(SqlConnection connection) {
    connections.removeIf(each -> each.call(Connection::isClosed));
    connections.add(connection);
    return connection;
  }
}
