package io.penstock.testing.contract.export;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.penstock.cli.demo.cluster.Kafka;
import io.penstock.loader.kafka.KafkaClients;
import io.penstock.loader.kafka.Topics;
import io.penstock.testing.fixture.SqlFixture;
import io.penstock.testing.servers.KafkaServer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.ListOffsetsOptions;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.header.Header;

/** Reads what an export has made, as a {@code read_committed} consumer sees it. */
public final class ExportedRecords {
  private static final ObjectMapper JSON = new ObjectMapper();

  private ExportedRecords() {}

  /** The field {@code id} of a JSON object. */
  public static long idOf(String json) {
    try {
      return JSON.readTree(json).required("id").longValue();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Waits out the transactions that are open. */
  public static void read(String topic, Consumer<ConsumerRecord<byte[], byte[]>> records) {
    try (Topics topics =
        new Topics(
            new KafkaClients(
                Map.of("bootstrap.servers", KafkaServer.shared().bootstrapServers())))) {
      topics.readCommitted(topic, records);
    }
  }

  public static List<String> texts(String topic) {
    List<String> texts = new ArrayList<>();
    read(topic, record -> texts.add(new String(record.value(), UTF_8)));
    return texts;
  }

  /** The values of a record's headers, one to a line. */
  public static String headers(ConsumerRecord<byte[], byte[]> record) {
    return Stream.of(record.headers().toArray())
        .map(Header::value)
        .filter(Objects::nonNull)
        .map(value -> new String(value, UTF_8))
        .collect(Collectors.joining("\n"));
  }

  /** In ascending order, with any repeats. */
  public static List<Long> ids(String topic) {
    List<Long> ids = new ArrayList<>();
    read(topic, record -> ids.add(idOf(new String(record.value(), UTF_8))));
    Collections.sort(ids);
    return ids;
  }

  /** The ids of table {@code t}, in ascending order. */
  public static List<Long> ids(SqlFixture store) {
    return store.values("SELECT id FROM t ORDER BY id").stream().map(Long::valueOf).toList();
  }

  /** The end offset of a topic of one partition, or 0 if there is no such topic yet. */
  public static long end(String topic, IsolationLevel level) {
    Admin admin = KafkaServer.shared().admin();
    if (!Kafka.await(admin.listTopics().names()).contains(topic)) {
      return 0;
    }
    TopicPartition partition = new TopicPartition(topic, 0);
    return Kafka.await(
            admin
                .listOffsets(Map.of(partition, OffsetSpec.latest()), new ListOffsetsOptions(level))
                .partitionResult(partition))
        .offset();
  }
}
