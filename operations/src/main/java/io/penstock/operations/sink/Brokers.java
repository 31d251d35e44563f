package io.penstock.operations.sink;

import io.penstock.loader.kafka.KafkaClients;
import io.penstock.loader.kafka.Topics;
import io.penstock.spi.failure.FatalException;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.admin.ListOffsetsOptions;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.errors.GroupIdNotFoundException;
import org.apache.kafka.common.errors.TopicAuthorizationException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.jspecify.annotations.Nullable;

/** Reads Kafka's logs and groups. It joins no group, and creates no topic. */
public final class Brokers implements AutoCloseable {
  private static final Duration POLL_WAIT = Duration.ofMillis(100);
  private static final Duration LONGEST_SILENCE = Duration.ofSeconds(60);

  private final KafkaClients clients;
  private final Topics topics;
  private final Admin admin;

  Brokers(Map<String, String> settings) {
    Map<String, String> all = new HashMap<>(settings);
    // Kafka's own 64 kB make a long read wait for each round trip.
    all.putIfAbsent("receive.buffer.bytes", "-1");
    all.put("allow.auto.create.topics", "false");
    clients = new KafkaClients(all);
    topics = new Topics(clients);
    admin = topics.admin();
  }

  List<String> topicNames() {
    return List.copyOf(topics.await(admin.listTopics().names()));
  }

  /** Null if there is no such topic. */
  public @Nullable TopicDescription describe(String topic) {
    try {
      return topics.describe(topic);
    } catch (UnknownTopicOrPartitionException e) {
      return null;
    } catch (AuthorizationException e) {
      throw missingRight("describe topic " + topic, e);
    }
  }

  /** Kafka's own messages do not say which right is missing. */
  public static FatalException missingRight(String action, Throwable refusal) {
    return new FatalException("This Kafka user may not " + action + ".", refusal);
  }

  public static List<TopicPartition> partitionsOf(TopicDescription topic) {
    return IntStream.range(0, topic.partitions().size())
        .mapToObj(partition -> new TopicPartition(topic.name(), partition))
        .toList();
  }

  public static TopicPartition partitionOf(ConsumerRecord<?, ?> record) {
    return new TopicPartition(record.topic(), record.partition());
  }

  public Map<TopicPartition, Long> starts(Collection<TopicPartition> partitions) {
    return offsets(partitions, OffsetSpec.earliest());
  }

  /** Each ends before its first open transaction. */
  public Map<TopicPartition, Long> ends(Collection<TopicPartition> partitions) {
    return offsets(partitions, OffsetSpec.latest());
  }

  /** The first offset whose record is no older than this, or else the end. */
  public Map<TopicPartition, Long> offsetsAt(Collection<TopicPartition> partitions, Instant time) {
    // The ends come first, or a record that arrives in between would be passed over.
    Map<TopicPartition, Long> found = ends(partitions);
    found.putAll(offsets(partitions, OffsetSpec.forTimestamp(Math.max(0, time.toEpochMilli()))));
    return found;
  }

  Map<TopicPartition, Long> groupOffsets(String group) {
    Map<TopicPartition, Long> offsets = new HashMap<>();
    aboutGroup(group, admin.listConsumerGroupOffsets(group).partitionsToOffsetAndMetadata())
        .forEach(
            (partition, committed) -> {
              if (committed != null) {
                offsets.put(partition, committed.offset());
              }
            });
    return offsets;
  }

  boolean hasMembers(String group) {
    try {
      return aboutGroup(group, admin.describeConsumerGroups(List.of(group)).all()).values().stream()
          .anyMatch(description -> !description.members().isEmpty());
    } catch (GroupIdNotFoundException e) {
      return false;
    }
  }

  /** A topic's settings, or none if this user may not see them. */
  public Map<String, String> configOf(String topic) {
    ConfigResource resource = new ConfigResource(ConfigResource.Type.TOPIC, topic);
    try {
      return topics.await(admin.describeConfigs(List.of(resource)).all()).values().stream()
          .flatMap(config -> config.entries().stream())
          .filter(entry -> entry.value() != null)
          .collect(Collectors.toMap(ConfigEntry::name, ConfigEntry::value));
    } catch (AuthorizationException e) {
      return Map.of();
    }
  }

