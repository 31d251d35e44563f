package io.penstock.testing.export;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.type.TypeReference;
import io.penstock.cli.demo.cluster.Kafka;
import io.penstock.testing.contract.export.ExportScenario;
import io.penstock.testing.contract.export.ExportedRecords;
import io.penstock.testing.postgres.PostgresFixture;
import io.penstock.testing.upgrade.ReleasedSamples;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** An export continues from the positions that the first release stored. */
class ReleasedExportStateIT {
  private static final String DELAY = "timestamp.delay.interval.ms";

  record SourceOffset(Map<String, Object> partition, Map<String, Object> offset) {}

  record SourceSample(
      Map<String, String> settings, List<Long> exported, List<SourceOffset> offsets) {}

  @Nested
  class Connector extends ExportScenario<PostgresFixture> {
    Connector() {
      super(new PostgresFixture());
    }

    @ParameterizedTest
    @ValueSource(strings = {"source-snapshot.json", "source-cursor.json"})
    void exportsOnlyTheRowsThatAreLeft(String name) {
      SourceSample sample = ReleasedSamples.json(name, new TypeReference<>() {});
      ReleasedSamples.createExportedTables(store);
      source.set(sample.settings()).set(DELAY, 1);
      sample.offsets().forEach(stored -> source.alterOffset(stored.partition(), stored.offset()));

      source.start().awaitExactly(60 - sample.exported().size()).assertIdle();

      assertThat(Stream.concat(sample.exported().stream(), ids().stream()).sorted())
          .isEqualTo(LongStream.range(0, 60).boxed().toList());
    }
  }

  @Nested
  class Command extends CommandScenario {
    @ParameterizedTest
    @CsvSource({"snapshot, 20", "cursor, 60"})
    void exportsOnlyTheRowsThatAreLeft(String mode, long exported) {
      List<String> record = ReleasedSamples.text("export-" + mode + ".txt").lines().toList();
      String stateTopic = topic + "-state";
      NewTopic compacted =
          new NewTopic(stateTopic, 1, (short) 1).configs(Map.of("cleanup.policy", "compact"));
      Kafka.await(KAFKA.admin().createTopics(List.of(compacted)).all());
      try (Producer<byte[], byte[]> producer = KAFKA.producer(Map.of())) {
        Kafka.await(
            producer.send(
                new ProducerRecord<>(
                    stateTopic, record.get(0).getBytes(UTF_8), record.get(1).getBytes(UTF_8))));
      }
      ReleasedSamples.createExportedTables(store);
      store.execute("INSERT INTO t VALUES (60, '2024-03-02'), (61, '2024-03-02')");
      options.putAll(Map.of("--topic", "released-" + mode, "--state-topic", stateTopic));
      options.put("--job", record.get(0));
      if (mode.equals("cursor")) {
        options.putAll(Map.of("--cursor", "id", "--set", DELAY + "=1"));
      }

      assertThat(run().succeeded()).contains("after " + exported + " rows");

      assertThat(ExportedRecords.ids("released-" + mode))
          .isEqualTo(LongStream.range(exported, 62).boxed().toList());
    }
  }
}
