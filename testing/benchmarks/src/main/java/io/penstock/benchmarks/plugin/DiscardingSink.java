package io.penstock.benchmarks.plugin;

import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.connect.connector.Task;
import org.apache.kafka.connect.sink.SinkConnector;
import org.apache.kafka.connect.sink.SinkRecord;
import org.apache.kafka.connect.sink.SinkTask;

/** Does nothing with its records, and so shows what the broker and the runtime cost alone. */
public final class DiscardingSink extends SinkConnector {
  private static final String VERSION = "1";

  private Map<String, String> settings = Map.of();

  @Override
  public void start(Map<String, String> given) {
    settings = given;
  }

  @Override
  public Class<? extends Task> taskClass() {
    return DiscardingTask.class;
  }

  @Override
  public List<Map<String, String>> taskConfigs(int tasks) {
    return Collections.nCopies(tasks, settings);
  }

  @Override
  public void stop() {}

  @Override
  public ConfigDef config() {
    return new ConfigDef();
  }

  @Override
  public String version() {
    return VERSION;
  }

  /** Commits after every poll, since its offsets are the only sign of its progress. */
  public static final class DiscardingTask extends SinkTask {
    @Override
    public void start(Map<String, String> settings) {}

    @Override
    public void put(Collection<SinkRecord> records) {
      context.requestCommit();
      // The last request may wait for an earlier commit, and an idle poll would hold it up.
      context.timeout(100);
    }

    @Override
    public void stop() {}

    @Override
    public String version() {
      return VERSION;
    }
  }
}
