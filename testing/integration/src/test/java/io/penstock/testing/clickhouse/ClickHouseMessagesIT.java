package io.penstock.testing.clickhouse;

import static io.penstock.testing.fixture.Spelling.row;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

/** Upserts from messages of several rows, which all have their message's offset as a version. */
class ClickHouseMessagesIT extends ClickHouseScenario {
  @Test
  void theLastRowOfAKeyWinsOrTheMessageIsRejected() {
    store.execute(
        "CREATE TABLE t (id UInt32, v String, q Int32 DEFAULT 5, ver UInt64)"
            + " ENGINE = ReplacingMergeTree(ver) ORDER BY id"
            + ClickHouseFixture.WINDOW);
    produce(
        "[{'id':1,'v':'first'},{'id':2,'v':'only','q':2},{'id':1,'v':'last'}]",
        "[{'id':3,'v':'first','q':1},{'id':3,'v':'last'}]");

    sink.set("insert.mode", "upsert").set("partial.updates", false).tolerateErrors().load();

    assertThat(store.query("SELECT id, v, q FROM t FINAL ORDER BY id"))
        .containsExactly(row(1, "last", 5), row(2, "only", 2));
    assertOneDeadLetter("cannot order them");
  }
}
