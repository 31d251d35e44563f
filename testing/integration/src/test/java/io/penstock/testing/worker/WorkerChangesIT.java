package io.penstock.testing.worker;

import static io.penstock.testing.fixture.Spelling.row;
import static org.assertj.core.api.Assertions.assertThat;

import io.penstock.cli.demo.cluster.Kafka;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Test;

/** Change streams and moves from other sinks, on a real worker. */
class WorkerChangesIT extends WorkerScenario {
  private static final int TABLES = 40;

  @Test
  void mirrorsFortyTablesOverOneConnectionForEachTask() {
    List<ProducerRecord<byte[], byte[]>> events = new ArrayList<>();
    for (int table = 0; table < TABLES; table++) {
      KAFKA.createTopic(topicOf(table), 1);
      events.add(event(table, 1, "'op':'r','after':{'id':1,'n':0}"));
      events.add(event(table, 2, "'op':'c','after':{'id':2,'n':0}"));
      events.add(event(table, 1, "'op':'u','after':{'id':1,'n':" + table + "}"));
      events.add(event(table, 2, "'op':'d','before':{'id':2}"));
    }
    sink.send(events);
    sink.settings.remove("topics");

    sink.set("topics.regex", sink.name + "\\.shop\\..*")
        .set("cdc.format", "debezium")
        .set("cdc.schemaless.values", "plain")
        .set("table.name.format", "${source.table}")
        .set("auto.create", true)
        .set("tasks.max", 2)
        .deploy();
    AtomicInteger mostConnections = new AtomicInteger();
    sink.await("the first events are loaded", () -> KAFKA.committedBy(sink.name) > 0);
    sink.await(
        "all events are loaded",
        () -> {
          mostConnections.accumulateAndGet(
              store
                  .query(
                      "SELECT 1 FROM pg_stat_activity WHERE datname = current_database() AND application_name = 'penstock'")
                  .size(),
              Math::max);
          return KAFKA.committedBy(sink.name) == events.size();
        });

    for (int table = 0; table < TABLES; table++) {
      assertThat(store.rows("table" + table, "id", "n")).containsExactly(row(1, table));
    }
    // In a rebalance, a task's old connection may still be closing.
    assertThat(mostConnections).hasValueBetween(1, 4);
  }

  @Test
  void goesOnFromTheGroupOfTheConnectorThatItReplaces() {
    sink.fill(Deployment.numbers(0, 100));
    Kafka.await(
        KAFKA
            .admin()
            .alterConsumerGroupOffsets(
                "old-" + sink.name, Map.of(sink.partition, new OffsetAndMetadata(60)))
            .all());
    store.execute("CREATE TABLE t (n bigint)");

    sink.set("consumer.override.group.id", "old-" + sink.name).deploy();
    sink.await("rows are loaded", () -> store.rows("t").size() >= 40);

    Deployment.assertNumbers(store, 60, 100);
  }

  private String topicOf(int table) {
    return sink.name + ".shop.table" + table;
  }

  private ProducerRecord<byte[], byte[]> event(int table, int id, String fields) {
    List<byte[]> parts =
        Deployment.json(
            "{'id':" + id + "}", "{'source':{'table':'table" + table + "'}," + fields + "}");
    return new ProducerRecord<>(topicOf(table), parts.get(0), parts.get(1));
  }
}
