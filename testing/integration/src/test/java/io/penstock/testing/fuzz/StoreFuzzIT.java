package io.penstock.testing.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.TextNode;
import io.penstock.testing.TestStore;
import io.penstock.testing.driver.DrivenSink;
import io.penstock.testing.driver.Effort;
import io.penstock.testing.driver.MemoryLog;
import io.penstock.testing.fixture.ColumnSpec;
import io.penstock.testing.fixture.ColumnType;
import io.penstock.testing.fixture.StoreFixture;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.connect.data.Schema;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * Damaged values go through each store's encoders to its server. None may do more than reject its
 * record.
 */
class StoreFuzzIT {
  private static final TopicPartition PARTITION = new TopicPartition("t", 0);

  @ParameterizedTest
  @EnumSource
  void loadsOrRejectsEachRecord(TestStore kind) {
    MemoryLog log = new MemoryLog();
    try (StoreFixture store = kind.newFixture();
        DrivenSink sink = new DrivenSink("sink", log, store.settings())) {
      List<ColumnSpec> columns = new ArrayList<>(List.of(ColumnType.INT64.named("n")));
      Stream.of(ColumnType.values())
          .forEach(type -> columns.add(type.named("c" + (columns.size() - 1))));
      store.createTable("t", columns.toArray(ColumnSpec[]::new));
      Mutator mutator = new Mutator(FuzzIT.SEED);
      List<byte[]> samples = Samples.bytes(Samples.VALUES);
      int records = (store.isEmulated() ? 400 : 1600) * (Effort.LONG ? 64 : 1);
      for (int n = 0; n < records; n++) {
        TextNode value = new TextNode(new String(mutator.mutate(samples), UTF_8));
        String record = "{\"n\":%d,\"c%d\":%s}".formatted(n, n % ColumnType.values().length, value);
        log.append(PARTITION, Schema.BYTES_SCHEMA, record.getBytes(UTF_8), null);
      }

      sink.tolerateErrors().set("max.retries", 3).set("commit.interval.ms", 200).load();

      List<Long> loaded =
          store.rows("t", "n").stream().map(row -> Long.valueOf(row.get(0))).toList();
      assertThat(loaded).hasSizeGreaterThan(records / 20);
      assertThat(
              Stream.concat(loaded.stream(), sink.deadLetters().offsets().stream().distinct())
                  .sorted()
                  .toList())
          .isEqualTo(LongStream.range(0, records).boxed().toList());
    }
  }
}
