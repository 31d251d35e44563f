package io.penstock.testing.driver;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.connect.errors.RetriableException;
import org.apache.kafka.connect.sink.SinkRecord;
import org.apache.kafka.connect.sink.SinkTask;

/**
 * Calls a task in the order, and with the bookkeeping, of Connect's {@code WorkerSinkTask}, quirks
 * included. It belongs to the task's thread.
 */
final class WorkerLoop {
  final DrivenContext context;

  private final DrivenSink sink;
  private final SinkTask task;
  private final MemoryConsumer consumer;
  private final Map<TopicPartition, Long> current = new HashMap<>();
  private final Map<TopicPartition, OffsetAndMetadata> lastCommitted = new HashMap<>();
  private final Map<TopicPartition, OffsetAndMetadata> lastAnswers = new HashMap<>();
  private boolean polling;
  private boolean pollTimesOut;

  WorkerLoop(DrivenSink sink, SinkTask task, Map<String, String> settings) {
    this.sink = sink;
    this.task = task;
    String offsetReset =
        settings.getOrDefault("consumer.override.auto.offset.reset", sink.workerOffsetReset);
    this.consumer = new MemoryConsumer(sink.log, offsetReset.equals("latest"));
    this.context =
        new DrivenContext(
            settings,
            consumer,
            sink.hidesConsumer ? null : new InspectedConsumer(sink, offsetReset),
            sink.deadLetters());
  }

  /**
   * Returns how many records were polled. With none and no timeout from the task, the poll stays
   * blocked and {@code put} is not called.
   */
  int iterate(int maxRecords) {
    enterPoll();
    List<SinkRecord> polled = consumer.poll(maxRecords, context.paused);
    if (!polled.isEmpty() || pollTimesOut) {
      deliver(polled);
    }
    return polled.size();
  }

  /** What follows when {@code offset.flush.interval.ms} has passed. */
  void commitOnSchedule() {
    if (polling) {
      deliver(List.of());
    }
    commit(consumer.assignment(), false);
  }

  void assign(Collection<TopicPartition> added) {
    enterPoll();
    for (TopicPartition partition : added) {
      moveTo(partition, consumer.assign(partition, sink.groupOffsets.get(partition)));
    }
    context.paused.retainAll(consumer.assignment());
    if (!added.isEmpty()) {
      task.open(List.copyOf(added));
      applySeeks();
    }
  }

  /** A wake-up for a pause or a resume ends the runtime's callback before it calls the task. */
  void assignWithoutOpening(TopicPartition added) {
    enterPoll();
    moveTo(added, consumer.assign(added, sink.groupOffsets.get(added)));
  }

  /** The runtime keeps a revoked partition's offset, and names it again at shutdown. */
  void revoke(Collection<TopicPartition> revoked) {
    enterPoll();
    commit(revoked, true);
    revoked.forEach(lastCommitted::remove);
    consumer.unassign(revoked);
  }

  void lose(Collection<TopicPartition> lost) {
    enterPoll();
    task.close(List.copyOf(lost));
    context.cancelReports(lost);
    lost.forEach(current::remove);
    lost.forEach(lastCommitted::remove);
    consumer.unassign(lost);
  }

  void closeAll() {
    commit(Set.copyOf(current.keySet()), true);
  }

  Set<TopicPartition> assignment() {
    return consumer.assignment();
  }

  /** Whether the runtime has seen all assigned partitions committed to their ends. */
  boolean caughtUp() {
    return context.seeks.isEmpty()
        && assignment().stream().allMatch(p -> lastCommitted.get(p).offset() == sink.log.end(p));
  }

  /** Rebalances run inside a poll, so a timeout set by {@code open} does not shorten that one. */
  private void enterPoll() {
    if (polling) {
      return;
    }
    if (context.commitRequested) {
      commit(consumer.assignment(), false);
    }
    applySeeks();
    pollTimesOut = context.timeoutMillis > 0;
    context.timeoutMillis = 0;
    polling = true;
  }

  private void deliver(List<SinkRecord> polled) {
    polling = false;
    List<SinkRecord> transformed = new ArrayList<>();
    for (SinkRecord record : polled) {
      SinkRecord result = sink.transform.apply(record);
      if (result != null) {
        transformed.add(result);
      }
    }
    transformed.forEach(record -> context.delivered.add(System.identityHashCode(record)));
    try {
      task.put(transformed);
    } catch (RetriableException e) {
      context.require(false, "put asked for a retry, whose batch a rebalance can corrupt: " + e);
    }
    for (SinkRecord record : polled) {
      current.put(
          new TopicPartition(record.topic(), record.kafkaPartition()), record.kafkaOffset() + 1);
    }
  }

  private void applySeeks() {
    context.seeks.forEach(
        (partition, offset) -> {
          consumer.seek(partition, offset);
          moveTo(partition, offset);
        });
    context.seeks.clear();
  }

  private void moveTo(TopicPartition partition, long offset) {
    current.put(partition, offset);
    lastCommitted.put(partition, new OffsetAndMetadata(offset));
  }

  private void commit(Collection<TopicPartition> partitions, boolean closing) {
    context.awaitReports(partitions);
    if (!partitions.isEmpty()) {
      Map<TopicPartition, OffsetAndMetadata> answer = preCommit(partitions);
      if (closing) {
        task.close(List.copyOf(partitions));
        context.require(
            Collections.disjoint(partitions, consumer.assignment())
                || !lastAnswers.entrySet().containsAll(answer.entrySet()),
            "a last commit with no change is skipped, which under the new protocol fails the task");
      }
      lastAnswers.putAll(answer);
      Map<TopicPartition, OffsetAndMetadata> committable = new HashMap<>(lastCommitted);
      committable.keySet().retainAll(partitions);
      answer.forEach(
          (partition, offset) -> {
            if (partitions.contains(partition) && offset.offset() <= current.get(partition)) {
              committable.replace(partition, offset);
            }
          });
      if (!lastCommitted.entrySet().containsAll(committable.entrySet())) {
        lastCommitted.putAll(committable);
        committable.forEach(sink::commitToGroup);
      }
    }
    context.commitRequested = false;
  }

  private Map<TopicPartition, OffsetAndMetadata> preCommit(Collection<TopicPartition> partitions) {
    Map<TopicPartition, OffsetAndMetadata> offered = new HashMap<>();
    partitions.forEach(p -> offered.put(p, new OffsetAndMetadata(current.get(p))));
    try {
      return task.preCommit(offered);
    } catch (RuntimeException e) {
      context.breaches.add("preCommit threw, which makes the runtime deliver records twice: " + e);
      throw e;
    }
  }
}
