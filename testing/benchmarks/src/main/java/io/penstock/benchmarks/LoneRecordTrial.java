package io.penstock.benchmarks;

import io.penstock.benchmarks.shape.Shape;
import io.penstock.benchmarks.shape.ShapeRows;
import io.penstock.benchmarks.shape.ShapeTables;
import io.penstock.cli.demo.cluster.ConnectWorker;
import io.penstock.cli.demo.cluster.Kafka;
import io.penstock.cli.demo.cluster.Wait;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;

/** Times single records on their way to the table, and then the CPU of the idle tasks. */
public final class LoneRecordTrial implements Scenario.Trial {
  private static final String NAME = "lone";
  private static final int RECORDS = 10;
  private static final Duration IDLE = Duration.ofSeconds(10);

  private final Stage stage;
  private final ConnectWorker worker;
  private final Map<String, String> settings;
  private final ShapeTables tables;
  private final ShapeRows rows;

  public LoneRecordTrial(
      Stage stage,
      ConnectWorker worker,
      Map<String, String> settings,
      ShapeTables tables,
      Shape shape) {
    this.stage = stage;
    this.worker = worker;
    this.settings = new HashMap<>(settings);
    this.settings.put("topics", NAME);
    this.tables = tables;
    this.rows = new ShapeRows(shape);
  }

  @Override
  public String contender() {
    return "Penstock on one record at a time";
  }

  @Override
  public Measurement run() {
    tables.emptied();
    stage.kafka().createTopic(NAME, Stage.PARTITIONS);
    worker.rest().deploy(NAME, settings);
    long[] millis;
    try (Producer<byte[], byte[]> producer = stage.kafka().producer(Map.of("linger.ms", "0"))) {
      millisToLoad(producer, 0);
      millis =
          IntStream.rangeClosed(1, RECORDS)
              .mapToLong(row -> millisToLoad(producer, row))
              .sorted()
              .toArray();
    }
    double withTasks = idleShare();
    worker.rest().delete(NAME);
    String remark =
        "a record takes %d ms, %d at most; idle, the worker uses %.1f%% of a core with %d tasks and %.1f%% with none"
            .formatted(
                millis[RECORDS / 2],
                millis[RECORDS - 1],
                100 * withTasks,
                Stage.TASKS,
                100 * idleShare());
    return new Measurement(1000.0 / millis[RECORDS / 2], Map.of(), List.of(remark));
  }

  private long millisToLoad(Producer<byte[], byte[]> producer, int row) {
    long start = System.nanoTime();
    Kafka.await(
        producer.send(new ProducerRecord<>(NAME, row % Stage.PARTITIONS, null, rows.json(row))));
    Wait.until("the record is loaded", Duration.ofMillis(5), () -> tables.count() > row);
    return Duration.ofNanos(System.nanoTime() - start).toMillis();
  }

  private double idleShare() {
    Wait.sleep(Duration.ofSeconds(2));
    Duration before = worker.cpuTime();
    Wait.sleep(IDLE);
    return (double) worker.cpuTime().minus(before).toNanos() / IDLE.toNanos();
  }
}
