package io.penstock.testing.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.penstock.testing.driver.DrivenSink;
import io.penstock.testing.driver.MemoryLog;
import io.penstock.testing.driver.TaskDriver;
import io.penstock.testing.fixture.ColumnType;
import io.penstock.testing.jdbc.H2Fixture;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.connect.data.Schema;

/**
 * Loads records of which each is within the limits, and would leave something behind in a parser.
 */
final class Hoard {
  private static final TopicPartition PARTITION = new TopicPartition("t", 0);
  private static final int RECORDS = 500;

  private Hoard() {}

  public static void main(String[] arguments) {
    MemoryLog log = new MemoryLog();
    try (H2Fixture store = new H2Fixture();
        DrivenSink sink = new DrivenSink("sink", log, store.settings())) {
      store.createTable("t", ColumnType.INT64.named("n"));
      TaskDriver task =
          sink.set("unknown.fields", "ignore")
              .set("commit.interval.ms", 0)
              .startTask()
              .assign(PARTITION);
      for (int n = 0; n < RECORDS; n++) {
        // No later record has this field, to take the place of its value.
        String record =
            "{\"n\":%d,\"field%d\":[\"%s\"%s]}"
                .formatted(n, n, "x".repeat(700_000), ",0".repeat(10_000));
        log.append(PARTITION, Schema.BYTES_SCHEMA, record.getBytes(UTF_8), null);
        if (n % 10 == 9) {
          task.drain();
          log.expireBefore(PARTITION, n);
        }
      }
      assertThat(store.rows("t")).hasSize(RECORDS);
    }
    System.exit(0);
  }
}
