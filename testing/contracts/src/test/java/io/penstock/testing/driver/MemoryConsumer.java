package io.penstock.testing.driver;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.connect.sink.SinkRecord;

/** A task's consumer of a {@link MemoryLog}. */
final class MemoryConsumer {
  private final MemoryLog log;
  private final boolean resetsToLatest;
  private final Map<TopicPartition, Long> positions = new HashMap<>();
  private final List<TopicPartition> fetchOrder = new ArrayList<>();

  MemoryConsumer(MemoryLog log, boolean resetsToLatest) {
    this.log = log;
    this.resetsToLatest = resetsToLatest;
  }

  /** Returns the position: the group's offset, if it has one. */
  long assign(TopicPartition partition, Long committed) {
    positions.put(partition, committed == null ? resetPosition(partition) : committed);
    fetchOrder.add(partition);
    return positions.get(partition);
  }

  void unassign(Collection<TopicPartition> partitions) {
    partitions.forEach(positions::remove);
    fetchOrder.removeAll(partitions);
  }

  Set<TopicPartition> assignment() {
    return Set.copyOf(fetchOrder);
  }

  void seek(TopicPartition partition, long offset) {
    if (offset < 0 || positions.replace(partition, offset) == null) {
      throw new AssertionError("Cannot seek " + partition + " to " + offset + " in " + fetchOrder);
    }
  }

  SinkRecord recordAt(TopicPartition partition, long offset) {
    return log.read(partition, offset, 1).get(0);
  }

  List<SinkRecord> poll(int limit, Set<TopicPartition> paused) {
    List<SinkRecord> polled = new ArrayList<>();
    for (TopicPartition partition : fetchOrder) {
      if (paused.contains(partition)) {
        continue;
      }
      long position = positions.get(partition);
      if (position < log.start(partition) || position > log.end(partition)) {
        seek(partition, resetPosition(partition));
      }
      for (SinkRecord record :
          log.read(partition, positions.get(partition), limit - polled.size())) {
        polled.add(record);
        positions.put(partition, record.kafkaOffset() + 1);
      }
    }
    Collections.rotate(fetchOrder, -1);
    return polled;
  }

  private long resetPosition(TopicPartition partition) {
    return resetsToLatest ? log.end(partition) : log.start(partition);
  }
}
