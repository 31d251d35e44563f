package io.penstock.exporter.log;

import io.penstock.exporter.ExportMetrics;
import io.penstock.exporter.record.BatchQueue;
import java.util.List;
import java.util.concurrent.CancellationException;

/** Where the thread that reads the log meets the one that delivers. It outlasts any outage. */
final class Outlet {
  final ExportMetrics metrics = new ExportMetrics();
  final BatchQueue<LogBatch> queue;

  /** If not, an earlier run may have delivered records that its stored state does not show. */
  final boolean isExactlyOnce;

  /** The state after the last batch in the queue, from which reading resumes. */
  volatile LogState queued;

  /** The latest state that Kafka is known to hold. */
  volatile LogState stored = LogState.NONE;

  /** Whether the last batch of a run that does not keep following is in the queue. */
  volatile boolean ended;

  volatile boolean closing;

  /** Why chosen tables are not being exported, may not be for long, or differ from their topics. */
  volatile List<String> problems = List.of();

  Outlet(int queueBytes, LogState start, boolean isExactlyOnce) {
    this.isExactlyOnce = isExactlyOnce;
    queue = new BatchQueue<>(queueBytes, metrics);
    queued = start;
  }

  void throwIfClosing() {
    if (closing) {
      throw new CancellationException();
    }
  }
}
