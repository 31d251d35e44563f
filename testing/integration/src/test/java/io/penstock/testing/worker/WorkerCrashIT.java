package io.penstock.testing.worker;

import static io.penstock.testing.driver.DrivenSink.inBackground;
import static io.penstock.testing.fixture.Spelling.row;
import static org.assertj.core.api.Assertions.assertThat;

import io.penstock.cli.demo.cluster.Checkout;
import io.penstock.cli.demo.cluster.ConnectCluster;
import io.penstock.cli.demo.cluster.ConnectWorker;
import io.penstock.cli.demo.cluster.Kafka;
import io.penstock.cli.demo.cluster.Wait;
import io.penstock.testing.clickhouse.ClickHouseFixture;
import io.penstock.testing.driver.LongOnly;
import io.penstock.testing.servers.KafkaServer;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.LongStream;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Test;

/** Workers die and come back while records keep arriving. A view counts each row once. */
@LongOnly
class WorkerCrashIT {
  private static final Kafka KAFKA = KafkaServer.shared();
  private static final int PARTITIONS = 4;

  @Test
  void loadsEachRowOnceIntoClickHouseAndItsView() {
    try (ConnectCluster cluster = KafkaServer.connectCluster(Checkout.archive());
        ClickHouseFixture clickHouse = new ClickHouseFixture()) {
      clickHouse.create("t", "n Int64");
      clickHouse.create("counts", "c UInt64");
      clickHouse.execute(
          "CREATE MATERIALIZED VIEW counting TO counts AS SELECT count() AS c FROM t");
      ConnectWorker first = cluster.startWorker();
      Deployment sink =
          new Deployment(first, clickHouse).set("tasks.max", 2).set("commit.interval.ms", 900);
      KAFKA.createTopic(sink.name, PARTITIONS);
      sink.deploy();

      long total;
      try (Feed feed = new Feed(sink.name, 0)) {
        awaitProgress(sink);
        first.restart();
        awaitProgress(sink);
        total = feed.finish();
      }
      total = loadBesideASecondWorker(cluster, sink, total);

      assertThat(
              clickHouse.query(
                  "SELECT count(), uniqExact(n), max(n), (SELECT sum(c) FROM counts) FROM t"))
          .containsExactly(row(total, total, total - 1, total));
    }
  }

  /** The second worker takes a task, freezes until it is thrown out, wakes as a zombie and dies. */
  private static long loadBesideASecondWorker(ConnectCluster cluster, Deployment sink, long from) {
    try (Feed feed = new Feed(sink.name, from)) {
      ConnectWorker second = cluster.startWorker();
      sink.await("both workers run a task", () -> sink.workersAtWork() == 2);
      awaitProgress(sink);

      second.freeze();
      sink.await("the first worker has taken over", () -> sink.workersAtWork() == 1);
      awaitProgress(sink);
      second.thaw();
      sink.await("the second worker is back", () -> sink.workersAtWork() == 2);
      awaitProgress(sink);
      second.kill();

      long total = feed.finish();
      sink.awaitCommitted(total);
      return total;
    }
  }

  private static void awaitProgress(Deployment sink) {
    long before = KAFKA.committedBy(sink.name);
    sink.await("more rows are loaded", () -> KAFKA.committedBy(sink.name) > before + 1000);
  }

  /** Produces numbers without a break, so that there is always uncommitted work to lose. */
  private static final class Feed implements AutoCloseable {
    private final AtomicLong next;
    private final CompletableFuture<Void> producing;
    private volatile boolean finished;

    Feed(String topic, long from) {
      next = new AtomicLong(from);
      producing = inBackground(() -> produce(topic));
    }

    /** Returns the number after the last. */
    long finish() {
      close();
      return next.get();
    }

    @Override
    public void close() {
      finished = true;
      producing.join();
    }

    private void produce(String topic) {
      try (Producer<byte[], byte[]> producer = KAFKA.producer(Map.of())) {
        while (!finished) {
          LongStream.generate(next::getAndIncrement)
              .limit(400)
              .mapToObj(
                  n ->
                      producer.send(
                          new ProducerRecord<>(
                              topic, (int) (n % PARTITIONS), null, Deployment.number(n))))
              .toList()
              .forEach(Kafka::await);
          Wait.sleep(Duration.ofMillis(50));
        }
      }
    }
  }
}
