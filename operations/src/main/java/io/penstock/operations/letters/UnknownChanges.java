package io.penstock.operations.letters;

import io.penstock.connector.sink.Partitions;
import io.penstock.engine.bind.WriteRules.KeyMode;
import io.penstock.operations.sink.Brokers;
import io.penstock.operations.sink.Sink;
import io.penstock.spi.offset.SourceId;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.jspecify.annotations.Nullable;

/**
 * The records that the sink may have loaded, and whose rows cannot be worked out any more: they are
 * gone from Kafka, or the present settings reject or drop them.
 */
final class UnknownChanges {
  private final RemovedRecords removed;

  /** Whether records with different Kafka keys are of different rows. */
  private final boolean keysNameRows;

  private final Map<Letter.Origin, ByteBuffer> keysOfLetters = new HashMap<>();
  private final Map<ByteBuffer, Map<SourceId, UnknownChange>> droppedByKey = new HashMap<>();
  private final Map<SourceId, UnknownChange> dropped = new HashMap<>();
  private final Map<SourceId, UnknownChange> rejected = new HashMap<>();
  private final Map<SourceId, Long> latestTimes = new HashMap<>();

  UnknownChanges(Sink sink, RemovedRecords removed) {
    this.removed = removed;
    boolean hasChangeEvents = sink.setting("cdc.format").equals("debezium");
    keysNameRows =
        sink.job()
                .tableRules()
                .all()
                .map(rules -> rules.writes().keyMode())
                .allMatch(
                    mode -> mode == KeyMode.RECORD_KEY || (mode == KeyMode.NONE && hasChangeEvents))
            && Stream.of(sink.setting("transforms").split(","))
                .map(alias -> sink.setting("transforms." + alias.trim() + ".type"))
                .noneMatch(type -> type.contains("Key"));
  }

  /** All letters must be noted before any record is. */
  void noteLetter(Letter.Origin origin, byte @Nullable [] key) {
    if (key != null) {
      keysOfLetters.put(origin, ByteBuffer.wrap(key));
      droppedByKey.put(ByteBuffer.wrap(key), new HashMap<>());
      removed.noteKeyOfLetter(ByteBuffer.wrap(key));
    }
  }

  /** Takes the next records of one partition, before any of them is rejected. */
  void noteRead(List<ConsumerRecord<byte[], byte[]>> records) {
    latestTimes.merge(
        sourceOf(records.get(0)),
        records.stream().mapToLong(ConsumerRecord::timestamp).max().orElseThrow(),
        Math::max);
  }

  void noteRejected(SourceId source, long offset) {
    Hold hold =
        Hold.untilRead(
            "the present settings or table reject record %s@%s, which may have changed their keys"
                .formatted(source, offset));
    rejected.merge(
        source,
        new UnknownChange(source, offset, latestTimes.getOrDefault(source, Long.MAX_VALUE), hold),
        (one, other) -> one.offset() > other.offset() ? one : other);
  }

  void noteDropped(ConsumerRecord<byte[], byte[]> record) {
    Map<SourceId, UnknownChange> known =
        keysNameRows && record.key() != null
            ? droppedByKey.get(ByteBuffer.wrap(record.key()))
            : dropped;
    if (known != null) {
      SourceId source = sourceOf(record);
      Hold hold =
          Hold.untilRead(
              "a transform drops a newer record, which may have changed their keys before that transform was added");
      UnknownChange before = known.get(source);
      long timestamp = Math.max(record.timestamp(), before == null ? 0 : before.timestamp());
      known.put(source, new UnknownChange(source, record.offset(), timestamp, hold));
    }
  }

  /**
   * Why such a record could be a newer change of the letter's row, or null if none can be.
   *
   * @param mayFeed whether a topic may write to the row's table
   */
  @Nullable Hold doubtAbout(Letter.Origin letter, long timestamp, Predicate<String> mayFeed) {
    ByteBuffer key = keysOfLetters.get(letter);
    Map<SourceId, UnknownChange> ofKey =
        key == null ? Map.of() : droppedByKey.getOrDefault(key, Map.of());
    return Stream.concat(
            Stream.of(rejected, dropped, ofKey).flatMap(lasts -> lasts.values().stream()),
            removed.ofRow(letter, timestamp, keysNameRows ? key : null))
        .filter(change -> change.mayFollow(letter, timestamp, mayFeed))
        .map(UnknownChange::hold)
        .findFirst()
        .orElse(null);
  }

  private static SourceId sourceOf(ConsumerRecord<byte[], byte[]> record) {
    return Partitions.sourceOf(Brokers.partitionOf(record));
  }
}
