package io.penstock.testing.worker;

import static io.penstock.testing.fixture.Spelling.row;
import static io.penstock.testing.worker.Deployment.assertNumbers;
import static io.penstock.testing.worker.Deployment.number;
import static io.penstock.testing.worker.Deployment.numbers;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.penstock.cli.demo.cluster.Kafka;
import io.penstock.testing.driver.Effort;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Offsets against a real broker: gaps, transforms, resets and logs that change. */
class WorkerOffsetsIT extends WorkerScenario {
  @BeforeEach
  void createTable() {
    store.execute("CREATE TABLE t (n bigint)");
  }

  @Test
  void commitsALoneRecordOnAnIdleTopic() {
    sink.set("commit.interval.ms", 500).fill(numbers(0, 1)).deploy().awaitCommitted(1);

    sink.append(numbers(1, 2));
    sink.awaitCommitted(2);

    assertNumbers(store, 0, 2);
  }

  @Test
  void leavesOutAbortedTransactions() {
    sink.fill(numbers(0, 1));
    try (Producer<byte[], byte[]> producer =
        KAFKA.producer(Map.of("transactional.id", sink.name))) {
      producer.initTransactions();
      for (long n : new long[] {77, 1, 78, 2}) {
        producer.beginTransaction();
        Kafka.await(producer.send(new ProducerRecord<>(sink.name, number(n))));
        if (n > 2) {
          producer.abortTransaction();
        } else {
          producer.commitTransaction();
        }
      }
    }

    sink.deploy().await("the last row is stored", () -> store.rows("t").contains(row(2)));

    assertNumbers(store, 0, 3);
  }

  @Test
  void commitsTheOriginalTopicsPastRenamedAndFilteredRecords() {
    String other = sink.name + "-b";
    KAFKA.createFilledTopic(other, 1, 10, i -> number(10 + i));
    sink.fill(numbers(0, 5))
        .set("topics", sink.name + "," + other)
        .set("table.name.format", "${topic}")
        .set("transforms", "rename,drop")
        .set("transforms.rename.type", "org.apache.kafka.connect.transforms.RegexRouter")
        .set("transforms.rename.regex", ".*")
        .set("transforms.rename.replacement", "t")
        .set("transforms.drop.type", "org.apache.kafka.connect.transforms.Filter")
        .set("transforms.drop.predicate", "empty")
        .set("predicates", "empty")
        .set(
            "predicates.empty.type",
            "org.apache.kafka.connect.transforms.predicates.RecordIsTombstone");
    sink.deploy().awaitCommitted(15);
    sink.stop();

    sink.append(numbers(5, 10));
    sink.append(Collections.nCopies(1000, null));
    WORKER.rest().resume(sink.name);
    sink.awaitCommitted(1020);

    assertNumbers(store, 0, 20);
    assertThat(WORKER.rest().offsets(sink.name))
        .isEqualTo(Map.of(sink.partition, 1010L, new TopicPartition(other, 0), 10L));
  }

  @Test
  void replaysOnConnectsOffsetCallsButNotOnARewindOfTheGroupAlone() {
    loadAHundredAndStop();

    store.emptyTable("t");
    WORKER.rest().resetOffsets(sink.name);
    resumeUntil(100);
    assertNumbers(store, 0, 100);
    sink.stop();

    store.emptyTable("t");
    WORKER.rest().alterOffset(sink.name, sink.partition, 40);
    resumeUntil(100);
    assertNumbers(store, 40, 100);
    sink.stop();

    Kafka.await(
        KAFKA
            .admin()
            .alterConsumerGroupOffsets(
                "connect-" + sink.name, Map.of(sink.partition, new OffsetAndMetadata(0)))
            .all());
    resumeUntil(100);
    assertNumbers(store, 40, 100);
    assertThat(WORKER.log()).contains(sink.partition + " resumes at stored offset 100");
  }

  @ParameterizedTest
  @CsvSource({"30,false", "150,false", "30,true", "150,true"})
  void stopsAtARecreatedTopicUntilOffsetsAreReset(int records, boolean withAdminClient) {
    assumeTrue(Effort.LONG || records == 150);
    if (withAdminClient) {
      sink.set("kafka.admin.bootstrap.servers", KAFKA.bootstrapServers());
    }
    loadAHundredAndStop();
    Kafka.await(KAFKA.admin().deleteTopics(List.of(sink.name)).all());
    sink.fill(numbers(100, 100 + records));

    WORKER.rest().resume(sink.name);
    assertThat(sink.awaitFailure()).contains("re-created", "DELETE /connectors/");
    assertNumbers(store, 0, 100);

    sink.stop();
    WORKER.rest().resetOffsets(sink.name);
    resumeUntil(records);
    assertNumbers(store, 0, 100 + records);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void reportsExpiredRecordsAndLoadsWhatIsLeft(boolean withAdminClient) {
    if (withAdminClient) {
      sink.set("kafka.admin.bootstrap.servers", KAFKA.bootstrapServers());
    }
    loadAHundredAndStop();
    sink.append(numbers(1000, 1040));
    sink.append(numbers(100, 110));
    Kafka.await(
        KAFKA
            .admin()
            .deleteRecords(Map.of(sink.partition, RecordsToDelete.beforeOffset(140)))
            .all());

    resumeUntil(150);

    assertNumbers(store, 0, 110);
    assertThat(WORKER.log()).contains("Offsets 100 to 139 of " + sink.partition);
  }

  private void loadAHundredAndStop() {
    sink.fill(numbers(0, 100)).deploy().awaitCommitted(100);
    sink.stop();
  }

  private void resumeUntil(long offset) {
    WORKER.rest().resume(sink.name);
    sink.awaitCommitted(offset);
  }
}
