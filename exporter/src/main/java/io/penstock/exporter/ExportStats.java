package io.penstock.exporter;

import io.penstock.spi.log.Slot;
import io.penstock.spi.metrics.ActivityTimes;
import io.penstock.spi.metrics.Metric;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What an export has done since it began, or between two readings. {@link #METRICS} explains each.
 */
public record ExportStats(
    Duration elapsed,
    long rows,
    long bytes,
    long retries,
    ActivityTimes<ExportActivity> times,
    long heldBytes,
    @Nullable Duration commitLatency,
    @Nullable Duration delay,
    Duration cursorHeld,
    int awaitedTransactions,
    @Nullable Slot slot,
    int tablesWithProblems) {

  public static final String TYPE = "source-task";

  public static final List<Metric<ExportStats>> METRICS =
      Stream.concat(
              Stream.<Metric<ExportStats>>of(
                  Metric.count(
                      "rows-total",
                      "Rows of the polls whose last record Kafka has acknowledged or, under exactly-once, committed. Rows that a transform drops count too.",
                      ExportStats::rows),
                  Metric.count(
                      "encoded-bytes-total",
                      "The size of those rows' keys and values, before the producer compresses them. It is an estimate if a converter encodes them.",
                      ExportStats::bytes),
                  Metric.count(
                      "retries-total",
                      "The retries after outages of the store.",
                      ExportStats::retries),
                  Metric.seconds(
                      "commit-latency-seconds",
                      "How long Kafka took to acknowledge the latest rows after the task handed them over.",
                      ExportStats::commitLatency),
                  Metric.seconds(
                      "delay-seconds",
                      "The time from reading the first of those rows until Kafka acknowledged them.",
                      ExportStats::delay),
                  Metric.count(
                      "held-bytes",
                      "Memory held in batches that wait to be sent.",
                      ExportStats::heldBytes),
                  Metric.seconds(
                      "cursor-held-seconds",
                      "How far the delay and open transactions are holding a cursor back. With several tables, it is the highest value.",
                      ExportStats::cursorHeld),
                  Metric.count(
                      "cursor-awaited-transactions",
                      "The number of open transactions that a cursor is waiting for. With several tables, it is the highest value.",
                      ExportStats::awaitedTransactions),
                  Metric.count(
                      "log-unconfirmed-bytes",
                      "In `mode=log`, how much log the database has written since the position that Kafka has stored.",
                      stats -> stats.slot == null ? 0 : stats.slot.unconfirmedBytes()),
                  Metric.count(
                      "log-retained-bytes",
                      "In `mode=log`, how much log the database keeps for the slot. That includes the log since the start of its oldest open transaction.",
                      stats -> stats.slot == null ? 0 : stats.slot.retainedBytes()),
                  Metric.count(
                      "log-tables-with-problems",
                      "In `mode=log`, the number of chosen tables that are missing, cannot be followed, or have lost a partition. A warning in the log gives the remedy for each.",
                      ExportStats::tablesWithProblems)),
              Metric.stages(ExportActivity.values(), ExportStats::times))
          .toList();

  public ExportStats since(ExportStats earlier) {
    return new ExportStats(
        elapsed.minus(earlier.elapsed),
        rows - earlier.rows,
        bytes - earlier.bytes,
        retries - earlier.retries,
        times.since(earlier.times),
        heldBytes,
        commitLatency,
        delay,
        cursorHeld,
        awaitedTransactions,
        slot,
        tablesWithProblems);
  }
}
