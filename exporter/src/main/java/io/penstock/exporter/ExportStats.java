package io.penstock.exporter;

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
    int awaitedTransactions) {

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
                      "Bytes of their keys and values, before the producer compresses them; an estimate for what a converter encodes.",
                      ExportStats::bytes),
                  Metric.count(
                      "retries-total",
                      "Outages of the store that were followed by another try.",
                      ExportStats::retries),
                  Metric.seconds(
                      "commit-latency-seconds",
                      "From handing the last acknowledged rows over until Kafka had them.",
                      ExportStats::commitLatency),
                  Metric.seconds(
                      "delay-seconds",
                      "From reading the first of those rows until Kafka had them.",
                      ExportStats::delay),
                  Metric.count(
                      "held-bytes",
                      "Memory held in batches that wait to be sent.",
                      ExportStats::heldBytes),
                  Metric.seconds(
                      "cursor-held-seconds",
                      "How far behind its table a cursor is held, by the safety delay and by open transactions; the most of any table.",
                      ExportStats::cursorHeld),
                  Metric.count(
                      "cursor-awaited-transactions",
                      "The open transactions that a cursor waits for; the most of any table.",
                      ExportStats::awaitedTransactions)),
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
        awaitedTransactions);
  }
}
