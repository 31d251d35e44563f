package io.penstock.testing.export;

import static org.junit.jupiter.api.Assumptions.assumeFalse;

import io.penstock.exporter.ExportSettings;
import io.penstock.spi.config.Settings;
import io.penstock.stores.postgres.log.PostgresLog;
import io.penstock.testing.postgres.PostgresFixture;
import io.penstock.testing.servers.PostgresServer;
import java.util.List;
import org.junit.jupiter.api.AfterEach;

/** A test of a {@link DrivenLog} on a new database. */
abstract class DrivenLogScenario {
  static final String TABLE = "CREATE TABLE t (id int PRIMARY KEY, v text)";

  final PostgresFixture store;
  final DrivenLog log;

  DrivenLogScenario() {
    this(PostgresServer.withLog());
  }

  DrivenLogScenario(PostgresServer server) {
    store = new PostgresFixture(server);
    log = new DrivenLog(store.database());
  }

  @AfterEach
  void dropSlot() {
    log.close();
    try (store) {
      PostgresLog.drop(
          new Settings(ExportSettings.definition(), store.database().settings()),
          store.database().name());
    }
  }

  boolean holds(String query) {
    return !store.query(query).isEmpty();
  }

  /** Skips a test whose own SQL is too new for the oldest release whose log can be read. */
  static void assumePostgres15(PostgresFixture store) {
    assumeFalse(
        store
            .query("SELECT 1 WHERE current_setting('server_version_num')::int >= 150000")
            .isEmpty());
  }

  List<String> published() {
    return store.values("SELECT tablename::text FROM pg_publication_tables ORDER BY 1");
  }
}
