package io.penstock.connector.sink;

import io.penstock.spi.offset.SourceId;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.connect.errors.IllegalWorkerStateException;
import org.apache.kafka.connect.sink.SinkTaskContext;

/** Pauses and resumes partitions, calling the runtime only for those that change. */
final class PartitionPauser {
  private final SinkTaskContext context;
  private final Set<SourceId> paused = new HashSet<>();

  PartitionPauser(SinkTaskContext context) {
    this.context = context;
  }

  /** A pause outlives a rebalance, so partitions that come back would stay stuck. */
  void assigned(Collection<TopicPartition> partitions) {
    partitions.forEach(p -> paused.remove(Partitions.sourceOf(p)));
    context.resume(partitions.toArray(TopicPartition[]::new));
  }

  /** If they come back and Connect skips open(), only their records can show that they are here. */
  void revoked(Collection<TopicPartition> partitions) {
    for (TopicPartition partition : partitions) {
      try {
        if (paused.remove(Partitions.sourceOf(partition))) {
          context.resume(partition);
        }
      } catch (IllegalWorkerStateException alreadyUnassigned) {
        // The runtime forgets the pause before it asks the consumer.
      }
    }
  }

  /** Pauses the assigned partitions that are not wanted, and resumes the others. */
  void readOnly(Set<SourceId> wanted, Set<SourceId> assigned) {
    if (paused.isEmpty() && wanted.size() == assigned.size()) {
      return;
    }
    paused.retainAll(assigned);
    List<TopicPartition> toPause = new ArrayList<>();
    List<TopicPartition> toResume = new ArrayList<>();
    for (SourceId source : assigned) {
      if (wanted.contains(source) && paused.remove(source)) {
        toResume.add(Partitions.of(source));
      } else if (!wanted.contains(source) && paused.add(source)) {
        toPause.add(Partitions.of(source));
      }
    }
    // Under the new group protocol, each call waits for the consumer's network thread.
    if (!toPause.isEmpty()) {
      context.pause(toPause.toArray(TopicPartition[]::new));
    }
    if (!toResume.isEmpty()) {
      context.resume(toResume.toArray(TopicPartition[]::new));
    }
  }

  boolean isFullyOpen() {
    return paused.isEmpty();
  }
}
