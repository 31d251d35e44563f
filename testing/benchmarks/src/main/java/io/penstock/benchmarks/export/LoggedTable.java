package io.penstock.benchmarks.export;

import io.penstock.benchmarks.store.CopyFiles;
import io.penstock.benchmarks.store.PostgresEvents;
import io.penstock.cli.demo.Event;
import io.penstock.testing.servers.PostgresDatabase;
import io.penstock.testing.servers.PostgresServer;
import java.util.List;
import java.util.stream.Stream;

/** A PostgreSQL server whose log can be read, with a table that is filled in several ways. */
final class LoggedTable {
  static final String NAME = "public.events";
  static final List<String> SETTINGS =
      Stream.concat(
              PostgresEvents.SETTINGS.stream(),
              Stream.of("wal_level=logical", "max_replication_slots=100"))
          .toList();

  private static final int LARGE_TRANSACTION = 100_000;

  private final PostgresServer server = PostgresServer.start(SETTINGS);
  private final PostgresDatabase database = server.newDatabase();

  /** The events wait in a table that the log does not see. */
  LoggedTable(int mostRows) {
    System.out.printf("  preparing %,d events%n", mostRows);
    database.execute("CREATE UNLOGGED TABLE prepared (" + Event.COLUMNS + ")");
    new CopyFiles(database, mostRows, 1, Event::withId).sendTo("prepared").join();
    database.execute("CREATE INDEX ON prepared USING brin (id)", "ANALYZE prepared");
  }

  PostgresDatabase database() {
    return database;
  }

  ExportInput input(int rows) {
    return new ExportInput(
        database.settings(), List.of(NAME), rows, PostgresEvents.cpuClocks(server));
  }

  /** Makes the table anew, with its primary key on {@code id}. */
  void create(String columns) {
    dropSlots("%");
    database.execute(
        "DROP TABLE IF EXISTS " + NAME,
        "CREATE TABLE " + NAME + " (" + columns + ", PRIMARY KEY (id))");
  }

  void insertInLargeTransactions(int rows) {
    commitEach(
        "low IN 0..%d BY %d".formatted(rows - 1, LARGE_TRANSACTION),
        "SELECT * FROM prepared WHERE id >= low AND id < least(low + %d, %d)"
            .formatted(LARGE_TRANSACTION, rows));
  }

  void insertOneByOne(int rows) {
    commitEach("event IN SELECT * FROM prepared WHERE id < " + rows, "VALUES (event.*)");
  }

  void insertIdsAtOnce(int rows) {
    database.execute("INSERT INTO %s SELECT generate_series(0, %d)".formatted(NAME, rows - 1));
  }

  /** Spares the first reader the cost of marking the rows as committed. */
  void freeze() {
    database.execute("VACUUM (FREEZE, ANALYZE) " + NAME);
  }

  /** Drops the slots whose names are like the pattern, once their readers have gone. */
  void dropSlots(String pattern) {
    String slots = " FROM pg_replication_slots WHERE slot_name LIKE '" + pattern + "'";
    database.execute(
        "SELECT pg_terminate_backend(active_pid, 10000)" + slots + " AND active",
        "SELECT pg_drop_replication_slot(slot_name)" + slots);
  }

  private void commitEach(String loop, String rows) {
    database.execute(
        "SET synchronous_commit = off",
        "DO $$ DECLARE event prepared; BEGIN FOR %s LOOP INSERT INTO %s %s; COMMIT; END LOOP; END $$"
            .formatted(loop, NAME, rows),
        "CHECKPOINT");
  }
}
