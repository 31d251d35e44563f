package io.penstock.connector.sink;

import io.penstock.connector.sink.OffsetMetadata.Stored;
import io.penstock.spi.failure.FatalException;
import io.penstock.spi.failure.OutageException;
import io.penstock.spi.offset.SourceId;
import io.penstock.spi.offset.SourcePosition;
import io.penstock.spi.store.StoreSettings;
import java.time.Duration;
import java.util.Objects;
import java.util.function.LongConsumer;
import java.util.function.LongSupplier;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.connect.sink.SinkRecord;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Owns one assigned partition's offsets: where to resume, what to let in, what to commit. */
final class PartitionCursor {
  private static final Logger LOG = LoggerFactory.getLogger(PartitionCursor.class);
  private static final long NONE = -1;

  /** Retention or compaction may move the end of a gap once while it is being probed. */
  private static final int MAX_GAP_PROBES = 2;

  /** Deleting a topic, creating it and filling it takes longer than this. */
  private static final Duration MAX_UNCHECKED_SILENCE = Duration.ofSeconds(2);

  /** Asking the brokers can take half a second, and a filter leaves gaps all the time. */
  private static final Duration EXPIRY_CHECK_INTERVAL = Duration.ofMinutes(5);

  private enum Phase {
    /** No pipeline has a claim. Records are dropped, and read again later. */
    WAITING,
    /** The runtime has yet to apply a seek, so records and its offsets are from before that. */
    SEEKING,
    /** The next record shows whether the log is still the one that was loaded. */
    RESUMING,
    FLOWING
  }

  private final LongConsumer seek;
  private final LongSupplier logStart;
  private final boolean exactlyOnce;
  private final boolean resetsToEarliest;
  private final boolean timestampsAreStable;
  private final boolean keepsBytes;
  private final TopicIdentity topic = new TopicIdentity();
  private SinkMessage.Origin origin;

  private Phase phase = Phase.WAITING;

  /** The first offset delivered since the assignment: where to go back to if nothing is stored. */
  private long firstSeen = NONE;

  /** Everything below this offset is committed in the store. */
  private long durable = NONE;

  /** The lowest offset that the pipeline has not been given. */
  private long next = NONE;

  /** How far the runtime has read, counting the records that it filtered out. */
  private long passed = NONE;

  private long groupOffset = NONE;
  private Stored stored = Stored.NO;

  private long deliveredAt = System.nanoTime();
  private long expiryCheckDueAt = deliveredAt;
  private boolean hasAdmitted;

  /** Unboxed, since storing a reference for each record costs a garbage collector's barrier. */
  private long lastTimestamp = NONE;

  private long sought = NONE;
  private boolean checksFirstRecord;
  private @Nullable Fingerprint lastLoaded;
  private long gapEnd = NONE;
  private int gapProbes;

  PartitionCursor(
      TopicPartition partition, SinkSettings settings, TaskConsumer consumer, LongConsumer seek) {
    this.seek = seek;
    this.logStart = () -> consumer.logStart(partition);
    this.timestampsAreStable = Fingerprint.hasStableTimestamps(settings);
    this.keepsBytes = settings.keepsBytes();
    this.exactlyOnce = StoreSettings.from(settings.all()).exactlyOnce();
    this.resetsToEarliest =
        consumer.neverSkipsAhead() || !settings.raw(SinkSettings.OFFSET_RESET).isEmpty();
    this.origin =
        new SinkMessage.Origin(
            Partitions.sourceOf(partition), Fingerprint.digestOfTransforms(settings), null, false);
  }

  SourceId source() {
    return origin.source();
  }

  /** Notes that the pipeline is gone, with all that it had not committed. */
  void suspend() {
    phase = Phase.WAITING;
  }

  /** Takes the offset that the consumer group had when the partition was assigned. */
  void adopt(long offset, OffsetMetadata metadata) {
    groupOffset = offset;
    stored = metadata.stored();
    topic.recall(metadata.topicId());
  }

  /** Takes the id that the consumer has for the topic now. */
  void noteTopicId(@Nullable Uuid id) {
    topic.watch(id);
    if (!Objects.equals(topic.ofOffsets(), origin.topicId())) {
      renewOrigin(origin.isWholeTopic());
    }
  }

  /** If so, the cursor must be suspended, and {@link #resume} decides what follows. */
  boolean isReadingReplacedTopic() {
    return phase != Phase.WAITING && topic.isReplaced();
  }

