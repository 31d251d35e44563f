package io.penstock.connector;

import io.penstock.connector.sink.PartitionLoader;
import io.penstock.connector.sink.SinkSettings;
import io.penstock.connector.sink.UnsafeSettings;
import io.penstock.spi.failure.Redaction;
import java.util.Collection;
import java.util.Map;
import java.util.Objects;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.connect.sink.SinkRecord;
import org.apache.kafka.connect.sink.SinkTask;
import org.jspecify.annotations.Nullable;

/** Connect's callbacks. It never throws RetriableException: the loader retries by itself. */
public final class PenstockSinkTask extends SinkTask {
  /** Null if the task is stopped before it has started. */
  private @Nullable PartitionLoader loader;

  private Redaction redaction = Redaction.HIDE_VALUES;

  @Override
  public String version() {
    return Version.CURRENT;
  }

  @Override
  public void start(Map<String, String> properties) {
    redaction = Redaction.of(properties);
    try {
      SinkSettings settings = SinkSettings.parse(properties);
      UnsafeSettings.refuse(settings);
      loader = new PartitionLoader(settings, context);
    } catch (RuntimeException e) {
      throw Failures.forConnect(e, redaction);
    }
  }

  @Override
  public void open(Collection<TopicPartition> partitions) {
    try {
      Objects.requireNonNull(loader).open(partitions);
    } catch (RuntimeException e) {
      throw failure(e);
    }
  }

  @Override
  public void put(Collection<SinkRecord> records) {
    try {
      Objects.requireNonNull(loader).put(records);
    } catch (RuntimeException e) {
      throw failure(e);
    }
  }

  @Override
  public Map<TopicPartition, OffsetAndMetadata> preCommit(
      Map<TopicPartition, OffsetAndMetadata> delivered) {
    return loader == null ? Map.of() : loader.committable(delivered);
  }

  @Override
  public void close(Collection<TopicPartition> partitions) {
    if (loader != null) {
      loader.close(partitions);
    }
  }

  @Override
  public void stop() {
    if (loader != null) {
      loader.stop();
    }
  }

  private RuntimeException failure(RuntimeException cause) {
    Objects.requireNonNull(loader).failed();
    return Failures.forConnect(cause, redaction);
  }
}
