package io.penstock.exporter;

import io.penstock.exporter.record.EncodedBatch;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** A running export, as the one thread that delivers its batches sees it. */
public interface BatchSource<B extends EncodedBatch> extends AutoCloseable {
  /** The next batch, or null if none comes in time. */
  @Nullable B poll(Duration wait) throws InterruptedException;

  /** Whether it has ended, and every batch has been taken. */
  boolean isFinished();

  ExportMetrics metrics();

  @Override
  void close();
}
