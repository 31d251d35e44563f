package io.penstock.testing.worker;

import static io.penstock.testing.fixture.Spelling.row;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.penstock.cli.demo.cluster.Checkout;
import io.penstock.cli.demo.cluster.ConnectCluster;
import io.penstock.testing.postgres.PostgresFixture;
import io.penstock.testing.servers.KafkaServer;
import java.util.Collections;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

/** Has a worker of its own, which exits if its heap runs out. */
@EnabledIfSystemProperty(named = "long", matches = "true")
class WorkerMemoryIT {
  private static final int RECORDS = 24;
  private static final String LIST =
      "[" + String.join(",", Collections.nCopies(100_000, "{\"a\":1}")) + "]";

  /** The converter makes about 17 MB of each message, which no parser may keep. */
  @Test
  void fourTasksLoadConvertedMessagesOfManySmallObjects() {
    try (PostgresFixture store = new PostgresFixture();
        ConnectCluster cluster = KafkaServer.connectCluster(Checkout.archive()).heap("256m")) {
      store.execute("CREATE TABLE t (n bigint PRIMARY KEY, doc jsonb)");
      Deployment sink = new Deployment(cluster.startWorker(), store);
      KafkaServer.shared()
          .createFilledTopic(
              sink.name,
              4,
              RECORDS,
              n -> ("{\"n\":" + n + ",\"doc\":" + LIST + "}").getBytes(UTF_8));

      sink.set("tasks.max", 4).convertJson().set("value.converter.schemas.enable", false);
      sink.deploy().awaitCommitted(RECORDS);

      assertThat(store.query("SELECT count(*) FROM t WHERE doc = '" + LIST + "'"))
          .containsExactly(row(RECORDS));
    }
  }
}
