package io.penstock.connector.source;

import io.penstock.exporter.BatchSource;
import io.penstock.exporter.record.EncodedBatch;
import java.util.List;
import org.apache.kafka.connect.source.SourceRecord;

/** A task's running export, and how its batches become Connect's records. */
interface TaskExport<B extends EncodedBatch> extends AutoCloseable {
  BatchSource<B> batches();

  /** Throws a failure that the batches do not. */
  default void beforePoll() {}

  void addRecords(B batch, List<SourceRecord> records);

  @Override
  default void close() {
    batches().close();
  }
}
