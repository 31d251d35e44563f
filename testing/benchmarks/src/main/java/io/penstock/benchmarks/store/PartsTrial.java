package io.penstock.benchmarks.store;

import io.penstock.benchmarks.Input;
import io.penstock.benchmarks.Measurement;
import io.penstock.benchmarks.Scenario;
import io.penstock.benchmarks.Stage;
import io.penstock.cli.demo.Event;
import io.penstock.cli.demo.cluster.ConnectWorker;
import io.penstock.cli.demo.cluster.Wait;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;

/** Counts the parts that ClickHouse makes of a steady trickle over many Kafka partitions. */
final class PartsTrial implements Scenario.Trial {
  private static final String NAME = "trickle";
  private static final int PARTITIONS = 64;
  private static final int TICKS = 200;
  private static final Duration TICK = Duration.ofMillis(100);
  private static final int ROWS_PER_TICK = 10 * PARTITIONS;

  private final Stage stage;
  private final ClickHouseEvents events;
  private final ConnectWorker worker;

  PartsTrial(Stage stage, ClickHouseEvents events) {
    this.stage = stage;
    this.events = events;
    this.worker = stage.startWorker(List.of(Stage.penstockFolder()));
  }

  @Override
  public String contender() {
    return "Penstock on a trickle over " + PARTITIONS + " partitions";
  }

  @Override
  public Measurement run() {
    events.emptyTable();
    stage.kafka().createTopic(NAME, PARTITIONS);
    Map<String, String> settings = ClickHouseInsert.settings(stage, Input.AVRO, events.database());
    settings.putAll(
        Map.of("topics", NAME, "value.format", "json", "clickhouse.pool.secret", "benchmark"));
    worker.rest().deploy(NAME, settings);
    feed(0, 1);
    long stateParts = events.partsMade("penstock_offsets");
    long parts = events.partsMade(ClickHouseEvents.TABLE);
    long start = System.nanoTime();
    feed(1, 1 + TICKS);
    double seconds = (System.nanoTime() - start) / 1e9;
    String remark =
        "%.1f parts/s in the table, %.1f in the state table"
            .formatted(
                (events.partsMade(ClickHouseEvents.TABLE) - parts) / seconds,
                (events.partsMade("penstock_offsets") - stateParts) / seconds);
    return new Measurement(TICKS * ROWS_PER_TICK / seconds, Map.of(), List.of(remark));
  }

  @Override
  public void close() {
    worker.close();
  }

  private void feed(int fromTick, int toTick) {
    try (Producer<byte[], byte[]> producer = stage.kafka().producer(Map.of("linger.ms", "5"))) {
      for (int id = fromTick * ROWS_PER_TICK; id < toTick * ROWS_PER_TICK; id++) {
        var unused =
            producer.send(
                new ProducerRecord<>(NAME, id % PARTITIONS, null, Event.withId(id).json()));
        if ((id + 1) % ROWS_PER_TICK == 0) {
          Wait.sleep(TICK);
        }
      }
    }
    Wait.until(
        "the trickle is loaded",
        () -> {
          worker.rest().checkNotFailed(NAME);
          return events.count() == (long) toTick * ROWS_PER_TICK;
        });
  }
}
