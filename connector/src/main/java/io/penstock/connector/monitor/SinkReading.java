package io.penstock.connector.monitor;

import io.penstock.spi.metrics.Activity;
import io.penstock.spi.metrics.Commit;
import io.penstock.spi.metrics.LoadStats;
import io.penstock.spi.metrics.Metric;
import io.penstock.spi.metrics.Rename;
import java.time.Duration;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** All that a sink task's bean shows at one moment, and the metrics that are taken from it. */
record SinkReading(
    LoadStats load, int partitions, String bottleneck, Duration stalled, List<Rename> renames) {
  static final List<Metric<SinkReading>> METRICS =
      Stream.concat(
              Stream.<Metric<SinkReading>>of(
                  Metric.count(
                      "rows-total", "Rows and changes committed.", r -> r.load.counts().rows()),
                  Metric.count(
                      "rejected-total",
                      "Records that Penstock or the store rejected, and that a commit has passed. Connect counts those that a converter or transform fails on.",
                      r -> r.load.counts().rejected()),
                  Metric.count(
                      "warnings-total",
                      "[Warnings](sink.md#warnings) of committed records, such as values that were rounded.",
                      r -> r.load.counts().warnings()),
                  Metric.count(
                      "input-bytes-total",
                      "Bytes of the committed records' values; an estimate for what a converter has parsed.",
                      r -> r.load.counts().inputBytes()),
                  Metric.count(
                      "encoded-bytes-total",
                      "Bytes of rows in the store's format, before compression.",
                      r -> r.load.counts().encodedBytes()),
                  Metric.count(
                      "sent-bytes-total",
                      "The same after compression. MariaDB's driver does not tell, so there the two are equal.",
                      r -> r.load.counts().sentBytes()),
                  Metric.count(
                      "commits-total",
                      "Commits that the store has confirmed.",
                      r -> r.load.commits()),
                  Metric.count(
                      "retries-total",
                      "Outages that were followed by another try.",
                      r -> r.load.retries()),
                  Metric.seconds(
                      "commit-latency-seconds",
                      "How long the store took over the last commit.",
                      r -> r.load.ofLastCommit(Commit::latency)),
                  Metric.seconds(
                      "stalled-seconds",
                      "How long the task has been connecting, retrying or holding records with no commit. In health it stays near `commit.interval.ms` or below.",
                      SinkReading::stalled),
                  Metric.seconds(
                      "delay-seconds",
                      "From the Kafka timestamp of the last commit's oldest record to that commit.",
                      r -> r.load.ofLastCommit(Commit::delay)),
                  Metric.count(
                      "held-bytes",
                      "Memory held in records and packets, which `memory.bytes` bounds.",
                      r -> r.load.heldBytes()),
                  Metric.count(
                      "peak-held-bytes", "The most that has been.", r -> r.load.peakHeldBytes()),
                  Metric.seconds(
                      "cpu-wait-seconds-total",
                      "Time that the task's threads were ready to run and had no core. Only Linux tells.",
                      r -> r.load.cpuWait()),
                  Metric.count(
                      "partitions", "Partitions assigned to the task.", SinkReading::partitions),
                  Metric.count(
                      "renames-total",
                      "How often `auto.evolve` added a column while the records lacked another, as after a rename at the source.",
                      r -> r.renames.size()),
                  Metric.word(
                      "renamed-columns",
                      "Those columns, as `table: old -> new`, separated by semicolons.",
                      r ->
                          r.renames.stream()
                              .map(Rename::toString)
                              .collect(Collectors.joining("; "))),
                  Metric.word(
                      "bottleneck",
                      "The limiting stage in the last report, or `none`.",
                      SinkReading::bottleneck)),
              Metric.stages(Activity.values(), (SinkReading r) -> r.load.times()))
          .toList();
}