  /** The caller closes it. */
  public Producer<byte[], byte[]> producer() {
    return clients.producer();
  }

  /** Hands over the committed records of these ranges, in lists of one partition each. */
  public void read(
      Map<TopicPartition, Offsets> ranges, Consumer<List<ConsumerRecord<byte[], byte[]>>> reader) {
    readWhile(
        ranges,
        records -> {
          reader.accept(records);
          return true;
        });
  }

  /** The first record of each range that has one. */
  public Map<TopicPartition, ConsumerRecord<byte[], byte[]>> firstRecords(
      Map<TopicPartition, Offsets> ranges) {
    Map<TopicPartition, ConsumerRecord<byte[], byte[]>> first = new HashMap<>();
    readWhile(
        ranges,
        records -> {
          first.put(partitionOf(records.get(0)), records.get(0));
          return false;
        });
    return first;
  }

  /**
   * Hands over records as {@link #read} does, and leaves a partition once the reader answers false.
   */
  public void readWhile(
      Map<TopicPartition, Offsets> ranges, Predicate<List<ConsumerRecord<byte[], byte[]>>> reader) {
    if (ranges.isEmpty()) {
      return;
    }
    try (var consumer = clients.consumer()) {
      consumer.assign(ranges.keySet());
      ranges.forEach((partition, range) -> consumer.seek(partition, range.from()));
      Map<TopicPartition, Offsets> left = new HashMap<>(ranges);
      long movedAt = System.nanoTime();
      while (!left.isEmpty()) {
        ConsumerRecords<byte[], byte[]> polled = consumer.poll(POLL_WAIT);
        for (var unread : Map.copyOf(left).entrySet()) {
          TopicPartition partition = unread.getKey();
          Offsets before = unread.getValue();
          List<ConsumerRecord<byte[], byte[]>> records =
              below(before.to(), polled.records(partition));
          boolean wantsMore = records.isEmpty() || reader.test(records);
          Offsets rest = new Offsets(consumer.position(partition), before.to());
          if (rest.from() < before.from()) {
            throw new FatalException(
                "Partition " + partition + " was truncated or re-created while it was read.");
          }
          movedAt = rest.equals(before) ? movedAt : System.nanoTime();
          left.put(partition, rest);
          if (!wantsMore || rest.count() == 0) {
            left.remove(partition);
            consumer.pause(List.of(partition));
          }
        }
        if (System.nanoTime() - movedAt > LONGEST_SILENCE.toNanos()) {
          throw new FatalException(
              ("Kafka has sent no records of %s for %s s. Check the brokers, and run the"
                      + " command again.")
                  .formatted(left.keySet(), LONGEST_SILENCE.toSeconds()));
        }
      }
    } catch (TopicAuthorizationException e) {
      throw missingRight("read topic " + String.join(", ", e.unauthorizedTopics()), e);
    }
  }

  @Override
  public void close() {
    topics.close();
  }

  private <T> T aboutGroup(String group, KafkaFuture<T> answer) {
    try {
      return topics.await(answer);
    } catch (AuthorizationException e) {
      throw missingRight("describe group " + group, e);
    }
  }

  private static List<ConsumerRecord<byte[], byte[]>> below(
      long end, List<ConsumerRecord<byte[], byte[]>> records) {
    return records.isEmpty() || records.get(records.size() - 1).offset() < end
        ? records
        : records.stream().filter(record -> record.offset() < end).toList();
  }

  private Map<TopicPartition, Long> offsets(
      Collection<TopicPartition> partitions, OffsetSpec spec) {
    Map<TopicPartition, OffsetSpec> wanted =
        partitions.stream().collect(Collectors.toMap(partition -> partition, partition -> spec));
    Map<TopicPartition, Long> offsets = new HashMap<>();
    topics
        .await(
            admin.listOffsets(wanted, new ListOffsetsOptions(IsolationLevel.READ_COMMITTED)).all())
        .forEach((partition, found) -> offsets.put(partition, found.offset()));
    offsets.values().removeIf(offset -> offset < 0);
    return offsets;
  }
}
