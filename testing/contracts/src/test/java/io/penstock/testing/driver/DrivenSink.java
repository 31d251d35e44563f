package io.penstock.testing.driver;

import static org.junit.jupiter.api.Assertions.assertAll;

import io.penstock.connector.PenstockSinkConnector;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.utils.Utils;
import org.apache.kafka.connect.sink.SinkRecord;
import org.apache.kafka.connect.sink.SinkTask;

/**
 * A sink connector and its consumer group, run with no worker or broker. Settings apply to the
 * tasks that are started after them.
 */
public final class DrivenSink implements AutoCloseable {
  final MemoryLog log;
  final Map<TopicPartition, Long> groupOffsets = new ConcurrentHashMap<>();
  String workerOffsetReset = "earliest";
  boolean hidesConsumer;
  volatile UnaryOperator<SinkRecord> transform = UnaryOperator.identity();

  private final Map<TopicPartition, OffsetAndMetadata> lastCommits = new ConcurrentHashMap<>();
  private final Map<String, String> settings = new HashMap<>();
  private final DeadLetters deadLetters = new DeadLetters();
  private final List<TaskDriver> tasks = new CopyOnWriteArrayList<>();

  public DrivenSink(String name, MemoryLog log, Map<String, String> storeSettings) {
    this.log = log;
    set(storeSettings)
        .set("name", name)
        .set("connector.class", PenstockSinkConnector.class.getName())
        .set("topics.regex", ".*")
        .set("consumer.override.isolation.level", "read_committed")
        .set("value.converter", "org.apache.kafka.connect.converters.ByteArrayConverter")
        .set("value.format", "json")
        .set("commit.interval.ms", 10)
        .set("retry.backoff.ms", 30);
  }

  public DrivenSink set(String key, Object value) {
    return set(Map.of(key, value.toString()));
  }

  public DrivenSink set(Map<String, String> more) {
    settings.putAll(more);
    return this;
  }

  public DrivenSink unset(String key) {
    settings.remove(key);
    return this;
  }

  /** Takes values as a converter made them, instead of bytes. */
  public DrivenSink takeConvertedValues() {
    return unset("value.format")
        .set("value.converter", "org.apache.kafka.connect.json.JsonConverter");
  }

  public DrivenSink tolerateErrors() {
    return set("errors.tolerance", "all").set("errors.deadletterqueue.topic.name", "dead");
  }

  /** Sets the worker's {@code consumer.auto.offset.reset}, which a connector cannot see. */
  public DrivenSink onWorkerThatResetsToLatest() {
    workerOffsetReset = "latest";
    return this;
  }

  /**
   * Runs tasks on a worker that is built so differently that they cannot inspect their consumer.
   */
  public DrivenSink onWorkerThatHidesItsConsumer() {
    hidesConsumer = true;
    return this;
  }

  /** Like a chain of transforms, the function drops a record by returning null. */
  public void transform(UnaryOperator<SinkRecord> chain) {
    transform = chain;
  }

  public DeadLetters deadLetters() {
    return deadLetters;
  }

  /** The consumer group's offsets. A change is what Kafka's own tools would make. */
  public Map<TopicPartition, Long> groupOffsets() {
    return groupOffsets;
  }

  /** Commits to the consumer group, as a task's consumer does. */
  public void commitToGroup(TopicPartition partition, OffsetAndMetadata offset) {
    lastCommits.put(partition, offset);
    groupOffsets.put(partition, offset.offset());
  }

  /** Null if there is none. An offset that a tool has moved has no metadata. */
  OffsetAndMetadata committed(TopicPartition partition) {
    Long offset = groupOffsets.get(partition);
    if (offset == null) {
      return null;
    }
    OffsetAndMetadata last = lastCommits.get(partition);
    return last != null && last.offset() == offset ? last : new OffsetAndMetadata(offset);
  }

  /** Starts a task that has no partitions yet. */
  public TaskDriver startTask() {
    PenstockSinkConnector connector = new PenstockSinkConnector();
    connector.start(Map.copyOf(settings));
    Map<String, String> taskSettings = connector.taskConfigs(1).get(0);
    SinkTask task = (SinkTask) Utils.newInstance(connector.taskClass());
    connector.stop();
    TaskDriver driver = new TaskDriver(this, task, Map.copyOf(settings));
    tasks.add(driver);
    driver.start(taskSettings);
    return driver;
  }

  /** Starts a task that has every partition of the log. */
  public TaskDriver start() {
    return startTask().assign(log.partitions().toArray(TopicPartition[]::new));
  }

  /** Runs a task until it has loaded the whole log. */
  public void load() {
    start().drain().stop();
  }

  /** Runs a task until it fails, and returns the failure's messages. */
  public String loadUntilFailure() {
    try {
      return start().awaitFailure();
    } catch (TaskDriver.TaskFailure failure) {
      return failure.getMessage();
    }
  }

  /** The errors by key. */
  public Map<String, String> validate() {
    return Validation.errorsByKey(new PenstockSinkConnector(), settings);
  }

  /** What {@code PATCH} on the connector's offsets does. */
  public void alterOffset(TopicPartition partition, long offset) {
    tellConnector(Map.of(partition, offset));
    commitToGroup(partition, new OffsetAndMetadata(offset));
  }

  /** What {@code DELETE} does: it names just the partitions that have a group offset. */
  public void resetOffsets() {
    Map<TopicPartition, Long> resets = new HashMap<>();
    groupOffsets.keySet().forEach(partition -> resets.put(partition, null));
    tellConnector(resets);
    groupOffsets.clear();
  }

  /** For steps that must overlap, or that block until the test lets them go. */
  public static CompletableFuture<Void> inBackground(Runnable steps) {
    return CompletableFuture.runAsync(steps, work -> TaskDriver.daemon(work).start());
  }

  /** Runs the steps for each item on a thread of its own, and waits for all. */
  public static <T> void allAtOnce(List<T> items, Consumer<T> steps) {
    items.stream()
        .map(item -> inBackground(() -> steps.accept(item)))
        .toList()
        .forEach(CompletableFuture::join);
  }

  /** Stops the tasks that still run, and fails if any task broke the runtime's rules. */
  @Override
  public void close() {
    assertAll(tasks.stream().map(task -> task::finish));
  }

  private void tellConnector(Map<TopicPartition, Long> offsets) {
    if (!new PenstockSinkConnector().alterOffsets(Map.copyOf(settings), offsets)) {
      throw new AssertionError("The connector does not manage its offsets");
    }
  }
}
