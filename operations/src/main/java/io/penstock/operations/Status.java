package io.penstock.operations;

import com.fasterxml.jackson.databind.JsonNode;
import io.penstock.operations.export.SlotReports;
import io.penstock.operations.sink.ConnectApi;
import io.penstock.operations.sink.Connector;
import io.penstock.operations.sink.Offsets;
import io.penstock.operations.sink.Sink;
import io.penstock.spi.failure.FatalException;
import io.penstock.spi.failure.OutageException;
import io.penstock.spi.failure.Secrets;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** Shows how far a sink has loaded each partition, and the state of its tasks. */
public final class Status {
  /** A record is about to expire in the last tenth of its topic's retention time. */
  private static final double SAFE_SHARE_OF_RETENTION = 0.9;

  private record Totals(long loaded, long written, long nanoTime) {}

  private final Sink sink;
  private @Nullable Totals previous;

  public Status(Sink sink) {
    this.sink = sink;
  }

  /** Shows the slot and the task of a source in {@code mode=log}. */
  public static Report ofLogExport(Connector connector, Map<String, String> overrides) {
    Report report = new Report();
    try {
      SlotReports.addSlotOf(connector.resolved(overrides), report);
    } catch (OutageException e) {
      report.note("The store cannot be read. %s", e.explanation());
      report.needsAttentionIf(true);
    }
    addTasks(connector.api(), report);
    return report;
  }

  /** Each look after the first adds the rates since the last. */
  public Report look() {
    Report report = new Report();
    List<TopicPartition> partitions = sink.partitions();
    Map<TopicPartition, Long> loaded = loadedOffsets(report);
    Map<TopicPartition, Long> starts = sink.brokers().starts(partitions);
    Map<TopicPartition, Long> ends = sink.brokers().ends(partitions);
    Map<TopicPartition, Long> next = new HashMap<>(starts);
    loaded.forEach((partition, offset) -> next.merge(partition, offset, Math::max));
    Map<TopicPartition, ConsumerRecord<byte[], byte[]>> oldest =
        sink.brokers().firstRecords(Offsets.between(next, ends));
    Map<TopicPartition, Long> safe = safeOffsets();

    Report.Section table =
        report.section(
            "partitions",
            "partition",
            "stored",
            "end",
            "lag",
            "lag_seconds",
            "expiring",
            "expired");
    long totalLag = 0;
    for (TopicPartition partition : partitions) {
      long start = starts.getOrDefault(partition, 0L);
      long end = ends.getOrDefault(partition, 0L);
      // Transaction markers have offsets too, so a partition can be loaded short of its end.
      var record = oldest.get(partition);
      long first = record == null ? end : record.offset();
      long expiring = new Offsets(first, safe.getOrDefault(partition, first)).count();
      long expired = new Offsets(loaded.getOrDefault(partition, start), start).count();
      table.add(
          partition,
          loaded.get(partition),
          end,
          end - first,
          ageOf(record),
          safe.containsKey(partition) ? expiring : null,
          expired);
      report.needsAttentionIf(expiring + expired > 0);
      totalLag += end - first;
    }
    addRates(new Totals(sum(next), sum(ends), System.nanoTime()), totalLag, report);
    addTasks(sink.api(), report);
    return report;
  }

  /**
   * The deepest cause in a stack trace, short of the copies that Penstock adds below its message.
   */
  static @Nullable String causeOf(String trace) {
    String cause = null;
    for (String line : trace.lines().toList()) {
      if (cause == null || line.startsWith("Caused by: ")) {
        if (line.contains("io.penstock.")) {
          break;
        }
        cause =
            line.replaceFirst("^(Caused by: )?(org\\.apache\\.kafka\\.connect\\.[\\w.]+: )?", "");
      }
    }
    return trace.isEmpty()
        ? null
        : Secrets.hide(cause == null ? trace.lines().findFirst().orElse("") : cause);
  }

  /** The state of the tasks matters most when the store is away, or locked by the worker. */
  private Map<TopicPartition, Long> loadedOffsets(Report report) {
    try {
      return sink.loadedOffsets();
    } catch (OutageException e) {
      report.note(
          "The store cannot be read, so these are the consumer group's offsets. %s",
          e.explanation());
      report.needsAttentionIf(true);
      Map<TopicPartition, Long> offsets = sink.groupOffsets();
      offsets.keySet().retainAll(sink.partitions());
      return offsets;
    }
  }

  /** The first offset of each partition that is not about to expire, where that is known. */
  private Map<TopicPartition, Long> safeOffsets() {
    Map<TopicPartition, Long> safe = new HashMap<>();
    sink.partitions().stream()
        .collect(Collectors.groupingBy(TopicPartition::topic))
        .forEach(
            (topic, partitions) -> {
              Map<String, String> config = sink.brokers().configOf(topic);
              long retention = Long.parseLong(config.getOrDefault("retention.ms", "-1"));
              if (retention >= 0 && config.getOrDefault("cleanup.policy", "").contains("delete")) {
                Instant limit =
                    Instant.now().minusMillis((long) (retention * SAFE_SHARE_OF_RETENTION));
                safe.putAll(sink.brokers().offsetsAt(partitions, limit));
              } else if (!config.isEmpty()) {
                partitions.forEach(partition -> safe.put(partition, 0L));
              }
            });
    return safe;
  }

  private void addRates(Totals now, long lag, Report report) {
    Totals before = previous;
    previous = now;
    if (before != null) {
      double seconds = (now.nanoTime() - before.nanoTime()) / 1e9;
      double loading = (now.loaded() - before.loaded()) / seconds;
      double arriving = (now.written() - before.written()) / seconds;
      Long left =
          loading > arriving || lag == 0
              ? Math.round(lag / Math.max(loading - arriving, Double.MIN_NORMAL))
              : null;
      report
          .section("rates", "loaded_per_second", "arriving_per_second", "lag", "seconds_left")
          .add(Math.round(loading), Math.round(arriving), lag, left);
    }
  }

  private static void addTasks(@Nullable ConnectApi api, Report report) {
    if (api == null) {
      report.note("To see the tasks' states, give the connector's URL as --connector.");
      return;
    }
    JsonNode status;
    try {
      status = api.get("/status");
    } catch (FatalException e) {
      // A watch should outlast the restart of a worker.
      report.note("The tasks' states are not known. %s", e.explanation());
      report.needsAttentionIf(true);
      return;
    }
    Report.Section table = report.section("tasks", "task", "state", "worker", "cause");
    for (JsonNode task :
        Stream.concat(Stream.of(status.path("connector")), status.path("tasks").valueStream())
            .toList()) {
      String state = task.path("state").asText();
      table.add(
          task.path("id").asText("connector"),
          state,
          task.path("worker_id").asText(),
          causeOf(task.path("trace").asText()));
      report.needsAttentionIf(state.equals("FAILED"));
    }
  }

  private static @Nullable Long ageOf(@Nullable ConsumerRecord<byte[], byte[]> record) {
    if (record == null) {
      return 0L;
    }
    return record.timestamp() < 0
        ? null
        : Math.max(0, Instant.now().toEpochMilli() - record.timestamp()) / 1000;
  }

  private static long sum(Map<TopicPartition, Long> offsets) {
    return offsets.values().stream().mapToLong(Long::longValue).sum();
  }
}
