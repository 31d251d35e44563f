package io.penstock.testing.driver;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.stream.Stream;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.metrics.PluginMetrics;
import org.apache.kafka.connect.errors.ConnectException;
import org.apache.kafka.connect.sink.ErrantRecordReporter;
import org.apache.kafka.connect.sink.SinkRecord;
import org.apache.kafka.connect.sink.SinkTaskContext;

/** Notes a task's wishes for its {@link TaskDriver}, and each breach of the runtime's rules. */
final class DrivenContext implements SinkTaskContext {
  final Map<TopicPartition, Long> seeks = new HashMap<>();
  final Set<TopicPartition> paused = new HashSet<>();

  /** The identity hashes of the records, which must not be kept themselves. */
  final Set<Integer> delivered = new HashSet<>();

  final List<String> breaches = new CopyOnWriteArrayList<>();
  long timeoutMillis;
  boolean commitRequested;

  private final Thread taskThread = Thread.currentThread();
  private final Map<String, String> settings;
  private final MemoryConsumer reader;

  @SuppressWarnings("UnusedVariable") // The task reads it by reflection.
  private final InspectedConsumer consumer;

  private final DeadLetters deadLetters;
  private final Map<TopicPartition, List<CompletableFuture<Void>>> reports = new HashMap<>();

  DrivenContext(
      Map<String, String> settings,
      MemoryConsumer reader,
      InspectedConsumer consumer,
      DeadLetters deadLetters) {
    this.settings = settings;
    this.reader = reader;
    this.consumer = consumer;
    this.deadLetters = deadLetters;
  }

  @Override
  public Map<String, String> configs() {
    checkThread();
    return settings;
  }

  @Override
  public void offset(Map<TopicPartition, Long> offsets) {
    checkThread();
    seeks.putAll(offsets);
  }

  @Override
  public void offset(TopicPartition partition, long offset) {
    offset(Map.of(partition, offset));
  }

  @Override
  public void timeout(long millis) {
    checkThread();
    timeoutMillis = millis;
  }

  @Override
  public Set<TopicPartition> assignment() {
    checkThread();
    return reader.assignment();
  }

  @Override
  public void pause(TopicPartition... partitions) {
    paused.addAll(assigned(partitions));
  }

  @Override
  public void resume(TopicPartition... partitions) {
    assigned(partitions).forEach(paused::remove);
  }

  @Override
  public void requestCommit() {
    checkThread();
    commitRequested = true;
  }

  @Override
  public ErrantRecordReporter errantRecordReporter() {
    checkThread();
    boolean reported =
        settings.containsKey("errors.deadletterqueue.topic.name")
            || "true".equals(settings.get("errors.log.enable"));
    return reported ? this::report : null;
  }

  @Override
  public PluginMetrics pluginMetrics() {
    throw new NoSuchMethodError("Workers before 4.1 have no plugin metrics");
  }

  /** Waits for these partitions' dead letters, and throws if one was lost. */
  void awaitReports(Collection<TopicPartition> partitions) {
    for (TopicPartition partition : partitions) {
      reports.getOrDefault(partition, List.of()).forEach(CompletableFuture::join);
      reports.remove(partition);
    }
  }

  void cancelReports(Collection<TopicPartition> partitions) {
    for (TopicPartition partition : partitions) {
      reports.getOrDefault(partition, List.of()).forEach(report -> report.cancel(true));
      reports.remove(partition);
    }
  }

  /** A breach is also kept, since the task may swallow what is thrown. */
  void require(boolean rule, String breach) {
    if (!rule) {
      breaches.add(breach);
      throw new AssertionError(breach);
    }
  }

  private Future<Void> report(SinkRecord record, Throwable error) {
    checkThread();
    require(
        delivered.contains(System.identityHashCode(record)) || hasTheBytesOfTheLog(record),
        "The reported record is not the one that put received");
    CompletableFuture<Void> acknowledgement = deadLetters.write(record, error);
    if (!"all".equals(settings.get("errors.tolerance"))) {
      throw new ConnectException("Tolerance exceeded in error handler", error);
    }
    // The runtime drops a producer's future that is done, even if it has failed.
    if (deadLetters.isTooLarge(record)) {
      return CompletableFuture.completedFuture(null);
    }
    reports
        .computeIfAbsent(
            new TopicPartition(record.originalTopic(), record.originalKafkaPartition()),
            partition -> new ArrayList<>())
        .add(acknowledgement);
    return acknowledgement.isDone() ? acknowledgedSinceReturn() : acknowledgement;
  }

  /**
   * The runtime converts any other record back to bytes, which only these converters do exactly.
   */
  private boolean hasTheBytesOfTheLog(SinkRecord record) {
    SinkRecord logged =
        reader.recordAt(
            new TopicPartition(record.topic(), record.kafkaPartition()), record.kafkaOffset());
    return Stream.of("key.converter", "value.converter")
            .allMatch(key -> settings.getOrDefault(key, "").endsWith(".ByteArrayConverter"))
        && Objects.deepEquals(record.key(), logged.key())
        && Objects.deepEquals(record.value(), logged.value())
        && record.timestamp().equals(logged.timestamp())
        && logged.headers().isEmpty();
  }

  private static Future<Void> acknowledgedSinceReturn() {
    FutureTask<Void> acknowledged = new FutureTask<>(() -> null);
    acknowledged.run();
    return acknowledged;
  }

  private List<TopicPartition> assigned(TopicPartition... partitions) {
    List<TopicPartition> named = List.of(partitions);
    require(assignment().containsAll(named), "Paused or resumed, but not assigned: " + named);
    return named;
  }

  private void checkThread() {
    Thread caller = Thread.currentThread();
    require(caller.equals(taskThread), "The context was called from thread " + caller.getName());
  }
}
