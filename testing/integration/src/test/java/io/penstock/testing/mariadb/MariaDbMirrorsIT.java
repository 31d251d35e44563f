package io.penstock.testing.mariadb;

import static io.penstock.testing.fixture.Spelling.row;
import static org.assertj.core.api.Assertions.assertThat;

import io.penstock.testing.contract.MirrorScenario;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Mirrors that meet MariaDB's collations, grants and bulk paths. */
class MariaDbMirrorsIT extends MirrorScenario<MariaDbFixture> {
  MariaDbMirrorsIT() {
    super(new MariaDbFixture());
  }

  @Test
  void deletesTheVeryRowThoughTheCollationTakesOthersForEqual() {
    store.execute("CREATE TABLE t (s VARCHAR(9) COLLATE latin1_swedish_ci)");
    List.of("e", "E", "é", "e ").forEach(s -> event("t", "c", null, null, "{'s':'" + s + "'}"));
    List.of("é", "e ").forEach(s -> event("t", "d", null, "{'s':'" + s + "'}", null));

    sink.load();

    assertThat(store.values("SELECT s FROM t")).containsExactlyInAnyOrder("e", "E");
  }

  @Test
  void suspendsForeignKeysWithNoGrantAndNotForTheUsersSql() {
    store.execute(
        "CREATE TABLE parents (id INT PRIMARY KEY)",
        "CREATE TABLE t (id INT PRIMARY KEY, parent INT, FOREIGN KEY (parent) REFERENCES parents (id))");
    IntStream.range(1, 3000).forEach(id -> create("t", id, "{'id':" + id + ",'parent':7}"));
    sink.set(store.newUser("SELECT, INSERT, UPDATE, DELETE"))
        .set("delivery.guarantee", "at_least_once")
        .set("commit.rows", 600)
        .set("block.rows", 600);

    sink.set(
            "commit.sql",
            "INSERT INTO t VALUES (0, NULLIF(1, @@foreign_key_checks)) ON DUPLICATE KEY UPDATE parent = VALUES(parent)")
        .load();

    assertThat(store.rows("t")).hasSize(3000).contains(row(0, null));
  }
}
