package io.penstock.operations.letters;

import static java.util.Objects.requireNonNull;

import io.penstock.connector.sink.Fingerprint;
import io.penstock.connector.sink.Partitions;
import io.penstock.operations.sink.Brokers;
import io.penstock.operations.sink.Offsets;
import io.penstock.operations.sink.Sink;
import io.penstock.spi.offset.SourceId;
import io.penstock.spi.offset.SourcePosition;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * The loaded records that Kafka may have removed, by retention or by compaction. Their timestamps
 * are gone with them, so each is taken to be no newer than the next record of its partition.
 *
 * <p>Any missing offset of a compacted topic may have been a record. But compaction keeps each
 * key's last record, even a tombstone, for at least {@code delete.retention.ms}. For that long, a
 * partition that has no record with a key has lost none with it either.
 */
final class RemovedRecords {
  private final Sink sink;
  private final Map<String, Map<String, String>> configs = new HashMap<>();
  private final List<UnknownChange> expired = new ArrayList<>();

  /** The last missing offset of each partition that may be compacted. */
  private final Map<TopicPartition, UnknownChange> gaps = new HashMap<>();

  /** The loaded offsets that are still to be seen, in the same partitions. */
  private final Map<TopicPartition, Offsets> unseen = new HashMap<>();

  /** For each Kafka key that a letter has, those of these partitions that have it too. */
  private final Map<ByteBuffer, Set<TopicPartition>> partitionsByKey = new HashMap<>();

  RemovedRecords(Sink sink) {
    this.sink = sink;
    sink.topics().forEach(topic -> configs.put(topic, sink.brokers().configOf(topic)));
  }

  /** All keys must be noted before any record is. */
  void noteKeyOfLetter(ByteBuffer key) {
    partitionsByKey.put(key, new HashSet<>());
  }

  /** Returns the ranges to read, given the first records that can be newer than a letter. */
  Map<TopicPartition, Offsets> plan(
      Map<TopicPartition, Long> starts, Map<TopicPartition, Long> ends) {
    Map<TopicPartition, Long> from = new HashMap<>(starts);
    // A record that lay just before the first may have been newer too.
    from.replaceAll(
        (partition, start) -> mayBeCompacted(partition) ? Math.max(0, start - 1) : start);
    Map<TopicPartition, Offsets> ranges = Offsets.between(from, ends);
    unseen.putAll(ranges);
    unseen.keySet().removeIf(partition -> !mayBeCompacted(partition));
    return ranges;
  }

  /** Takes the next records of one partition. */
  void noteRead(List<ConsumerRecord<byte[], byte[]>> records) {
    TopicPartition partition = Brokers.partitionOf(records.get(0));
    Offsets left = unseen.get(partition);
    if (left == null) {
      return;
    }
    long next = left.from();
    for (ConsumerRecord<byte[], byte[]> record : records) {
      if (next < Math.min(record.offset(), left.to())) {
        noteGap(partition, Math.min(record.offset(), left.to()) - 1, record.timestamp());
      }
      next = record.offset() + 1;
      Set<TopicPartition> withKey =
          record.key() == null ? null : partitionsByKey.get(ByteBuffer.wrap(record.key()));
      if (withKey != null) {
        withKey.add(partition);
      }
    }
    unseen.put(partition, new Offsets(next, left.to()));
  }

  /** Looks at what lies around the ranges, once they are read up to these offsets. */
  void finish(Map<TopicPartition, Long> ends) {
    // A record that is not loaded yet can have displaced one that is.
    Map<TopicPartition, Long> tails = new HashMap<>(ends);
    tails.keySet().removeIf(partition -> !gaps.containsKey(partition) && !endsInGap(partition));
    sink.brokers()
        .read(Offsets.between(tails, sink.brokers().ends(sink.partitions())), this::noteRead);

    Map<SourceId, SourcePosition> stored =
        sink.job().storeSettings().exactlyOnce()
            ? sink.peekPositions(sink.job().settings())
            : Map.of();
    unseen.forEach(
        (partition, left) -> {
          if (left.count() > 0) {
            noteGap(partition, left.to() - 1, lastLoadedTime(partition, stored));
          }
        });
    noteExpired(ends.keySet(), stored);
  }

