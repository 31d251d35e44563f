package io.penstock.operations;

import io.penstock.operations.sink.ConnectApi;
import io.penstock.operations.sink.Offsets;
import io.penstock.operations.sink.Sink;
import io.penstock.spi.failure.FatalException;
import io.penstock.spi.store.Change.Action;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.apache.kafka.common.TopicPartition;

/** Moves a sink's offsets back to a time, through Connect. No row is deleted. */
public final class Rewind {
  private static final Duration STOP_TIMEOUT = Duration.ofSeconds(90);
  private static final Duration PAUSE = Duration.ofMillis(200);

  private final Sink sink;
  private final ConnectApi api;

  /** The first offset of each partition from that time on. */
  private final Map<TopicPartition, Long> firstOffsets;

  /** For each partition that moves, the offsets that are read again. */
  private final Map<TopicPartition, Offsets> moves;

  private final boolean repeatsRows;

  /** Plans it, and changes nothing. */
  public Rewind(Sink sink, Instant time) {
    this.sink = sink;
    ConnectApi connect = sink.api();
    if (connect == null) {
      throw new FatalException(
          "Offsets are moved through Connect, so give the connector's URL as --connector.");
    }
    api = connect;
    // The wait for the tasks needs this right, and by then the connector would be stopped.
    var unused = sink.hasTasks();
    firstOffsets = sink.brokers().offsetsAt(sink.partitions(), time);
    moves = Offsets.between(firstOffsets, sink.loadedOffsets());
    repeatsRows =
        sink.job().tableRules().all().anyMatch(rules -> rules.writes().mode() == Action.INSERT);
  }

  public boolean movesNothing() {
    return moves.isEmpty();
  }

  /** What would happen. */
  public Report effect() {
    Report report = new Report();
    Report.Section table = report.section("partitions", "partition", "stored", "new", "read_again");
    for (TopicPartition partition : sink.partitions()) {
      Offsets move = moves.get(partition);
      if (move != null) {
        table.add(partition, move.to(), move.from(), move.count());
      }
    }
    Map<TopicPartition, Long> starts = sink.brokers().starts(sink.partitions());
    for (TopicPartition partition : sink.partitions()) {
      long start = starts.getOrDefault(partition, 0L);
      if (start > 0 && firstOffsets.getOrDefault(partition, start) <= start) {
        report.note(
            "Records of %s below offset %,d have expired. If any are from that time on, their rows cannot be loaded again.",
            partition, start);
      }
    }
    if (movesNothing()) {
      report.note("The sink has loaded no record from that time on, so there is nothing to move.");
    } else if (repeatsRows) {
      report.note(
          "The sink inserts, so these records' rows would be added again, or be rejected by a unique key.");
    } else {
      report.note(
          "Rows go back to older values until the sink has caught up. A table of change events with no key would get its rows again.");
    }
    return report;
  }

  /** Throws if rows would repeat. */
  public void refuseRepeats() {
    if (repeatsRows) {
      throw new FatalException(
          "Rows would repeat, so nothing was changed. Delete those rows if you do not want them twice, and give --allow-repeats.");
    }
  }

  /**
   * Stops the connector, moves its offsets, and puts it back in the state that it had. It says so
   * in this report, and returns that.
   */
  public Report run(Report report) throws InterruptedException {
    String state = api.get("/status").at("/connector/state").asText();
    List<Map<String, Object>> offsets = new ArrayList<>();
    moves.forEach(
        (partition, move) ->
            offsets.add(
                Map.of(
                    "partition",
                        Map.of(
                            "kafka_topic",
                            partition.topic(),
                            "kafka_partition",
                            partition.partition()),
                    "offset", Map.of("kafka_offset", move.from()))));
    try {
      api.call("PUT", "/stop", null);
      awaitStop();
      api.call("PATCH", "/offsets", Map.of("offsets", offsets));
    } finally {
      if (!state.equals("STOPPED")) {
        api.call("PUT", state.equals("PAUSED") ? "/pause" : "/resume", null);
      }
    }
    report.note(
        "The offsets are moved, and the connector is %s.",
        state.matches("STOPPED|PAUSED")
            ? state.toLowerCase(Locale.ROOT) + " as before"
            : "resumed");
    return report;
  }

  private void awaitStop() throws InterruptedException {
    long deadline = System.nanoTime() + STOP_TIMEOUT.toNanos();
    while (!api.get("/status").at("/connector/state").asText().equals("STOPPED")
        || sink.hasTasks()) {
      if (System.nanoTime() - deadline > 0) {
        throw new FatalException(
            "The connector has not stopped in "
                + STOP_TIMEOUT.toSeconds()
                + " s, so no offset was moved.");
      }
      Thread.sleep(PAUSE.toMillis());
    }
  }
}
