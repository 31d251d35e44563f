package io.penstock.testing.driver;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.penstock.connector.PenstockSourceConnector;
import io.penstock.connector.PenstockSourceTask;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.function.BooleanSupplier;
import org.apache.kafka.common.utils.Utils;
import org.apache.kafka.connect.errors.ConnectException;
import org.apache.kafka.connect.source.ExactlyOnceSupport;
import org.apache.kafka.connect.source.SourceRecord;
import org.apache.kafka.connect.source.SourceTask;

/**
 * A source connector with no worker or broker, polled on the test's thread. A record and its offset
 * commit together, as under exactly-once. Settings apply from the next start.
 */
public final class DrivenSource implements AutoCloseable {
  private final Map<String, String> settings = new HashMap<>();
  private final SourceOffsetStore offsets = new SourceOffsetStore();
  private final List<SourceRecord> committed = new ArrayList<>();
  private final List<SourceTask> tasks = new ArrayList<>();
  private PenstockSourceConnector connector = new PenstockSourceConnector();

  /** One for each time that the connector asks for new tasks. If it has failed, that one throws. */
  private Queue<Runnable> requests = new LinkedBlockingQueue<>();

  private int maxTasks = 1;

  /** It exports a snapshot of table {@code t} as JSON. */
  public DrivenSource(Map<String, String> storeSettings) {
    set(storeSettings)
        .set("table.whitelist", "t")
        .set("value.format", "json")
        .set("poll.interval.ms", 20);
  }

  public DrivenSource set(String key, Object value) {
    return set(Map.of(key, value.toString()));
  }

  public DrivenSource set(Map<String, String> more) {
    settings.putAll(more);
    return this;
  }

  public DrivenSource query(String sql) {
    return set("table.whitelist", "").set("query", sql).set("topic", "t");
  }

  public DrivenSource maxTasks(int count) {
    maxTasks = count;
    return this;
  }

  /** Stops the tasks that run, and starts new ones from the stored offsets. */
  public DrivenSource start() {
    stop();
    connector = new PenstockSourceConnector();
    requests = new LinkedBlockingQueue<>();
    connector.initialize(offsets.connectorContext(requests));
    connector.start(Map.copyOf(settings));
    if (connector.taskConfigs(maxTasks).isEmpty()) {
      Await.until("the connector asks for tasks", () -> !requests.isEmpty());
      requests.remove().run();
    }
    startTasks();
    return this;
  }

  private void startTasks() {
    stopTasks();
    for (Map<String, String> config : connector.taskConfigs(maxTasks)) {
      SourceTask task = (SourceTask) Utils.newInstance(connector.taskClass());
      tasks.add(task);
      task.initialize(offsets.taskContext(config));
      task.start(config);
    }
  }

  public int runningTasks() {
    return tasks.size();
  }

  public void stop() {
    connector.stop();
    requests.clear();
    stopTasks();
  }

  private void stopTasks() {
    tasks.forEach(SourceTask::stop);
    tasks.clear();
  }

  public void runUntil(String what, BooleanSupplier condition) {
    Await.until(what, condition, () -> pollAll(Integer.MAX_VALUE));
  }

  /** Runs until there are this many records in all, and fails if the next polls bring more. */
  public DrivenSource awaitExactly(int total) {
    runUntil(total + " records are exported", () -> committed.size() >= total);
    pollAll(Integer.MAX_VALUE);
    assertThat(committed.size()).as("records exported").isEqualTo(total);
    return this;
  }

  /** Polls for a while, and fails if anything comes. */
  public void assertIdle() {
    int before = committed.size();
    Await.stays(() -> awaitExactly(before));
  }

  /** Starts, commits records up to this many in all, and stops in the middle of a poll. */
  public void crashAt(int total) {
    start();
    Await.until(
        total + " records are exported", () -> committed.size() == total, () -> pollAll(total));
    stop();
  }

  /** Starts, and runs until the connector or a task fails. Returns the message. */
  public String runUntilFailure() {
    return catchThrowableOfType(
            ConnectException.class, () -> start().runUntil("the export fails", () -> false))
        .getMessage();
  }

  /** In the order of their commits. */
  public List<SourceRecord> records() {
    return List.copyOf(committed);
  }

  /** The values, where the format makes text. */
  public List<String> texts() {
    return committed.stream().map(record -> new String((byte[]) record.value(), UTF_8)).toList();
  }

  /** The errors by key. */
  public Map<String, String> validate() {
    return Validation.errorsByKey(new PenstockSourceConnector(), settings);
  }

  public boolean declaresExactlyOnce() {
    return new PenstockSourceConnector().exactlyOnceSupport(Map.copyOf(settings))
        == ExactlyOnceSupport.SUPPORTED;
  }

  /** What {@code GET} on the connector's offsets shows. */
  public Map<Map<String, ?>, Map<String, Object>> offsets() {
    return offsets.all();
  }

  /** What {@code PATCH} does; a null offset is removed. */
  public void alterOffset(Map<String, ?> partition, Map<String, ?> offset) {
    stop();
    Map<Map<String, ?>, Map<String, ?>> edit = new HashMap<>();
    edit.put(partition, offset);
    assertThat(new PenstockSourceConnector().alterOffsets(Map.copyOf(settings), edit)).isTrue();
    offsets.put(partition, offset);
  }

  public void resetOffsets() {
    offsets().keySet().forEach(partition -> alterOffset(partition, null));
  }

  @Override
  public void close() {
    stop();
  }

  private boolean pollAll(int mostInAll) {
    if (!requests.isEmpty()) {
      requests.remove().run();
      startTasks();
    }
    for (SourceTask task : tasks) {
      for (SourceRecord record : poll(task)) {
        if (committed.size() == mostInAll) {
          return true;
        }
        committed.add(record);
        offsets.put(record.sourcePartition(), record.sourceOffset());
        ((PenstockSourceTask) task).commitRecord(record, null);
      }
    }
    return !tasks.isEmpty();
  }

  private static List<SourceRecord> poll(SourceTask task) {
    try {
      return Objects.requireNonNullElse(task.poll(), List.of());
    } catch (InterruptedException e) {
      throw new IllegalStateException(e);
    }
  }
}
