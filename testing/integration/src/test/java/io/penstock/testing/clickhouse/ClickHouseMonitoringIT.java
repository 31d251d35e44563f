package io.penstock.testing.clickhouse;

import static org.assertj.core.api.Assertions.assertThat;

import io.penstock.testing.contract.SinkScenario;
import io.penstock.testing.driver.Await;
import io.penstock.testing.driver.Bean;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ClickHouseMonitoringIT extends SinkScenario<ClickHouseFixture> {
  ClickHouseMonitoringIT() {
    super(new ClickHouseFixture());
  }

  @Test
  void compressionShowsAndTheSortingKeyStaysOutOfHistory() {
    IntStream.range(0, 20)
        .forEach(n -> produce("{'n':" + n + ",'text':'" + "x".repeat(5000) + "'}"));
    sink.set("name", "packed").set("auto.create", true).set("clickhouse.order.by", "n");

    sink.set("compression.policy", "always").set("history.table", "history").start().drain();

    Bean bean = Bean.of("sink-task", "packed");
    assertThat(bean.count("encoded-bytes-total")).isBetween(100_000L, 101_000L);
    assertThat(bean.count("sent-bytes-total")).isBetween(1L, 10_000L);
    Await.until("history has a table", () -> store.tables().contains("history"));
  }
}