  /** Goes on from what a new pipeline found stored. */
  void resume(
      @Nullable SourcePosition position, TopicInspector.@Nullable Log log, boolean isWholeTopic) {
    topic.inspect(log == null ? null : log.topicId());
    String fingerprint = position == null ? null : position.fingerprint();
    lastLoaded = fingerprint == null ? null : Fingerprint.parse(fingerprint);
    topic.recall(lastLoaded == null ? null : lastLoaded.topicId());
    hasAdmitted = false;
    if (position != null) {
      resumeFromStore(position.next(), log == null ? 0 : log.start());
    } else {
      resumeFromGroup();
    }
    renewOrigin(isWholeTopic);
  }

  /** Notes that the runtime has applied any seek that was asked for. */
  void seekApplied() {
    if (phase == Phase.SEEKING) {
      phase = checksFirstRecord ? Phase.RESUMING : Phase.FLOWING;
    }
  }

  /**
   * Notes that a poll has records for the partition. During a silence, records may have expired.
   * Where there is no topic id to watch, the topic may also have been re-created, so the last
   * record is read again and compared.
   */
  void delivering(long firstOffset, long nanoTime) {
    boolean followsSilence = nanoTime - deliveredAt > MAX_UNCHECKED_SILENCE.toNanos();
    deliveredAt = nanoTime;
    if (!followsSilence || phase != Phase.FLOWING) {
      return;
    }
    // A transaction's marker leaves a gap of one.
    long unread = Math.max(next, passed);
    if (next != NONE && firstOffset > unread + 1 && nanoTime - expiryCheckDueAt >= 0) {
      expiryCheckDueAt = nanoTime + EXPIRY_CHECK_INTERVAL.toNanos();
      reportIfExpired(unread, firstOffset);
    }
    if (!topic.isWatched() && exactlyOnce) {
      if (hasAdmitted) {
        lastLoaded = Fingerprint.of(lastTimestamp == NONE ? null : lastTimestamp, origin);
      }
      if (lastLoaded != null) {
        seekAndCheck(next - 1);
      }
    }
  }

  /** The message to load, or null if the record is loaded already or will be read again. */
  @Nullable SinkMessage admit(SinkRecord record) {
    long offset = record.originalKafkaOffset();
    if (firstSeen == NONE) {
      firstSeen = offset;
    }
    if (phase != Phase.FLOWING && !(phase == Phase.RESUMING && resumesWith(record, offset))) {
      return null;
    }
    if (offset < next && exactlyOnce) {
      throw recreated("offset " + offset + " arrived where " + next + " was expected");
    }
    boolean followsGap = next != NONE && offset > next;
    next = offset + 1;
    hasAdmitted = true;
    Long timestamp = record.timestamp();
    lastTimestamp = timestamp == null ? NONE : timestamp;
    return keepsBytes && RawMessage.canStandFor(record)
        ? new RawMessage(record, origin, followsGap)
        : new ConvertedMessage(record, origin, followsGap);
  }

  void committed(@Nullable SourcePosition position) {
    if (position != null) {
      durable = position.next();
      stored = exactlyOnce ? Stored.YES : Stored.NO;
    }
  }

  /** What the consumer group keeps with its offset, so that a stop outlives the task. */
  OffsetMetadata metadata() {
    return new OffsetMetadata(stored, topic.ofOffsets());
  }

  /** Whether the runtime's offset for the partition counts from where the pipeline resumed. */
  boolean isReading() {
    return phase == Phase.FLOWING || phase == Phase.RESUMING;
  }

  /** The offset for the consumer group, given how far the runtime has delivered. */
  long committable(long delivered) {
    // With nothing in flight, whatever lies between was filtered out before it reached us.
    boolean isIdle = isReading() && (next == durable || next == NONE);
    passed = isReading() ? delivered : NONE;
    return isIdle || resumePoint() == NONE ? delivered : Math.min(resumePoint(), delivered);
  }

  private long resumePoint() {
    return durable != NONE ? durable : firstSeen;
  }

  private void resumeFromGroup() {
    if (exactlyOnce && hasLostStoredOffset()) {
      throw lostStoredOffset();
    }
    stored = Stored.NO;
    if (topic.isReplaced()) {
      LOG.warn(
          "Topic {} was re-created, so {} will be read from the beginning",
          source().name(),
          source());
      firstSeen = logStart.getAsLong();
      durable = NONE;
      topic.acceptReplacement();
    }
    next = resumePoint();
    phase = Phase.FLOWING;
    if (next != NONE) {
      seekTo(next, false);
    }
  }

  /**
   * The first release did not say whether it had stored one, so any record behind it is at risk.
   */
  private boolean hasLostStoredOffset() {
    return stored == Stored.YES || (stored == Stored.UNKNOWN && groupOffset > logStart.getAsLong());
  }

