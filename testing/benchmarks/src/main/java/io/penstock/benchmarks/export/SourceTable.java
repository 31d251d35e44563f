package io.penstock.benchmarks.export;

import io.penstock.benchmarks.store.CopyFiles;
import io.penstock.benchmarks.store.PostgresEvents;
import io.penstock.cli.demo.Event;
import io.penstock.testing.servers.PostgresDatabase;
import io.penstock.testing.servers.PostgresServer;
import java.util.List;

/** A PostgreSQL server with a table of events to export, stored in the order of its primary key. */
final class SourceTable {
  private final PostgresServer server = PostgresServer.start(PostgresEvents.SETTINGS);
  private final PostgresDatabase database = server.newDatabase();
  private final int rows;

  SourceTable(int rows) {
    this.rows = rows;
    System.out.printf("  filling a table with %,d events%n", rows);
    String table = PostgresEvents.TABLE;
    database.execute("CREATE UNLOGGED TABLE " + table + " (" + Event.COLUMNS + ")");
    new CopyFiles(database, rows, 1, Event::withId).sendTo(table).join();
    database.execute(
        "ALTER TABLE " + table + " ADD PRIMARY KEY (id)",
        "VACUUM (FREEZE, ANALYZE) " + table,
        "CHECKPOINT");
  }

  int rows() {
    return rows;
  }

  PostgresDatabase database() {
    return database;
  }

  ExportInput input() {
    return new ExportInput(
        database.settings(), List.of(PostgresEvents.TABLE), rows, PostgresEvents.cpuClocks(server));
  }
}
