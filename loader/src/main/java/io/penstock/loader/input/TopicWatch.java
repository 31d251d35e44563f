package io.penstock.loader.input;

import io.penstock.loader.kafka.KafkaClients;
import io.penstock.loader.kafka.Topics;
import io.penstock.spi.failure.FatalException;
import java.time.Duration;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.jspecify.annotations.Nullable;

/**
 * Checks that a topic is still the one that a load began with. A consumer finds topics by name, so
 * after a wait it would read a re-created one from the old offset.
 */
final class TopicWatch implements AutoCloseable {
  /** Deleting a topic, creating it and filling it takes longer than this. */
  private static final Duration MAX_UNCHECKED_WAIT = Duration.ofMillis(500);

  private final KafkaClients clients;
  private final String topic;
  private final String id;
  private long lastRecordsAt;
  private @Nullable Topics topics;

  /** The time is that of {@link System#nanoTime} at which the topic had this id. */
  TopicWatch(KafkaClients clients, String topic, String id, long describedAt) {
    this.clients = clients;
    this.topic = topic;
    this.id = id;
    this.lastRecordsAt = describedAt;
  }

  /** Checks the topic if polled records follow a wait, and returns whether they do. */
  boolean recordsArrived() {
    boolean followsWait = System.nanoTime() - lastRecordsAt > MAX_UNCHECKED_WAIT.toNanos();
    if (followsWait && !hasSameId()) {
      throw replaced(topic);
    }
    lastRecordsAt = System.nanoTime();
    return followsWait;
  }

  static FatalException replaced(String topic) {
    return new FatalException(
        "Topic "
            + topic
            + " is not the one that was loaded under that name before. To load it from its start, give --restart.");
  }

  @Override
  public void close() {
    if (topics != null) {
      topics.close();
    }
  }

  private boolean hasSameId() {
    if (topics == null) {
      topics = new Topics(clients);
    }
    try {
      return topics.describe(topic).topicId().toString().equals(id);
    } catch (UnknownTopicOrPartitionException deleted) {
      return false;
    }
  }
}
