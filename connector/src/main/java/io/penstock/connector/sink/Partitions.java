package io.penstock.connector.sink;

import io.penstock.spi.offset.SourceId;
import org.apache.kafka.common.TopicPartition;

/** A Kafka partition is a source. */
public final class Partitions {
  private Partitions() {}

  public static SourceId sourceOf(TopicPartition partition) {
    return new SourceId(partition.topic(), partition.partition());
  }

  static TopicPartition of(SourceId source) {
    return new TopicPartition(source.name(), source.partition());
  }
}
