package io.penstock.testing.contract;

import static org.assertj.core.api.Assertions.assertThat;

import io.penstock.testing.driver.Await;
import io.penstock.testing.driver.Bean;
import io.penstock.testing.driver.RunsAlone;
import io.penstock.testing.driver.TaskDriver;
import io.penstock.testing.fixture.StoreFixture;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The metrics and the history table tell what the store was really given. */
public abstract class MonitoringContract extends SinkScenario<StoreFixture> {
  public MonitoringContract(StoreFixture store) {
    super(store);
  }

  @Test
  @RunsAlone
  void metricsAndHistoryAgreeWithTheTable() {
    createNumbersTable();
    produceNumbers(T0, 10, 40);
    produce("{'n':'many'}");
    sink.tolerateErrors().set("name", "counted").set("history.table", "history");
    Bean bean = Bean.of("sink-task", "counted");

    TaskDriver task = sink.start().drain();
    produceNumbers(T0, 40, 50);
    task.drain();

    assertThat(bean.count("rows-total")).isEqualTo(40);
    assertThat(bean.count("rejected-total")).isEqualTo(1);
    assertThat(bean.count("input-bytes-total")).isEqualTo(40L * "{'n':10}".length());
    assertThat(bean.count("encoded-bytes-total")).isGreaterThanOrEqualTo(40 * 2);
    assertThat(bean.count("sent-bytes-total")).isPositive();
    assertThat(bean.count("held-bytes")).isZero();
    assertThat(bean.count("peak-held-bytes")).isPositive();
    assertThat(bean.count("partitions")).isEqualTo(1);
    assertThat(bean.seconds("delay-seconds")).isNotNegative();
    assertThat(bean.seconds("stage-parsing-seconds-total")).isPositive();
    long commits = bean.count("commits-total");
    task.stop();
    Await.until(
        "history is written",
        () ->
            Thread.getAllStackTraces().keySet().stream()
                .noneMatch(thread -> thread.getName().equals("penstock-history")));

    assertThat(bean.exists()).isFalse();
    assertNumbers(10, 50);
    List<List<String>> history =
        store.rows(
            "history", "kind", "row_count", "rejected_count", "name", "outcome", "table_names");
    assertThat(history).contains(List.of("load", "40", "1", "counted", "stopped", "t"));
    List<List<String>> ofCommits =
        history.stream().filter(row -> row.get(0).equals("commit")).toList();
    assertThat(ofCommits).hasSize((int) commits).hasSizeGreaterThan(1);
    assertThat(ofCommits.stream().mapToLong(row -> Long.parseLong(row.get(1))).sum()).isEqualTo(40);
  }
}
