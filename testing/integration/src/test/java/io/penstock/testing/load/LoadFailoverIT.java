package io.penstock.testing.load;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class LoadFailoverIT extends PostgresLoadScenario {
  /** One more than a load claims at once. */
  private static final int FILES = 201;

  @Test
  void aLoadFailsIfTheStoreLosesFilesThatItHadFinished() {
    createTable();
    for (int id = 1; id <= FILES; id++) {
      file("in/%03d.csv".formatted(id), csv(id, id));
    }
    // The last file's row takes the database back to before the other files were committed.
    store.execute(
        "CREATE FUNCTION go_back() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN"
            + " UPDATE penstock_offsets SET next_offset = NULL, fingerprint = NULL"
            + " WHERE loaded_tables <> '[]' AND topic LIKE '%.csv';"
            + " DELETE FROM t WHERE id < NEW.id; RETURN NULL; END $$",
        "CREATE TRIGGER go_back AFTER INSERT ON t FOR EACH ROW WHEN (NEW.id = "
            + FILES
            + ") EXECUTE FUNCTION go_back()");

    assertThat(load(folder.resolve("in")).failed()).contains("has lost rows", "same command");

    load(folder.resolve("in")).succeeded();
    assertEachOnce(1, FILES);
  }
}
