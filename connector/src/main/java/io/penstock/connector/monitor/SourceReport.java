package io.penstock.connector.monitor;

import io.penstock.exporter.ExportActivity;
import io.penstock.exporter.ExportStats;
import io.penstock.spi.metrics.ActivityTimes;
import java.time.Duration;

/** What a source task did in one interval, and what held it back. */
record SourceReport(ExportStats stats) {
  /** A busy database always has some transactions that are open for a moment. */
  private static final Duration LONG_HOLD = Duration.ofSeconds(5);

  String line() {
    return Words.rate(stats.rows(), stats.bytes(), stats.elapsed())
        + Words.ifAny(stats.retries(), "retries")
        + (stats.cursorHeld().isZero()
            ? ""
            : ", cursor held back " + Words.seconds(stats.cursorHeld()))
        + (stats.slot() == null
            ? ""
            : ", slot %s holds back %,d MB of log"
                .formatted(stats.slot().name(), stats.slot().retainedBytes() / 1_000_000))
        + Words.ifAny(stats.tablesWithProblems(), "tables with problems")
        + ". Readers: reading %s, waiting for Kafka %s. "
            .formatted(
                Words.percent(share(ExportActivity.READING)),
                Words.percent(share(ExportActivity.AWAITING_KAFKA)))
        + verdict();
  }

  private String verdict() {
    if (stats.retries() > 0 && stats.rows() == 0) {
      return "Limited by outages: see the warnings in the log, and connection.timeout.ms.";
    }
    if (share(ExportActivity.AWAITING_ROWS) < 0.5) {
      return "Limited by Kafka: raise %sproducer.override.batch.size and linger.ms."
          .formatted(stats.slot() == null ? "tasks.max, or " : "");
    }
    if (stats.awaitedTransactions() > 0 && stats.cursorHeld().compareTo(LONG_HOLD) > 0) {
      return "Limited by open transactions, which could still commit rows below the cursor: end them.";
    }
    if (stats.slot() != null && share(ExportActivity.READING) > 0.5) {
      return "Limited by reading: the log is one stream, but a snapshot can use more max.connections.";
    }
    return share(ExportActivity.READING) > 0.5
        ? "Limited by reading: raise max.connections and split.ranges, or index the cursor's columns."
        : "Keeping up with the tables.";
  }

  /** More than 1 where several threads were at it. */
  private double share(ExportActivity activity) {
    return ActivityTimes.share(stats.times().of(activity), stats.elapsed());
  }
}
