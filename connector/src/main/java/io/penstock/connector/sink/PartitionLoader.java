package io.penstock.connector.sink;

import io.penstock.connector.monitor.SinkMonitor;
import io.penstock.engine.job.ErrorBudget;
import io.penstock.engine.job.LoadJob;
import io.penstock.engine.job.Message;
import io.penstock.engine.job.SourceScheduler;
import io.penstock.engine.pipeline.Pipeline;
import io.penstock.spi.failure.FatalException;
import io.penstock.spi.failure.OutageException;
import io.penstock.spi.failure.Reason;
import io.penstock.spi.offset.Claim;
import io.penstock.spi.offset.SourceId;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.connect.sink.SinkRecord;
import org.apache.kafka.connect.sink.SinkTaskContext;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps a pipeline running for a task's partitions. A rebalance, an outage and being fenced all
 * take one path: drop the pipeline, claim again with a new one, and seek to what the store says.
 * Only the task's thread calls it, and nothing else touches the context.
 */
public final class PartitionLoader {
  private static final Logger LOG = LoggerFactory.getLogger(PartitionLoader.class);

  /** The wait for claims or for room, so that the task stays in its group and stops promptly. */
  private static final Duration LONGEST_WAIT = Duration.ofSeconds(1);

  /**
   * The runtime keeps a poll's many objects until {@code put} returns, and the garbage collector
   * copies them. So a longer wait for room goes on in the next call, with the partitions paused.
   */
  private static final Duration WAIT_WITH_RECORDS = Duration.ofMillis(50);

  // The poll's time-out is the task thread's only timer.
  private static final long BUSY_POLL_MILLIS = 20;
  private static final long IDLE_POLL_MILLIS = 500;

  private final SinkSettings settings;
  private final SinkTaskContext context;
  private final TaskConsumer consumer;
  private final LoadJob job;
  private final ErrorBudget budget;
  private final RejectionReporter reporter;
  private final SourceScheduler scheduler;
  private final Retries retries;
  private final PartitionPauser pauser;
  private final SinkMonitor monitor;
  private final Map<SourceId, PartitionCursor> cursors = new HashMap<>();
  private final String stateDigest;
  private final StateChecks stateChecks;

  /** The partitions whose group offsets have yet to be read. */
  private final Set<TopicPartition> newlyAssigned = new HashSet<>();

  private @Nullable Pipeline pipeline;

  /** The pipeline's state as the cursors last saw it; null until they have resumed from it. */
  private @Nullable Map<SourceId, Claim> seenCommitted;

  private boolean commitRequested;
  private long commitsOffered;

  public PartitionLoader(SinkSettings settings, SinkTaskContext context) {
    this.settings = settings;
    this.context = context;
    consumer = new TaskConsumer(context);
    UnsafeSettings.refuseWorkersConsumer(settings, consumer);
    job = new LoadJob(settings.all());
    stateDigest = OffsetMetadata.digestOfState(job.storeSettings());
    budget = new ErrorBudget(settings.all(), settings.toleratesErrors(), System::nanoTime);
    reporter = new RejectionReporter(settings, context.errantRecordReporter());
    scheduler = new SourceScheduler(settings.all(), System::nanoTime);
    retries = new Retries(settings);
    stateChecks = new StateChecks(settings, retries);
    pauser = new PartitionPauser(context);
    context.timeout(IDLE_POLL_MILLIS);
    monitor = new SinkMonitor(settings.all(), job.metrics());
  }

  public void open(Collection<TopicPartition> partitions) {
    assign(partitions);
    guarded(
        () -> {
          readGroupOffsets();
          return ensurePipeline();
        });
    // The runtime seeks as soon as this returns.
    cursors.values().forEach(PartitionCursor::seekApplied);
  }

  public void put(Collection<SinkRecord> records) {
    cursors.values().forEach(PartitionCursor::seekApplied);
    boolean hasRoom = guarded(() -> load(records));
    Set<SourceId> assigned = cursors.keySet();
    pauser.readOnly(hasRoom ? scheduler.choose(awake(assigned)) : Set.of(), assigned);
    monitor.polled(
        assigned.size(), seenCommitted != null && pipeline != null && pipeline.isDrained());
    setTimer();
  }

