package io.penstock.stores.postgres.log;

import io.penstock.spi.config.Settings;
import io.penstock.spi.store.StoreSettings;
import io.penstock.stores.postgres.PostgresConnections;
import io.penstock.stores.sql.Sql;
import io.penstock.stores.sql.SqlConnection;
import java.sql.Connection;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.postgresql.PGProperty;

/** The connections of one reader of the log, which end together. */
final class Server implements AutoCloseable {
  private final StoreSettings settings;
  private final List<SqlConnection> connections = new CopyOnWriteArrayList<>();
  private final SqlConnection catalog;
  private final int version;

  Server(Settings all) {
    settings = StoreSettings.from(all);
    catalog = open();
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

  String quotedUser() {
    return catalog.query("SELECT current_user", row -> Sql.quote(row.getString(1))).get(0);
  }

  SqlConnection open() {
    return keep(PostgresConnections.open(settings));
  }

  SqlConnection openForReplication() {
    return keep(
        PostgresConnections.open(
            settings,
            properties -> {
              PGProperty.REPLICATION.set(properties, "database");
              PGProperty.ASSUME_MIN_SERVER_VERSION.set(properties, "10");
              PGProperty.PREFER_QUERY_MODE.set(properties, "simple");
            }));
  }

  void abort() {
    connections.forEach(SqlConnection::abortInBackground);
  }

  @Override
  public void close() {
    connections.forEach(SqlConnection::close);
  }

  private SqlConnection keep(SqlConnection connection) {
    connections.add(connection);
    return connection;
  }
}
