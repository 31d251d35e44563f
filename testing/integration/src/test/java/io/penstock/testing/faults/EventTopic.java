package io.penstock.testing.faults;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.penstock.cli.demo.cluster.Kafka;
import io.penstock.testing.servers.FakeSchemaRegistry;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;

/** The topic that all sinks read. Its producer is idempotent, and outwaits any fault. */
final class EventTopic implements AutoCloseable {
  static final String NAME = "events";
  static final int PARTITIONS = 4;

  private static final String FOR_EVER = Integer.toString(Integer.MAX_VALUE);

  private final Events events;
  private final FakeSchemaRegistry registry;
  private final Kafka kafka;
  private final AtomicLongArray ends = new AtomicLongArray(PARTITIONS);
  private final AtomicReference<Exception> failure = new AtomicReference<>();
  private volatile FakeSchemaRegistry.Entry schema;
  private volatile Producer<byte[], byte[]> producer;
  private volatile int count;

  /** The number of the topic's first record. It is each record's key, for the dead letters. */
  private volatile int first;

  EventTopic(Kafka kafka, FakeSchemaRegistry registry, Events events) {
    this.events = events;
    this.registry = registry;
    this.kafka = kafka;
    create();
    changeSchema();
  }

  /** Later records name a schema that no task has seen. */
  void changeSchema() {
    schema = registry.register(NAME, Events.schema(registry.versions(NAME).size()));
  }

  /** For one thread. */
  void append(int records) {
    int end = count + records;
    byte[] key = Integer.toString(first).getBytes(UTF_8);
    for (int n = count; n < end; n++) {
      var unused =
          producer.send(
              new ProducerRecord<>(
                  NAME, (n - first) % PARTITIONS, key, schema.frame(events.body(n))),
              this::acknowledged);
    }
    count = end;
  }

  void appendOversized() {
    events.oversized().add((long) count);
    append(1);
  }

  /** Deletes the topic and creates it again, and returns how many records it had. */
  int recreate() {
    int length = flush() - first;
    // Its requests for metadata would create the topic with one partition.
    producer.close();
    Kafka.await(kafka.admin().deleteTopics(List.of(NAME)).all());
    first = count;
    IntStream.range(0, PARTITIONS).forEach(partition -> ends.set(partition, 0));
    create();
    return length;
  }

  /** The number of the record with that key and place. */
  static long numberAt(byte[] key, int partition, long offset) {
    return Long.parseLong(new String(key, UTF_8)) + offset * PARTITIONS + partition;
  }

  /** Each partition's end, as far as the broker has acknowledged it. */
  long[] ends() {
    return IntStream.range(0, PARTITIONS).mapToLong(ends::get).toArray();
  }

  /** Waits until the broker has all records, and returns how many there are. */
  int flush() {
    producer.flush();
    if (failure.get() != null) {
      throw new IllegalStateException("The harness could not produce", failure.get());
    }
    return count;
  }

  @Override
  public void close() {
    producer.close(Duration.ZERO);
  }

  private void create() {
    kafka.createTopic(NAME, PARTITIONS);
    producer = patientProducer(kafka);
  }

  static Producer<byte[], byte[]> patientProducer(Kafka kafka) {
    return kafka.producer(
        Map.of(
            "batch.size",
            "262144",
            "linger.ms",
            "20",
            "max.block.ms",
            FOR_EVER,
            "delivery.timeout.ms",
            FOR_EVER));
  }

  private void acknowledged(RecordMetadata place, Exception refusal) {
    if (refusal != null) {
      failure.set(refusal);
    } else if (place.hasOffset()) {
      ends.accumulateAndGet(place.partition(), place.offset() + 1, Math::max);
    }
  }
}
