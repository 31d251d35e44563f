package io.penstock.testing.worker;

import static io.penstock.testing.fixture.Spelling.row;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.penstock.cli.demo.cluster.Checkout;
import io.penstock.cli.demo.cluster.ConnectWorker;
import io.penstock.cli.demo.cluster.Kafka;
import io.penstock.cli.demo.cluster.StackException;
import io.penstock.cli.demo.cluster.Wait;
import io.penstock.testing.driver.LongOnly;
import io.penstock.testing.parquet.ParquetFixture;
import io.penstock.testing.servers.KafkaServer;
import io.penstock.testing.servers.Lake;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.List;
import java.util.SplittableRandom;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.errors.GroupIdNotFoundException;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;

/** The Parquet store in the full archive, on a real worker with a 256 MB heap. */
class ParquetWorkerIT {
  private static final Kafka KAFKA = KafkaServer.shared();
  private static final ConnectWorker WORKER =
      KafkaServer.connectCluster(Checkout.fullArchive()).heap("256m").startWorker();

  private static final String BACKLOG = "parquet-backlog";
  private static final int DAYS = 3000;

  /** They average 10 kB. */
  private static final int RECORDS = Integer.getInteger("backlog.megabytes", 350) * 100;

  private static boolean backlogIsThere;

  @AfterAll
  static void stopTheWorker() {
    WORKER.close();
  }

  @Test
  void flushesAQuietTopicOnItsTimerAndRepeatsNothingAfterAKill() {
    try (ParquetFixture store = new ParquetFixture(Lake.Kind.HDFS);
        Deployment sink = new Deployment(WORKER, store)) {
      sink.set("auto.create", true)
          .set("commit.interval.ms", 1000)
          .set("column.at.source", "timestamp")
          .set("parquet.partition.by", "hour=hour(at)");
      sink.fill(Deployment.numbers(0, 3))
          .deploy()
          .await("a file is published", () -> !store.files("t").isEmpty());

      WORKER.kill();
      // As if the kill had come before Kafka had heard of the commit.
      Wait.until("the group has no offset", () -> deletesGroupOf(sink));
      long nextHour = Instant.now().plus(Duration.ofMinutes(60)).toEpochMilli() - 1000;
      sink.send(
          Deployment.numbers(3, 7).stream()
              .map(value -> new ProducerRecord<byte[], byte[]>(sink.name, 0, nextHour, null, value))
              .toList());
      WORKER.restart();
      sink.awaitCommitted(7);

      assertThat(store.query("SELECT count(*), count(DISTINCT n) FROM " + store.source("t")))
          .containsExactly(row(7, 7));
    }
  }

  @Test
  @LongOnly
  void loadsABacklogOfManyPartitionsAndDaysThatIsLargerThanTheHeap() {
    try (ParquetFixture store = new ParquetFixture(Lake.Kind.LOCAL);
        Deployment sink = ofTheBacklog(store)) {
      sink.set("commit.rows", RECORDS)
          .set("parquet.partition.by", "day")
          .deploy()
          .awaitCommitted(RECORDS);

      assertThat(store.files("t")).hasSize(DAYS);
      assertThat(
              store.query(
                  "SELECT count(*), count(DISTINCT n) FROM "
                      + store.source("t")
                      + " WHERE day = n % "
                      + DAYS))
          .containsExactly(row(RECORDS, RECORDS));
    }
  }

  @Test
  @LongOnly
  void writesAFileAsLargeAsTheHeapToS3() {
    try (ParquetFixture store = new ParquetFixture(Lake.Kind.S3);
        Deployment sink = ofTheBacklog(store)) {
      sink.deploy().await("a file is committed", () -> KAFKA.committedBy(sink.name) > 0);
      sink.stop();

      assertThat(store.files("t"))
          .isNotEmpty()
          .allSatisfy(file -> assertThat(file.size()).isBetween(256L << 20, 272L << 20));
      assertThat(
              store.query(
                  "SELECT count(*) = count(DISTINCT n), min(length(noise)) FROM "
                      + store.source("t")))
          .containsExactly(row(true, 8000));
    }
  }

  @Test
  void theSmallArchiveSaysToInstallTheFullOne() {
    try (ParquetFixture store = new ParquetFixture(Lake.Kind.LOCAL)) {
      assertThatThrownBy(new Deployment(WorkerScenario.WORKER, store)::deploy)
          .hasMessageContaining("-full.zip");
    }
  }

  private static Deployment ofTheBacklog(ParquetFixture store) {
    if (!backlogIsThere) {
      SplittableRandom random = new SplittableRandom(1);
      KAFKA.createFilledTopic(
          BACKLOG,
          200,
          RECORDS,
          n -> {
            byte[] noise = new byte[n % 451 == 0 ? 675_000 : 6000];
            random.nextBytes(noise);
            return "{\"n\":%d,\"day\":%d,\"noise\":\"%s\"}"
                .formatted(n, n % DAYS, Base64.getEncoder().encodeToString(noise))
                .getBytes(UTF_8);
          });
      backlogIsThere = true;
    }
    Deployment sink = new Deployment(WORKER, store).set("topics", BACKLOG).set("auto.create", true);
    return sink.set("commit.interval.ms", 3_600_000);
  }

  /** That fails until the dead worker's session has ended. */
  private static boolean deletesGroupOf(Deployment sink) {
    try {
      Kafka.await(KAFKA.admin().deleteConsumerGroups(List.of("connect-" + sink.name)).all());
      return true;
    } catch (StackException e) {
      return e.getCause().getCause() instanceof GroupIdNotFoundException;
    }
  }
}
