package io.penstock.cli.demo.cluster;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.LongFunction;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.ConsumerGroupDescription;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.Callback;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.jspecify.annotations.Nullable;

/** A client's view of a single-node Kafka cluster. */
public final class Kafka implements AutoCloseable {
  private final String bootstrapServers;
  private final Admin admin;

  public Kafka(String bootstrapServers) {
    this.bootstrapServers = bootstrapServers;
    this.admin = Admin.create(Map.of("bootstrap.servers", bootstrapServers));
  }

  public String bootstrapServers() {
    return bootstrapServers;
  }

  /** Shared: do not close it. */
  public Admin admin() {
    return admin;
  }

  public void createTopic(String topic, int partitions) {
    await(admin.createTopics(List.of(new NewTopic(topic, partitions, (short) 1))).all());
  }

  /** The caller closes it. */
  public Producer<byte[], byte[]> producer(Map<String, String> settings) {
    Map<String, Object> all = new HashMap<>(settings);
    all.put("bootstrap.servers", bootstrapServers);
    // A new partition can refuse the first batch and accept the second, and the first then fails
    // for ever as out of sequence.
    all.putIfAbsent("max.in.flight.requests.per.connection", "1");
    return new KafkaProducer<>(all, new ByteArraySerializer(), new ByteArraySerializer());
  }

  /** Creates a topic and deals the values numbered 0 to {@code count - 1} to its partitions. */
  public void createFilledTopic(
      String topic, int partitions, long count, LongFunction<byte[]> values) {
    createFilledTopic(topic, partitions, count, i -> null, values);
  }

  public void createFilledTopic(
      String topic,
      int partitions,
      long count,
      LongFunction<byte @Nullable []> keys,
      LongFunction<byte @Nullable []> values) {
    createTopic(topic, partitions);
    AtomicReference<Exception> failure = new AtomicReference<>();
    Callback noteFailure =
        (metadata, e) -> {
          if (e != null) {
            failure.set(e);
          }
        };
    try (Producer<byte[], byte[]> producer =
        producer(Map.of("batch.size", "262144", "linger.ms", "50"))) {
      for (long i = 0; i < count && failure.get() == null; i++) {
        int partition = (int) (i % partitions);
        var unused =
            producer.send(
                new ProducerRecord<>(topic, partition, keys.apply(i), values.apply(i)),
                noteFailure);
      }
    }
    if (failure.get() != null) {
      throw new StackException("Could not fill topic " + topic, failure.get());
    }
  }

  /** A sink connector's consumer group. */
  public ConsumerGroupDescription groupOf(String connector) {
    return await(admin.describeConsumerGroups(List.of(groupId(connector))).all())
        .values()
        .iterator()
        .next();
  }

  /** What a sink connector's consumer group has committed. */
  public Map<TopicPartition, OffsetAndMetadata> offsetsOf(String connector) {
    return await(
        admin.listConsumerGroupOffsets(groupId(connector)).partitionsToOffsetAndMetadata());
  }

  /** The sum of those offsets. */
  public long committedBy(String connector) {
    return offsetsOf(connector).values().stream()
        .filter(Objects::nonNull)
        .mapToLong(OffsetAndMetadata::offset)
        .sum();
  }

  public static <T> T await(Future<T> answer) {
    try {
      return answer.get();
    } catch (ExecutionException e) {
      throw new StackException("Kafka refused a request", e);
    } catch (InterruptedException e) {
      throw Wait.interrupted(e);
    }
  }

  @Override
  public void close() {
    admin.close();
  }

  private static String groupId(String connector) {
    return "connect-" + connector;
  }
}
