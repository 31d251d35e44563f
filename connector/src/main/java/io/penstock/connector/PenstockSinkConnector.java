package io.penstock.connector;

import io.penstock.connector.monitor.Monitoring;
import io.penstock.connector.sink.Partitions;
import io.penstock.connector.sink.SinkSettings;
import io.penstock.connector.sink.SinkValidation;
import io.penstock.engine.job.LoadJob;
import io.penstock.spi.offset.SourceId;
import io.penstock.spi.store.Store;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.stream.IntStream;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.Config;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.connect.connector.Task;
import org.apache.kafka.connect.sink.SinkConnector;

/** Loads topics into a database by its bulk path. */
public final class PenstockSinkConnector extends SinkConnector {
  private Map<String, String> properties = Map.of();

  @Override
  public String version() {
    return Version.CURRENT;
  }

  @Override
  public ConfigDef config() {
    return SinkSettings.definition();
  }

  @Override
  public Config validate(Map<String, String> submitted) {
    return SinkValidation.validate(submitted);
  }

  @Override
  public void start(Map<String, String> submitted) {
    properties = new HashMap<>(submitted);
  }

  @Override
  public Class<? extends Task> taskClass() {
    return PenstockSinkTask.class;
  }

  @Override
  public List<Map<String, String>> taskConfigs(int maxTasks) {
    return IntStream.range(0, maxTasks).mapToObj(this::configOf).toList();
  }

  /** The store holds the truth, so a change made only to the consumer group would be undone. */
  @Override
  public boolean alterOffsets(Map<String, String> submitted, Map<TopicPartition, Long> offsets) {
    Map<SourceId, OptionalLong> moves = new HashMap<>();
    offsets.forEach(
        (partition, offset) ->
            moves.put(
                Partitions.sourceOf(partition),
                offset == null ? OptionalLong.empty() : OptionalLong.of(offset)));
    try {
      LoadJob job = new LoadJob(SinkSettings.parse(submitted).all());
      if (job.storeSettings().exactlyOnce()) {
        try (Store store = job.openStore()) {
          store.offsets().move(moves);
        }
      }
      return true;
    } catch (RuntimeException e) {
      throw Failures.forConnect(e);
    }
  }

  @Override
  public void stop() {}

  private Map<String, String> configOf(int task) {
    Map<String, String> config = new HashMap<>(properties);
    config.put(Monitoring.TASK, Integer.toString(task));
    return config;
  }
}