  /**
   * Those that may have changed the row of a letter.
   *
   * @param key the letter's Kafka key, or null if other keys may name its row too
   */
  Stream<UnknownChange> ofRow(Letter.Origin letter, long timestamp, @Nullable ByteBuffer key) {
    return Stream.concat(
        expired.stream(),
        gaps.entrySet().stream()
            .filter(gap -> key == null || mayHaveLost(gap.getKey(), key, letter, timestamp))
            .map(Map.Entry::getValue));
  }

  private boolean mayHaveLost(
      TopicPartition partition, ByteBuffer key, Letter.Origin letter, long timestamp) {
    long age = System.currentTimeMillis() - timestamp;
    // In its own partition, the letter's record would have gone before any newer one with its key.
    return age >= millis(partition, "delete.retention.ms")
        || (!partition.equals(letter.partition())
            && requireNonNull(partitionsByKey.get(key)).contains(partition));
  }

  private boolean endsInGap(TopicPartition partition) {
    Offsets left = unseen.get(partition);
    return left != null && left.count() > 0;
  }

  private void noteGap(TopicPartition partition, long offset, long timestamp) {
    UnknownChange before = gaps.get(partition);
    if (before != null && before.timestamp() > timestamp) {
      timestamp = before.timestamp();
    }
    Hold hold =
        before != null
            ? before.hold()
            : Hold.untilResent(
                "records of %s that may have changed their keys later may have been compacted away"
                    .formatted(partition));
    gaps.put(partition, new UnknownChange(Partitions.sourceOf(partition), offset, timestamp, hold));
  }

  private void noteExpired(Set<TopicPartition> begun, Map<SourceId, SourcePosition> stored) {
    Map<TopicPartition, Long> starts = sink.brokers().starts(sink.partitions());
    starts.entrySet().removeIf(start -> start.getValue() == 0 || !begun.contains(start.getKey()));
    if (starts.isEmpty()) {
      return;
    }
    var firsts =
        sink.brokers().firstRecords(Offsets.between(starts, sink.brokers().ends(starts.keySet())));
    starts.forEach(
        (partition, start) -> {
          var first = firsts.get(partition);
          long timestamp = first == null ? lastLoadedTime(partition, stored) : first.timestamp();
          // Timestamps may be out of order, and retention may have removed any that is this old.
          long retention = millis(partition, "retention.ms");
          if (retention >= 0) {
            timestamp = Math.max(timestamp, System.currentTimeMillis() - retention);
          }
          Hold hold =
              Hold.untilResent(
                  "records of %s that may have changed their keys later have expired"
                      .formatted(partition));
          expired.add(
              new UnknownChange(Partitions.sourceOf(partition), start - 1, timestamp, hold));
        });
  }

  /** An idle partition may have no record left, but the time of its last one is stored. */
  private static long lastLoadedTime(
      TopicPartition partition, Map<SourceId, SourcePosition> stored) {
    SourcePosition position = stored.get(Partitions.sourceOf(partition));
    Long timestamp = position == null ? null : Fingerprint.timestampOf(position);
    return timestamp == null ? Long.MAX_VALUE : timestamp;
  }

  /** It may be, too, if this user may not see the topic's settings. */
  private boolean mayBeCompacted(TopicPartition partition) {
    return configOf(partition).getOrDefault("cleanup.policy", "compact").contains("compact");
  }

  /** A topic's setting, or -1 if it is not known. */
  private long millis(TopicPartition partition, String setting) {
    return Long.parseLong(configOf(partition).getOrDefault(setting, "-1"));
  }

  private Map<String, String> configOf(TopicPartition partition) {
    return requireNonNull(configs.get(partition.topic()));
  }
}