  /** Never throws: the runtime would rewind and carry on. A failure comes from the next put. */
  public Map<TopicPartition, OffsetAndMetadata> committable(
      Map<TopicPartition, OffsetAndMetadata> delivered) {
    delivered.forEach(this::noteReached);
    // A commit that we did not ask for may be the last before a stop or a rebalance.
    // It also comes each minute, too often for files; what they have not got is read again.
    if (!commitRequested && !job.commitsFiles()) {
      flushBriefly();
    }
    commitRequested = false;
    noteCommits();
    setTimer();
    // A commit covers all partitions, and would overwrite metadata that has not been read.
    if (!newlyAssigned.isEmpty()) {
      return Map.of();
    }
    // The runtime skips a commit that changes nothing. Under the new group protocol, if it skips
    // the one before a revocation, it goes on to edit an unmodifiable map and the task dies.
    long commit = ++commitsOffered;
    Map<TopicPartition, OffsetAndMetadata> offsets = new HashMap<>();
    delivered.forEach(
        (partition, position) -> {
          PartitionCursor cursor = cursors.get(Partitions.sourceOf(partition));
          if (cursor != null) {
            offsets.put(
                partition,
                new OffsetAndMetadata(
                    cursor.committable(position.offset()),
                    cursor.metadata().format(stateDigest, commit)));
          }
        });
    return offsets;
  }

  public void close(Collection<TopicPartition> partitions) {
    if (partitions.stream().map(Partitions::sourceOf).anyMatch(cursors::containsKey)) {
      dropPipeline();
      partitions.forEach(partition -> cursors.remove(Partitions.sourceOf(partition)));
      partitions.forEach(newlyAssigned::remove);
      pauser.revoked(partitions);
    }
  }

  /** Notes that a callback has thrown, which ends the task. */
  public void failed() {
    monitor.failed();
  }

  public void stop() {
    dropPipeline();
    monitor.close();
  }

  private void assign(Collection<TopicPartition> partitions) {
    dropPipeline();
    for (TopicPartition partition : partitions) {
      PartitionCursor cursor =
          new PartitionCursor(
              partition, settings, consumer, offset -> context.offset(partition, offset));
      cursors.put(cursor.source(), cursor);
    }
    newlyAssigned.addAll(partitions);
    pauser.assigned(partitions);
    // Connect's reset names only the partitions that have a group offset, so each gets one now.
    requestCommit();
  }

  private Set<SourceId> awake(Set<SourceId> sources) {
    return sources.stream()
        .filter(source -> !job.referenceWaits().isResting(source))
        .collect(Collectors.toSet());
  }

  private interface Step {
    boolean run() throws InterruptedException;
  }

  /** Runs a step, which counts as false if an outage cuts it short. */
  private boolean guarded(Step step) {
    try {
      return step.run();

    } catch (OutageException e) {
      dropPipeline();
      retries.after(e);
      job.metrics().retried();
      return false;
    } catch (InterruptedException e) {
      dropPipeline();
      Thread.currentThread().interrupt();
      throw new FatalException("The task was interrupted.", e);
    } catch (RuntimeException e) {
      dropPipeline();
      throw e;
    }
  }

  /** Returns whether there is room for more records. */
  private boolean load(Collection<SinkRecord> records) throws InterruptedException {
    reporter.awaitConnectsOwnLetters();
    noteTopicIds();
    if (cursors.values().stream().anyMatch(PartitionCursor::isReadingReplacedTopic)) {
      // What was read from the old topic exists nowhere else.
      flushBriefly();
      dropPipeline();
    }
    List<Message> messages = admit(records);
    if (!ensurePipeline()) {
      return false;
    }
    Pipeline running = Objects.requireNonNull(pipeline);
    running.submit(messages);
    boolean hasRoom = running.awaitRoom(records.isEmpty() ? LONGEST_WAIT : WAIT_WITH_RECORDS);
    Reason rereadReason = running.rereadReason();
    if (rereadReason != null) {
      LOG.info("{}. Uncommitted records are read again", rereadReason);
      dropPipeline();
      return false;
    }
    // The group's offset may be stale after a reread too, and the runtime commits only each minute.
    if (noteCommits() || messages.size() < records.size()) {
      requestCommit();
    }
    stateChecks.requestIfDue(running);
    return hasRoom;
  }

  private void requestCommit() {
    commitRequested = true;
    context.requestCommit();
  }

  private void noteTopicIds() {
    Map<String, Uuid> ids = consumer.topicIds();
    cursors.values().forEach(cursor -> cursor.noteTopicId(ids.get(cursor.source().name())));
  }

