package io.penstock.testing.contract;

import io.penstock.testing.fixture.StoreFixture;
import org.apache.kafka.common.TopicPartition;

/**
 * A driven test that mirrors tables from change events in plain JSON, with a topic for each table.
 */
public abstract class MirrorScenario<F extends StoreFixture> extends SinkScenario<F> {
  protected String connector = "postgresql";

  protected MirrorScenario(F store) {
    super(store);
    sink.set("cdc.format", "debezium")
        .set("key.format", "json")
        .set("key.converter", "org.apache.kafka.connect.converters.ByteArrayConverter");
  }

  protected static TopicPartition topicOf(String table) {
    return new TopicPartition(table, 0);
  }

  /** Sends an event and, after a delete, its tombstone. The key and the rows are JSON or null. */
  protected void event(String table, String op, String key, String before, String after) {
    produceKeyed(
        topicOf(table),
        key,
        "{'op':'%s','source':{'connector':'%s','table':'%s'},'before':%s,'after':%s}"
            .formatted(op, connector, table, before, after));
    if (op.equals("d")) {
      produceKeyed(topicOf(table), key, null);
    }
  }

  protected void create(String table, int id, String row) {
    event(table, "c", "{'id':" + id + "}", null, row);
  }

  protected void delete(String table, int id) {
    event(table, "d", "{'id':" + id + "}", "{'id':" + id + "}", null);
  }

  /** Loads all that one table's topic has, and nothing of the others. */
  protected void catchUp(String table) {
    sink.startTask().assign(topicOf(table)).drain().stop();
  }
}
