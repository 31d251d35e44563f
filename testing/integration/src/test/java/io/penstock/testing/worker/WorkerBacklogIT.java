package io.penstock.testing.worker;

import static io.penstock.testing.fixture.Spelling.row;
import static io.penstock.testing.worker.Deployment.assertNumbers;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.penstock.cli.demo.cluster.Kafka;
import io.penstock.testing.driver.LongOnly;
import io.penstock.testing.servers.PostgresDatabase;
import io.penstock.testing.servers.TcpProxy;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

/** A backlog of twice the worker's heap, for a store that takes it slowly. */
class WorkerBacklogIT extends WorkerScenario {
  private static final int RECORDS = 100_000;
  private static final String LARGE = "x".repeat(900_000);
  private static final String SMALL = "x".repeat(1_000);

  @Test
  @LongOnly
  void finishesWithinTheHeap() {
    store.execute("CREATE TABLE t (n bigint, pad text)");
    KAFKA.createFilledTopic(
        sink.name,
        200,
        RECORDS,
        n -> ("{\"n\":" + n + ",\"pad\":\"" + pad(n) + "\"}").getBytes(UTF_8));
    PostgresDatabase database = store.database();

    try (TcpProxy proxy = new TcpProxy(database.host(), database.port())) {
      proxy.limitBandwidth(20_000_000);
      sink.settings.putAll(database.at(proxy.host(), proxy.port()).settings());
      sink.settings.remove("commit.interval.ms");
      sink.deploy().awaitCommitted(RECORDS);
    }

    assertNumbers(store, 0, RECORDS);
    assertThat(store.values("SELECT sum(octet_length(pad)) FROM t"))
        .isEqualTo(row(LongStream.range(0, RECORDS).map(n -> pad(n).length()).sum()));
    Kafka.await(KAFKA.admin().deleteTopics(List.of(sink.name)).all());
  }

  @Test
  @LongOnly
  void fourTasksLoadDocumentsOfManySmallObjects() {
    store.execute("CREATE TABLE t (n bigint, doc json)");
    String doc = "[" + "{\"a\":1},".repeat(99_999) + "{\"a\":1}]";
    KAFKA.createFilledTopic(
        sink.name, 4, 48, n -> ("{\"n\":" + n + ",\"doc\":" + doc + "}").getBytes(UTF_8));

    sink.set("tasks.max", "4").deploy().awaitCommitted(48);

    assertNumbers(store, 0, 48);
    assertThat(store.values("SELECT DISTINCT doc::text FROM t")).isEqualTo(row(doc));
  }

  private static String pad(long n) {
    return n % 199 == 0 ? LARGE : SMALL;
  }
}