  private void readGroupOffsets() {
    if (newlyAssigned.isEmpty()) {
      return;
    }
    consumer
        .groupOffsets(Set.copyOf(newlyAssigned))
        .forEach(
            (partition, committed) -> {
              if (committed != null) {
                cursorOf(Partitions.sourceOf(partition))
                    .adopt(
                        committed.offset(),
                        OffsetMetadata.parse(committed.metadata(), stateDigest));
              }
            });
    newlyAssigned.clear();
  }

  private List<Message> admit(Collection<SinkRecord> records) {
    List<Message> messages = new ArrayList<>(records.size());
    PartitionCursor cursor = null;
    for (SinkRecord record : records) {
      if (cursor == null
          || cursor.source().partition() != record.originalKafkaPartition()
          || !cursor.source().name().equals(record.originalTopic())) {
        SourceId source = new SourceId(record.originalTopic(), record.originalKafkaPartition());
        if (!cursors.containsKey(source)) {
          // Connect skips open() if a pause or a resume interrupts its rebalance callback.
          assign(List.of(Partitions.of(source)));
          // These were for the pipeline that has just been dropped, and are read again.
          messages.clear();
        }
        cursor = cursorOf(source);
        scheduler.delivered(source);
        cursor.delivering(record.originalKafkaOffset(), System.nanoTime());
      }
      Message message = cursor.admit(record);
      if (message != null) {
        messages.add(message);
      }
    }
    return messages;
  }

  /** Starts a pipeline if one is due, and returns whether it holds its claims. */
  private boolean ensurePipeline() throws InterruptedException {
    if (pipeline == null && !cursors.isEmpty() && retries.isDue()) {
      readGroupOffsets();
      pipeline = new Pipeline(job, cursors.keySet(), budget, reporter::report);
    }
    Pipeline running = pipeline;
    if (running != null && seenCommitted == null && running.awaitClaims(LONGEST_WAIT)) {
      Map<SourceId, Claim> claims = Objects.requireNonNull(running.committed());
      Map<SourceId, TopicInspector.Log> logs = TopicInspector.inspect(settings, cursors.keySet());
      noteTopicIds();
      claims.forEach(
          (source, claim) ->
              cursorOf(source)
                  .resume(
                      claim.position(), logs.get(source), isWholeTopic(source, logs.get(source))));
      seenCommitted = claims;
      stateChecks.postpone();
    }
    return seenCommitted != null;
  }

  /** A connector's only task has all partitions; one of several can know only from the brokers. */
  private boolean isWholeTopic(SourceId source, TopicInspector.@Nullable Log log) {
    if (log != null) {
      return log.partitions() == 1;
    }
    return source.partition() == 0
        && !cursors.containsKey(new SourceId(source.name(), 1))
        && settings.hasOneTask();
  }

  /** Tells the cursors of any new commit, and returns whether there was one. */
  @SuppressWarnings("ReferenceEquality") // Each commit publishes a new map.
  private boolean noteCommits() {
    Map<SourceId, Claim> committed = pipeline == null ? null : pipeline.committed();
    if (committed == null || seenCommitted == null || committed == seenCommitted) {
      return false;
    }
    committed.forEach((source, claim) -> cursorOf(source).committed(claim.position()));
    seenCommitted = committed;
    scheduler.committed();
    retries.succeeded();
    stateChecks.postpone();
    return true;
  }

  private void noteReached(TopicPartition partition, OffsetAndMetadata delivered) {
    PartitionCursor cursor = cursors.get(Partitions.sourceOf(partition));
    if (pipeline != null && cursor != null && cursor.isReading()) {
      pipeline.reached(cursor.source(), delivered.offset());
    }
  }

  private void flushBriefly() {
    try {
      if (pipeline != null && !pipeline.flush(LONGEST_WAIT.multipliedBy(2))) {
        LOG.debug("Some records are still in flight; their offsets wait for the next commit");
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    } catch (RuntimeException keptByThePipeline) {
      LOG.debug("The pipeline has failed; the next put deals with that");
    }
  }

  private void dropPipeline() {
    if (pipeline != null) {
      pipeline.close();
      noteCommits();
      pipeline = null;
      seenCommitted = null;
      cursors.values().forEach(PartitionCursor::suspend);
    }
  }

  private void setTimer() {
    boolean idle =
        cursors.isEmpty() || (pipeline != null && pipeline.isDrained() && pauser.isFullyOpen());
    context.timeout(idle ? IDLE_POLL_MILLIS : BUSY_POLL_MILLIS);
  }

  private PartitionCursor cursorOf(SourceId source) {
    return Objects.requireNonNull(cursors.get(source));
  }
}
