package io.penstock.connector;

import io.penstock.connector.source.RecordSource;
import io.penstock.spi.failure.Redaction;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.connect.source.SourceRecord;
import org.apache.kafka.connect.source.SourceTask;
import org.jspecify.annotations.Nullable;

/** Connect's callbacks. It never throws RetriableException: the export retries by itself. */
public final class PenstockSourceTask extends SourceTask {
  /** Null if the task is stopped before it has started. */
  private @Nullable RecordSource source;

  private Redaction redaction = Redaction.HIDE_VALUES;

  @Override
  public String version() {
    return Version.CURRENT;
  }

  @Override
  public void start(Map<String, String> properties) {
    redaction = Redaction.of(properties);
    try {
      source = new RecordSource(properties, context.offsetStorageReader());
    } catch (RuntimeException e) {
      throw Failures.forConnect(e, redaction);
    }
  }

  @Override
  public @Nullable List<SourceRecord> poll() throws InterruptedException {
    try {
      List<SourceRecord> records = Objects.requireNonNull(source).poll();
      return records.isEmpty() ? null : records;
    } catch (RuntimeException e) {
      throw Failures.forConnect(e, redaction);
    }
  }

  @Override
  public void commitRecord(SourceRecord record, @Nullable RecordMetadata metadata) {
    RecordSource.acknowledged(record);
  }

  @Override
  public void stop() {
    if (source != null) {
      source.close();
    }
  }
}
