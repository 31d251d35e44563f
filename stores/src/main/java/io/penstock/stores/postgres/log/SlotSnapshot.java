package io.penstock.stores.postgres.log;

import io.penstock.spi.export.Relation;
import io.penstock.spi.failure.FatalException;
import io.penstock.spi.failure.OutageException;
import io.penstock.spi.log.LogChange;
import io.penstock.spi.log.LogSnapshot;
import io.penstock.spi.log.LogTable;
import io.penstock.spi.store.TableName;
import io.penstock.stores.postgres.PostgresErrors;
import io.penstock.stores.postgres.export.PostgresRelation;
import io.penstock.stores.sql.Sql;
import io.penstock.stores.sql.SqlConnection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.stream.Collectors;

/**
 * A snapshot whose address is exact, because it comes with the making of a temporary slot. A
 * transaction of its own keeps it, and keeps its tables from being altered.
 */
final class SlotSnapshot implements LogSnapshot {
  /** A table's files. One that is rewritten after the snapshot would look empty in it. */
  private static final String STORAGE =
      """
      SELECT c.oid::text || ':' || relfilenode FROM pg_catalog.pg_class c
      WHERE relkind = 'r' AND c.oid IN (
        SELECT ?::oid UNION SELECT relid FROM pg_catalog.pg_partition_tree(?::oid))
      ORDER BY 1
      """;

  private final SqlConnection holder;
  private final Map<TableName, Relation> relations = new HashMap<>();
  private final String database;
  private final long address;
  private final long takenMicros;
  private final String name;

  SlotSnapshot(Server server, LogTables catalog, List<LogTable> tables, Runnable keepAlive) {
    database = server.database();
    holder = server.open();
    try (SqlConnection replication = server.openForReplication()) {
      record Made(long address, String snapshot) {}
      replication.execute("SET idle_in_transaction_session_timeout = 0");
      Made made =
          server.makeSlot(
              () ->
                  replication
                      .query(
                          "CREATE_REPLICATION_SLOT penstock_snapshot_%s TEMPORARY LOGICAL pgoutput EXPORT_SNAPSHOT"
                              .formatted(UUID.randomUUID().toString().replace("-", "")),
                          row ->
                              new Made(
                                  History.address(row.getString("consistent_point")),
                                  row.getString("snapshot_name")))
                      .get(0));
      address = made.address();
      holder.begin();
      holder.execute(
          """
          SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY; SET TRANSACTION SNAPSHOT %s;
          SET LOCAL idle_in_transaction_session_timeout = 0; SET LOCAL lock_timeout = '10s'
          """
              .formatted(PostgresRelation.string(made.snapshot())));
    }
    takenMicros = 1000 * System.currentTimeMillis();
    keepAlive.run();
    lock(tables);
    for (LogTable table : tables) {
      keepAlive.run();
      requireUnchanged(server, catalog, table);
    }
    name = holder.query("SELECT pg_catalog.pg_export_snapshot()", row -> row.getString(1)).get(0);
  }

  @Override
  public String name() {
    return name;
  }

  @Override
  public long address() {
    return address;
  }

  @Override
  public Relation table(TableName table) {
    return Objects.requireNonNull(relations.get(table));
  }

  @Override
  public void describe(LogChange change) {
    change.database(database);
    change.transaction(0, takenMicros, 0);
  }

  @Override
  public boolean isInTheWay() {
    return !holder
        .query(
            "SELECT FROM pg_catalog.pg_locks WHERE NOT granted AND pg_catalog.pg_backend_pid() = ANY (pg_catalog.pg_blocking_pids(pid))",
            row -> true)
        .isEmpty();
  }

  @Override
  public void close() {
    holder.close();
  }

  /** The lock cannot come first: making a slot waits for any schema change that waits for it. */
  private void lock(List<LogTable> tables) {
    try {
      holder.execute(
          tables.stream()
              .map(table -> "SELECT FROM " + Sql.quote(table.name()) + " LIMIT 0")
              .collect(Collectors.joining("; ")));
    } catch (FatalException e) {
      if (PostgresErrors.hasCode(e, "42P01") || PostgresErrors.hasCode(e, "3F000")) {
        throw new OutageException("A table was dropped or renamed as its snapshot began", e);
      }
      throw e;
    }
  }

  private void requireUnchanged(Server server, LogTables catalog, LogTable table) {
    String quoted = Sql.quote(table.name());
    List<LogRelation.Column> columns = catalog.columns(holder, table.id());
    if (!server.holds("pg_catalog.to_regclass(?)::oid = ?::oid", quoted, table.id())
        || !columns.equals(catalog.columns(server.catalog(), table.id()))
        || !storage(holder, table).equals(storage(server.catalog(), table))) {
      throw new OutageException("Table " + table.name() + " was altered as its snapshot began");
    }
    relations.put(table.name(), LogRelation.of(table.name(), columns, table.key()));
  }

  private static List<String> storage(SqlConnection connection, LogTable table) {
    return connection.query(STORAGE, row -> row.getString(1), table.id(), table.id());
  }
}
