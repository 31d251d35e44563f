package io.penstock.testing.driver;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.LongStream;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.record.TimestampType;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaAndValue;
import org.apache.kafka.connect.header.Header;
import org.apache.kafka.connect.sink.SinkRecord;

/** Topic partitions in memory, holding values as a converter would hand them over. */
public final class MemoryLog {
  private final Map<TopicPartition, Partition> partitions = new HashMap<>();
  private final Map<String, Uuid> topicIds = new HashMap<>();
  private boolean hasTopicIds = true;
  private boolean answersOffsetRequests = true;
  private long clock = 1_700_000_000_000L;

  public void append(TopicPartition to, Schema schema, Object value, Iterable<Header> headers) {
    append(to, SchemaAndValue.NULL, new SchemaAndValue(schema, value), headers);
  }

  public synchronized void append(
      TopicPartition to, SchemaAndValue key, SchemaAndValue value, Iterable<Header> headers) {
    Partition partition = partition(to);
    long offset = partition.end++;
    partition.records.put(
        offset,
        new SinkRecord(
            to.topic(),
            to.partition(),
            key.schema(),
            key.value(),
            value.schema(),
            value.value(),
            offset,
            clock++,
            TimestampType.CREATE_TIME,
            headers));
  }

  /** Leaves gaps, as compaction and transactions do. */
  public synchronized void compact(TopicPartition partition, long... offsets) {
    LongStream.of(offsets).forEach(partition(partition).records::remove);
  }

  /** Moves the start of the log, as retention does. */
  public synchronized void expireBefore(TopicPartition partition, long offset) {
    partition(partition).start = offset;
    partition(partition).records.headMap(offset).clear();
  }

  /** Gives the topic a new id, and starts the partition again at offset 0. */
  public synchronized void recreate(TopicPartition partition) {
    partitions.put(partition, new Partition());
    topicIds.put(partition.topic(), Uuid.randomUuid());
  }

  /** Drops the end of the log, as an unclean leader election does. */
  public synchronized void truncateTo(TopicPartition partition, long end) {
    partition(partition).end = end;
    partition(partition).records.tailMap(end).clear();
  }

  /** Behaves as a broker before Kafka 2.8. */
  public synchronized void hideTopicIds() {
    hasTopicIds = false;
  }

  /** Requests for a partition's first offset time out from now on. */
  public synchronized void ignoreOffsetRequests() {
    answersOffsetRequests = false;
  }

  synchronized boolean answersOffsetRequests() {
    return answersOffsetRequests;
  }

  public synchronized Map<String, Uuid> topicIds() {
    return hasTopicIds ? Map.copyOf(topicIds) : Map.of();
  }

  public synchronized Set<TopicPartition> partitions() {
    return Set.copyOf(partitions.keySet());
  }

  synchronized long start(TopicPartition partition) {
    return partition(partition).start;
  }

  synchronized long end(TopicPartition partition) {
    return partition(partition).end;
  }

  synchronized List<SinkRecord> read(TopicPartition partition, long from, int limit) {
    return partition(partition).records.tailMap(from).values().stream().limit(limit).toList();
  }

  private Partition partition(TopicPartition partition) {
    topicIds.computeIfAbsent(partition.topic(), topic -> Uuid.randomUuid());
    return partitions.computeIfAbsent(partition, key -> new Partition());
  }

  private static final class Partition {
    final NavigableMap<Long, SinkRecord> records = new TreeMap<>();
    long start;
    long end;
  }
}