  private void resumeFromStore(long storedNext, long firstOffset) {
    stored = Stored.YES;
    if (topic.isReplaced()) {
      throw recreated("its id has changed");
    }
    LOG.info(
        "{} resumes at stored offset {}, which overrides the consumer group's offset",
        source(),
        storedNext);
    reportExpired(storedNext, firstOffset);
    next = Math.max(storedNext, firstOffset);
    durable = next;
    seekAndCheck(Math.max(lastLoaded == null ? storedNext : storedNext - 1, firstOffset));
  }

  /** It must not throw: other partitions have yet to note the first records of the same poll. */
  private void reportIfExpired(long from, long to) {
    try {
      reportExpired(from, Math.min(to, logStart.getAsLong()));
    } catch (OutageException e) {
      warnOfGap(from, to);
    }
  }

  private void warnOfGap(long from, long to) {
    LOG.warn(
        "Offsets {} to {} of {} did not arrive: they were compacted or filtered out, or expired"
            + " before they were loaded",
        from,
        to - 1,
        source());
  }

  private void reportExpired(long from, long to) {
    if (from < to) {
      LOG.error("Offsets {} to {} of {} expired before they were loaded", from, to - 1, source());
    }
  }

  /** Checks the first record after a seek to a stored offset, and returns whether to load it. */
  private boolean resumesWith(SinkRecord record, long offset) {
    if (offset < sought) {
      throw recreated("offset " + offset + " arrived where " + sought + " was requested");
    }
    if (offset > next && !gapIsInTheLog(offset)) {
      return false;
    }
    if (offset < next
        && lastLoaded != null
        && lastLoaded.contradicts(
            Fingerprint.of(record.timestamp(), origin), timestampsAreStable)) {
      throw recreated("the record at offset " + offset + " is not the one that was loaded");
    }
    phase = Phase.FLOWING;
    return offset >= next;
  }

  /**
   * A worker whose consumers reset to {@code latest} answers a seek to an expired offset by jumping
   * to the end. Seeking again tells that from a real gap, which ends at the same record each time.
   */
  private boolean gapIsInTheLog(long offset) {
    if (resetsToEarliest || offset == gapEnd) {
      warnOfGap(next, offset);
      return true;
    }
    if (gapProbes++ == MAX_GAP_PROBES) {
      throw new FatalException(
          ("Stored offset %s of %s has expired, and the consumer skips to the end of the log. Add"
                  + " %s=earliest to load what is left.")
              .formatted(next, source(), SinkSettings.OFFSET_RESET));
    }
    gapEnd = offset;
    seekTo(sought, true);
    return false;
  }

  private void renewOrigin(boolean isWholeTopic) {
    origin = new SinkMessage.Origin(source(), origin.transforms(), topic.ofOffsets(), isWholeTopic);
  }

  private void seekAndCheck(long offset) {
    gapEnd = NONE;
    gapProbes = 0;
    seekTo(offset, true);
  }

  private void seekTo(long offset, boolean thenCheck) {
    checksFirstRecord = thenCheck;
    sought = offset;
    phase = Phase.SEEKING;
    seek.accept(offset);
  }

  private FatalException lostStoredOffset() {
    if (stored == Stored.UNKNOWN) {
      return new FatalException(
          ("The state table has no offset for %s, but an earlier release of Penstock left the"
                  + " consumer group at offset %s. That is normal if it loaded nothing from the"
                  + " partition or ran with at_least_once, but a restored database looks the same."
                  + " Stop the connector and set the partition's offset with PATCH"
                  + " /connectors/<name>/offsets: to %2$s to go on, or to 0 if its rows were lost.")
              .formatted(source(), groupOffset));
    }
    return new FatalException(
        ("The stored offset of %s is gone from the state table, though the consumer group has"
                + " reached offset %s. If the database was restored or replaced, the rows up to"
                + " there are gone too. Stop the connector and set the partition's offset with PATCH"
                + " /connectors/<name>/offsets: to 0 to load it again, or to %2$s to go on. To load"
                + " all partitions again, empty the tables and use DELETE"
                + " /connectors/<name>/offsets.")
            .formatted(source(), durable == NONE ? groupOffset : durable));
  }

  private FatalException recreated(String evidence) {
    return new FatalException(
        ("Topic %s was re-created or truncated since partition %s was loaded: %s. To load it from"
                + " its start, stop the connector and set the offsets of its partitions to 0 with"
                + " PATCH /connectors/<name>/offsets. If the connector has no other topic, DELETE"
                + " /connectors/<name>/offsets does the same.")
            .formatted(source().name(), source().partition(), evidence));
  }
}
