package io.penstock.testing.upgrade;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.type.TypeReference;
import io.penstock.testing.TestStore;
import io.penstock.testing.clickhouse.ClickHouseFixture;
import io.penstock.testing.contract.SinkScenario;
import io.penstock.testing.driver.Await;
import io.penstock.testing.fixture.SqlFixture;
import io.penstock.testing.fixture.StoreFixture;
import io.penstock.testing.parquet.ParquetFixture;
import io.penstock.testing.servers.Lake;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The sink continues from what the first release stored, and loses and repeats no row. */
class ReleasedSinkStateIT {
  private abstract static class Upgrade<F extends StoreFixture> extends SinkScenario<F> {
    Upgrade(F store) {
      super(store);
    }

    /** The samples' records, whose timestamps depend on the order in which they are produced. */
    void produceRows(TopicPartition partition, long from, long to) {
      LongStream.range(from, to)
          .forEach(n -> produce(partition, "{'n':%d,'p':%d}".formatted(n, n % 2)));
    }
  }

  abstract static class StateTable extends Upgrade<SqlFixture> {
    StateTable(TestStore kind) {
      super((SqlFixture) kind.newFixture());
      ReleasedSamples.restore(kind, store, Path.of("/loaded"));
      produceRows(T0, 0, 3);
      produceRows(T1, 3, 5);
    }

    @Test
    void continuesAtTheStoredOffsetsAndAddsToTheHistory() {
      produceRows(T0, 5, 7);
      produceRows(T1, 7, 9);
      produceRows(new TopicPartition("t", 2), 9, 11);

      assertThat(sink.set("history.table", "history").validate()).isEmpty();
      sink.load();

      assertNumbers(0, 11);
      String loads = "SELECT row_count FROM history WHERE kind = 'load'";
      Await.until("the history is written", () -> store.values(loads).size() == 2);
      assertThat(store.values(loads)).containsExactlyInAnyOrder("5", "6");
    }

    @Test
    void recognisesARecreatedTopicByTheStoredFingerprint() {
      log.recreate(T0);
      produceRows(T0, 100, 110);

      assertThat(sink.loadUntilFailure()).contains("Topic t was re-created");
      assertNumbers(0, 5);
    }
  }

  @Nested
  class Postgres extends StateTable {
    Postgres() {
      super(TestStore.POSTGRES);
    }
  }

  @Nested
  class MariaDb extends StateTable {
    MariaDb() {
      super(TestStore.MARIADB);
    }
  }

  @Nested
  class DuckDb extends StateTable {
    DuckDb() {
      super(TestStore.DUCKDB);
    }
  }

  @Nested
  class Jdbc extends StateTable {
    Jdbc() {
      super(TestStore.JDBC);
    }
  }

  @Nested
  class Sqlite extends StateTable {
    Sqlite() {
      super(TestStore.SQLITE);
    }
  }

  @Nested
  class ClickHouse extends Upgrade<ClickHouseFixture> {
    ClickHouse() {
      super(new ClickHouseFixture());
    }

    @ParameterizedTest
    @CsvSource({"intent, true", "intent, false", "shared-insert, true", "shared-insert, false"})
    void finishesAnInsertInDoubt(String sample, boolean arrived) {
      List<String> dump =
          ReleasedSamples.text("clickhouse-" + sample + ".sql")
              .replace("${database}", store.database().name())
              .replace("${now}", store.values("SELECT toUnixTimestamp(now())").get(0))
              .lines()
              .toList();
      dump.subList(0, dump.size() - (arrived ? 0 : 1)).forEach(store::execute);
      produceRows(T0, 0, 3);
      produceRows(T1, 3, 5);
      produceRows(T0, 5, 8);
      produceRows(sample.equals("intent") ? T0 : T1, 8, 10);
      produceRows(T0, 10, 12);
      produceRows(T1, 12, 14);

      sink.set("connection.user", "upgraded")
          .set("connection.password", "password-of-the-sample")
          .load();

      assertNumbers(0, 14);
    }
  }

  @Nested
  class Parquet extends Upgrade<ParquetFixture> {
    private static final String BINARY = "base64:";

    Parquet() {
      super(new ParquetFixture(Lake.Kind.LOCAL));
    }

    @Test
    void publishesTheCommittedFileAndContinuesAfterIt() throws IOException {
      Map<String, String> files =
          ReleasedSamples.json("parquet-lake.json", new TypeReference<>() {});
      for (Map.Entry<String, String> file : files.entrySet()) {
        Path path = store.localPath(file.getKey());
        String content = file.getValue();
        Files.createDirectories(path.getParent());
        Files.write(
            path,
            content.startsWith(BINARY)
                ? Base64.getDecoder().decode(content.substring(BINARY.length()))
                : content.getBytes(UTF_8));
      }
      assertThat(numbers("t8")).containsExactly(0L, 2L, 4L);
      produceRows(T1, 4, 6);
      produceRows(T0, 0, 4);
      produceRows(T0, 6, 8);

      sink.set("offsets.name", "o8").set("table.name.format", "t8").load();

      assertThat(numbers("t8")).isEqualTo(range(0, 8));
      assertThat(store.list("_penstock_offsets/o8/staging")).isEmpty();
    }
  }
}
