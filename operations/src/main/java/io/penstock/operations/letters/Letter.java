package io.penstock.operations.letters;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.jspecify.annotations.Nullable;

/** A record of a dead-letter topic, with the context headers that Connect gives it. */
public record Letter(ConsumerRecord<byte[], byte[]> record) {
  private static final String CONTEXT = "__connect.errors.";
  private static final String REASON = CONTEXT + "exception.message";

  /** Marks the copy that a replay has made of a letter that it could not load. */
  private static final String COPY = "__penstock.replayed";

  /** Marks a copy that settles its record's letters without loading them. */
  private static final String DISCARDED = "__penstock.discarded";

  /**
   * The record that was rejected.
   *
   * @param digest tells it from a record at the same offset of a re-created topic
   */
  public record Origin(TopicPartition partition, long offset, int digest) {
    static Origin of(ConsumerRecord<byte[], byte[]> record) {
      return new Origin(
          new TopicPartition(record.topic(), record.partition()),
          record.offset(),
          digestOf(record));
    }

    @Override
    public String toString() {
      return partition + "@" + offset;
    }
  }

  /** Null if the letter has no context headers. */
  public @Nullable Origin origin() {
    String topic = header(CONTEXT + "topic");
    String partition = header(CONTEXT + "partition");
    String offset = header(CONTEXT + "offset");
    if (topic.isEmpty() || !partition.matches("\\d{1,9}") || !offset.matches("\\d{1,18}")) {
      return null;
    }
    return new Origin(
        new TopicPartition(topic, Integer.parseInt(partition)),
        Long.parseLong(offset),
        digestOf(record));
  }

  /** Several connectors may share a dead-letter topic. */
  boolean mayBeOf(String connector) {
    return List.of("", connector).contains(connector());
  }

  String connector() {
    return header(CONTEXT + "connector.name");
  }

  boolean isCopy() {
    return record.headers().lastHeader(COPY) != null;
  }

  boolean isDiscarded() {
    return record.headers().lastHeader(DISCARDED) != null;
  }

  String reason() {
    return header(REASON);
  }

  /** The record as its own topic had it. */
  ConsumerRecord<byte[], byte[]> original() {
    return original(record.timestamp());
  }

  ConsumerRecord<byte[], byte[]> original(long timestamp) {
    Origin origin = requireNonNull(origin());
    return new ConsumerRecord<>(
        origin.partition().topic(),
        origin.partition().partition(),
        origin.offset(),
        timestamp,
        record.timestampType(),
        record.serializedKeySize(),
        record.serializedValueSize(),
        record.key(),
        record.value(),
        headersWithout(key -> key.startsWith(CONTEXT) || key.equals(COPY)),
        Optional.empty());
  }

  /** A letter for the end of the same partition, which takes this one's place. */
  ProducerRecord<byte[], byte[]> copy(String reason) {
    Headers headers =
        headersWithout(key -> key.startsWith(CONTEXT + "exception.") || key.equals(COPY))
            .add(REASON, reason.getBytes(UTF_8))
            .add(COPY, Instant.now().toString().getBytes(UTF_8));
    return new ProducerRecord<>(
        record.topic(),
        record.partition(),
        record.timestamp() < 0 ? null : record.timestamp(),
        record.key(),
        record.value(),
        headers);
  }

  ProducerRecord<byte[], byte[]> discardedCopy() {
    ProducerRecord<byte[], byte[]> copy = copy(reason());
    copy.headers().add(DISCARDED, Instant.now().toString().getBytes(UTF_8));
    return copy;
  }

  private static int digestOf(ConsumerRecord<byte[], byte[]> record) {
    return Objects.hash(Arrays.hashCode(record.key()), Arrays.hashCode(record.value()));
  }

  private Headers headersWithout(Predicate<String> isDropped) {
    return new RecordHeaders(
        Stream.of(record.headers().toArray())
            .filter(header -> !isDropped.test(header.key()))
            .toList());
  }

  private String header(String name) {
    Header header = record.headers().lastHeader(name);
    return header == null || header.value() == null ? "" : new String(header.value(), UTF_8);
  }
}
