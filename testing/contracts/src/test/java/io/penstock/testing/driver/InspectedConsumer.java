package io.penstock.testing.driver;

import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.kafka.clients.consumer.MockConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.TimeoutException;

/** What a task finds when it inspects its consumer. The fields have the names of Kafka's own. */
@SuppressWarnings("UnusedVariable") // The task reads them by reflection.
final class InspectedConsumer extends MockConsumer<byte[], byte[]> {
  private static final class Subscriptions {
    private final String defaultResetStrategy;

    Subscriptions(String strategy) {
      defaultResetStrategy = strategy;
    }
  }

  private final DrivenSink sink;
  private final MemoryLog metadata;
  private final Subscriptions subscriptions;

  InspectedConsumer(DrivenSink sink, String offsetReset) {
    super(offsetReset);
    this.sink = sink;
    this.metadata = sink.log;
    this.subscriptions = new Subscriptions(offsetReset);
  }

  @Override
  public synchronized Map<TopicPartition, OffsetAndMetadata> committed(
      Set<TopicPartition> partitions, Duration timeout) {
    Map<TopicPartition, OffsetAndMetadata> committed = new HashMap<>();
    partitions.forEach(partition -> committed.put(partition, sink.committed(partition)));
    return committed;
  }

  @Override
  public synchronized Map<TopicPartition, Long> beginningOffsets(
      Collection<TopicPartition> partitions, Duration timeout) {
    if (!sink.log.answersOffsetRequests()) {
      throw new TimeoutException("Failed to get offsets by times");
    }
    return partitions.stream().collect(Collectors.toMap(partition -> partition, sink.log::start));
  }
}
