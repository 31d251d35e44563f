package io.penstock.testing.clickhouse;

import static io.penstock.testing.fixture.Spelling.row;
import static org.assertj.core.api.Assertions.assertThat;

import io.penstock.testing.contract.MirrorScenario;
import org.junit.jupiter.api.Test;

/** Mirrors that a table which only replaces rows by its sorting key cannot keep. */
class ClickHouseMirrorsIT extends MirrorScenario<ClickHouseFixture> {
  ClickHouseMirrorsIT() {
    super(new ClickHouseFixture());
    sink.tolerateErrors();
  }

  @Test
  void refusesASortingKeyThatIsWiderThanTheSourcesKey() {
    createTable("ORDER BY (id, due)");
    create("t", 1, "{'id':1,'due':'2026-01-01'}");

    assertThat(sink.loadUntilFailure()).contains("cannot be changed by key", "ORDER BY (`id`)");
  }

  @Test
  void keepsOneRowThoughAnUpdateMovesItToAnotherPartition() {
    createTable("PARTITION BY toYear(due) ORDER BY id");
    create("t", 1, "{'id':1,'due':'2026-01-01'}");
    create("t", 2, "{'id':2,'due':'2026-01-01'}");
    event("t", "u", "{'id':1}", null, "{'id':1,'due':'2027-01-01'}");
    delete("t", 2);

    sink.load();

    assertThat(store.query("SELECT id, toString(due) FROM t FINAL"))
        .containsExactly(row(1, "2027-01-01"));
  }

  @Test
  void stopsAtTheDeleteOfARowWithNoKey() {
    event("t", "c", null, null, "{'id':1}");
    event("t", "d", null, "{'id':1}", null);

    assertThat(
            sink.set("auto.create", true).set("cdc.schemaless.values", "plain").loadUntilFailure())
        .contains("has no key", "message.key.columns");
  }

  private void createTable(String keys) {
    store.execute(
        "CREATE TABLE t (id Int32, due Date, _version UInt64, _deleted UInt8) ENGINE = ReplacingMergeTree(_version, _deleted) "
            + keys
            + " SETTINGS non_replicated_deduplication_window = 10000, fsync_after_insert = 1, fsync_part_directory = 1");
  }
}
