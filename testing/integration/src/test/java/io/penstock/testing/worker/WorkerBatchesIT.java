package io.penstock.testing.worker;

import static org.assertj.core.api.Assertions.assertThat;

import io.penstock.testing.Detour;
import io.penstock.testing.driver.LongOnly;
import java.time.Duration;
import org.junit.jupiter.api.Test;

/**
 * With Connect's small polls, many partitions and a distant store, loads are still few and large.
 */
@LongOnly
class WorkerBatchesIT extends WorkerScenario {
  private static final int RECORDS = 300_000;

  @Test
  void takesTensOfLoadsAndNoRebalance() {
    store.execute("CREATE TABLE t (n bigint)");
    KAFKA.createFilledTopic(sink.name, 64, RECORDS, Deployment::number);
    try (Detour detour = new Detour(store.settings())) {
      detour.proxy().addLatency(Duration.ofMillis(10));
      sink.set("connection.url", detour.url()).settings.remove("commit.interval.ms");
      sink.deploy().awaitCommitted(RECORDS);
    }

    Deployment.assertNumbers(store, 0, RECORDS);
    assertThat(store.values("SELECT DISTINCT xmin::text FROM t"))
        .as("runs of COPY")
        .hasSizeLessThan(100);
    assertThat(store.values("SELECT DISTINCT epoch FROM penstock_offsets")).containsExactly("1");
  }
}
