package io.penstock.testing.jdbc;

import static io.penstock.testing.fixture.Spelling.row;
import static org.assertj.core.api.Assertions.assertThat;

import io.penstock.testing.contract.MirrorScenario;
import org.junit.jupiter.api.Test;

/** SQLite's foreign keys are off unless the URL turns them on. */
class SqliteMirrorsIT extends MirrorScenario<SqliteFixture> {
  SqliteMirrorsIT() {
    super(new SqliteFixture());
    store.execute(
        "CREATE TABLE t (id INT PRIMARY KEY, parent INT REFERENCES t (id) ON DELETE CASCADE)");
    sink.set(
        "connection.url", store.settings().get("connection.url").replace("&foreign_keys=true", ""));
  }

  @Test
  void mirrorsOnlyASourceThatSendsCascadedChanges() {
    create("t", 1, "{'id':1,'parent':7}");
    sink.load();
    connector = "mariadb";
    delete("t", 1);

    assertThat(sink.loadUntilFailure()).contains("mariadb connector sends no events");
    assertThat(store.rows("t")).containsExactly(row(1, 7));
  }
}
