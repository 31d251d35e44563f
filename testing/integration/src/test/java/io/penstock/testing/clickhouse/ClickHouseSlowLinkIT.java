package io.penstock.testing.clickhouse;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.penstock.testing.driver.DrivenSink;
import io.penstock.testing.driver.LongOnly;
import io.penstock.testing.driver.TaskDriver;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Inserts that take longer than the writer's lease. */
class ClickHouseSlowLinkIT extends ClickHouseScenario {
  @Test
  void withholdsTheEndOfASlowInsertOnceASuccessorHasClaimed() {
    store.create("t", "n Int64, filler String");
    produceLargeRows();
    TaskDriver slow = onASlowLink().start();
    slow.runUntil(
        "the intent is logged",
        () ->
            store.tables().contains("penstock_offsets")
                && count("penstock_offsets WHERE kind = 'state'") > 0);

    // With the offsets moved, no successor's insert uses the token first.
    directly("admin").alterOffset(T0, 300);

    assertThatThrownBy(() -> slow.runUntil("the task fails", () -> false))
        .hasMessageContaining("Another writer has claimed");
    assertThat(count("t")).isZero();
  }

  @Test
  @LongOnly
  void finishesAnInsertThatOutlastsTheTimeOutOnASlowLink() {
    store.create("t", "n Int64, filler String");
    produceLargeRows();

    onASlowLink().load();

    assertNumbers(0, 300);
  }

  /** More than the slow link carries in one time-out, even with full buffers. */
  private void produceLargeRows() {
    String filler = "x".repeat(200_000);
    IntStream.range(0, 300).forEach(n -> produce("{'n':" + n + ",'filler':'" + filler + "'}"));
  }

  private DrivenSink onASlowLink() {
    proxy.limitBandwidth(4_000_000);
    throughProxy("admin").set("compression.policy", "never").set("memory.bytes", 1 << 30);
    return committingAt(300).set("connection.timeout.ms", 12_000).set("max.retries", 0);
  }
}
