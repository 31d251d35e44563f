package io.penstock.testing.contract.change;

import static io.penstock.testing.fixture.ColumnSpec.Rule.KEY;
import static io.penstock.testing.fixture.ColumnType.INT32;
import static io.penstock.testing.fixture.ColumnType.TEXT;

import io.penstock.testing.contract.SinkScenario;
import io.penstock.testing.fixture.StoreFixture;

/** A driven test of a sink that upserts, and that deletes by JSON keys. */
public abstract class KeyedScenario extends SinkScenario<StoreFixture> {
  public KeyedScenario(StoreFixture store) {
    super(store);
    sink.set("insert.mode", "upsert")
        .set("delete.enabled", true)
        .set("key.format", "json")
        .set("key.converter", "org.apache.kafka.connect.converters.ByteArrayConverter");
  }

  /** Creates {@code t(id, a, b)}. */
  public void createKeyedTable() {
    store.createTable("t", INT32.named("id", KEY), TEXT.named("a"), INT32.named("b"));
  }

  public void produceTombstone(int id) {
    produceKeyed("{'id':" + id + "}", null);
  }

  /** Loads the log with a commit after so many records. */
  public void loadInBatchesOf(int records) {
    sink.set("block.rows", records)
        .set("commit.rows", records)
        .set(
            "commit.interval.ms",
            store.limits().contains(StoreFixture.Limit.UNHURRIED_COMMITS) ? 100 : NEVER)
        .load();
  }
}
