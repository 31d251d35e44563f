package io.penstock.operations.letters;

import static java.util.Objects.requireNonNull;

import io.penstock.engine.job.LoadJob;
import io.penstock.engine.job.Rejection;
import io.penstock.operations.Progress;
import io.penstock.operations.Report;
import io.penstock.operations.sink.BlockingPipeline;
import io.penstock.operations.sink.RecordConverter;
import io.penstock.operations.sink.Sink;
import io.penstock.operations.sink.TopicMessage;
import io.penstock.spi.failure.BadRowException;
import io.penstock.spi.failure.FatalException;
import io.penstock.spi.offset.Claim;
import io.penstock.spi.offset.OffsetAdvance;
import io.penstock.spi.offset.SourceId;
import io.penstock.spi.offset.SourcePosition;
import io.penstock.spi.store.Store;
import io.penstock.spi.store.StoreProvider;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Future;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * Loads a sink's pending dead letters, each once, with its present settings. It skips a letter
 * whose row has a newer change, and keeps one that fails again or that it cannot judge.
 */
public final class Replay {
  /** A batch is one commit, and the sink is looked at before each. */
  private static final int BATCH_LETTERS = 2000;

  private static final long BATCH_BYTES = 16 << 20;

  /** A letter must still fit into its topic with its reason. */
  private static final int LONGEST_REASON = 2000;

  /** For each reason. */
  private static final int MOST_HELD_NAMED = 100;

  private final Sink sink;
  private final DeadLetterTopic topic;
  private final LoadJob job;
  private final RecordConverter converter;
  private final Copies copies;
  private final Progress progress;
  private final boolean changesRows;
  private final Map<Integer, SourceId> sources = new HashMap<>();

  private final List<LetterMessage> batch = new ArrayList<>();
  private final Map<Object, List<Letter.Origin>> batchByRow = new HashMap<>();
  private final Set<Letter.Origin> failedInBatch = new HashSet<>();
  private long batchBytes;

  private final ReasonGroups failed = new ReasonGroups();
  private final Map<Hold, List<Letter.Origin>> held = new LinkedHashMap<>();
  private long handled;
  private long loaded;
  private long superseded;

  private Replay(Sink sink, Copies copies, Progress progress) {
    this.sink = sink;
    this.copies = copies;
    this.progress = progress;
    topic = DeadLetterTopic.of(sink);
    job = LoadJob.readingOnce(PendingLetters.stateSettings(sink), UnaryOperator.identity());
    converter = sink.converter();
    changesRows = job.tableRules().changesRows();
  }

  public static Report run(Sink sink, Progress progress) {
    try (Copies copies = new Copies(sink)) {
      return new Replay(sink, copies, progress).run();
    }
  }

  private Report run() {
    requireStopped();
    Map<TopicPartition, Long> loadedOffsets = sink.loadedOffsets();
    PendingLetters letters;
    Map<SourceId, Claim> reached;
    Map<SourceId, Long> ends;
    try (BlockingPipeline pipeline =
        new BlockingPipeline(job, StoreProvider::connect, topic.ends().keySet(), this::reject)) {
      Map<SourceId, SourcePosition> positions = positionsOf(pipeline.claims().values());
      // An earlier replay is fenced now, and the copies that it has written must be seen.
      DeadLetterTopic current = DeadLetterTopic.of(sink);
      ends = current.ends();
      letters = new PendingLetters(current, positions);
      if (!letters.origins().isEmpty()) {
        replay(letters, loadedOffsets, pipeline);
      }
      ends.forEach(pipeline::reached);
      pipeline.flush();
      reached = pipeline.claims();
    }
    passSkippedLetters(reached, ends);
    return summarize(letters);
  }

  private void replay(
      PendingLetters letters, Map<TopicPartition, Long> loadedOffsets, BlockingPipeline pipeline) {
    // A store with no transactions may show rows past the stored offsets.
    boolean mayBeAhead =
        StoreProvider.of(job.settings()).capabilities().onlyReplacesRows()
            || !sink.job().storeSettings().exactlyOnce();
    NewerChanges newer =
        changesRows
            ? new NewerChanges(
                sink,
                letters,
                mayBeAhead ? sink.brokers().ends(sink.partitions()) : loadedOffsets,
                progress)
            : null;
    // The stored offset stays behind a last record that failed in a converter, and the group's does
    // not.
    Map<TopicPartition, Long> passed = new HashMap<>(loadedOffsets);
    sink.groupOffsets()
        .forEach(
            (partition, offset) ->
                passed.computeIfPresent(partition, (same, stored) -> Math.max(stored, offset)));
    letters.forEach(
        (origin, letter) -> {
          if (batch.size() >= BATCH_LETTERS
              || batchBytes >= BATCH_BYTES
              || waitsForBatch(origin, newer)) {
            loadBatch(pipeline, newer, loadedOffsets);
          }
          if (origin.offset() >= passed.getOrDefault(origin.partition(), 0L)) {
            hold(origin, letter, Hold.NOT_PASSED);
          } else {
            take(origin, letter, newer);
          }
          progress.show(++handled, handled, letters.origins().size());
        });
    loadBatch(pipeline, newer, loadedOffsets);
  }

  /** Whether a newer letter of the same row is in the batch, whose outcome must be known first. */
  private boolean waitsForBatch(Letter.Origin origin, @Nullable NewerChanges newer) {
    return newer != null
        && newer.rowsOf(origin).stream()
            .flatMap(row -> batchByRow.getOrDefault(row, List.of()).stream())
            .anyMatch(earlier -> newer.wouldSupersede(earlier, origin));
  }

  private void take(Letter.Origin origin, Letter letter, @Nullable NewerChanges newer) {
    String fault = newer == null ? null : newer.faultOf(origin);
    Hold doubt = newer == null ? null : newer.doubtAbout(origin);
    if (fault != null) {
      var unused = fail(origin, letter, fault);
    } else if (newer != null && newer.isSuperseded(origin)) {
      superseded++;
    } else if (doubt != null) {
      hold(origin, letter, doubt);
    } else {
      addToBatch(origin, letter, newer == null ? List.of() : newer.rowsOf(origin));
    }
  }

  private void addToBatch(Letter.Origin origin, Letter letter, List<?> rows) {
    TopicMessage content;
    try {
      content = converter.convert(letter.original(), true);
    } catch (BadRowException e) {
      var unused = fail(origin, letter, e.explanation().withValues());
      return;
    }
    if (content == null) {
      // A transform drops it, which is all that the sink would do with it.
      loaded++;
      return;
    }
    batch.add(
        new LetterMessage(
            sources.computeIfAbsent(letter.record().partition(), topic::sourceOf),
            letter,
            origin,
            content));
    batchBytes += content.heldBytes();
    rows.forEach(row -> batchByRow.computeIfAbsent(row, first -> new ArrayList<>()).add(origin));
  }

  private void loadBatch(
      BlockingPipeline pipeline,
      @Nullable NewerChanges newer,
      Map<TopicPartition, Long> loadedOffsets) {
    // No position may pass a letter before its copy is safe.
    copies.await();
    if (changesRows && !sink.loadedOffsets().equals(loadedOffsets)) {
      throw new FatalException(
          "The connector has loaded records during the replay. Stop it, and run the command again.");
    }
    requireStopped();
    pipeline.submit(List.copyOf(batch));
    pipeline.flush();
    batch.removeIf(message -> failedInBatch.contains(message.origin()));
    loaded += batch.size();
    if (newer != null) {
      batch.forEach(message -> newer.noteLoaded(message.origin()));
    }
    batch.clear();
    batchByRow.clear();
    failedInBatch.clear();
    batchBytes = 0;
  }

  /** Otherwise the sink could load a newer change between the look at the topic and the write. */
  private void requireStopped() {
    if (changesRows && sink.hasTasks()) {
      throw new FatalException(
          "The connector changes rows, so it must not run during a replay. Stop it with PUT /connectors/%s/stop, and resume it afterwards."
              .formatted(sink.name()));
    }
  }

  private Future<?> reject(Rejection rejection) {
    LetterMessage message = (LetterMessage) rejection.message();
    failedInBatch.add(message.origin());
    return fail(message.origin(), message.letter(), rejection.describe().withValues());
  }

  private Future<?> fail(Letter.Origin origin, Letter letter, String reason) {
    failed.add(reason, origin.toString());
    return copies.add(letter.copy(reason.substring(0, Math.min(reason.length(), LONGEST_REASON))));
  }

  private void hold(Letter.Origin origin, Letter letter, Hold why) {
    held.computeIfAbsent(why, first -> new ArrayList<>()).add(origin);
    var unused = copies.add(letter.copy(letter.reason()));
  }

  /** The pipeline's positions end at its last messages, and letters after those are settled too. */
  private void passSkippedLetters(Map<SourceId, Claim> reached, Map<SourceId, Long> ends) {
    List<SourceId> behind =
        reached.values().stream()
            .filter(claim -> nextOf(claim) < ends.getOrDefault(claim.source(), 0L))
            .map(Claim::source)
            .toList();
    if (behind.isEmpty()) {
      return;
    }
    try (Store store = job.openStore()) {
      List<Claim> claims = store.offsets().claim(behind);
      List<OffsetAdvance> advances = new ArrayList<>();
      for (Claim claim : claims) {
        SourcePosition end =
            new SourcePosition(
                Math.max(nextOf(claim), requireNonNull(ends.get(claim.source()))), null);
        advances.add(
            new OffsetAdvance(
                claim, new Claim(claim.source(), claim.epoch(), end, claim.tables())));
      }
      store.begin(claims).commit(advances);
    }
  }

  private Report summarize(PendingLetters letters) {
    Report report = new Report();
    long heldCount = held.values().stream().mapToLong(List::size).sum();
    report
        .section("replayed", "loaded", "superseded", "failed", "held")
        .add(loaded, superseded, failed.count(), heldCount);
    failed.addTo(report, "failures");
    Report.Section heldLetters = report.section("held", "record", "held_because");
    held.forEach(
        (why, origins) -> {
          origins.stream()
              .limit(MOST_HELD_NAMED)
              .forEach(origin -> heldLetters.add(origin, why.reason()));
          report.note(
              "Dead letters that were held back because %s: %,d. %s",
              why.reason(), origins.size(), why.remedy());
        });
    report.needsAttentionIf(failed.count() + heldCount > 0);
    letters.noteLeftOut(report);
    return report;
  }

  private static long nextOf(Claim claim) {
    SourcePosition position = claim.position();
    return position == null ? 0 : position.next();
  }

  private static Map<SourceId, SourcePosition> positionsOf(Collection<Claim> claims) {
    return claims.stream()
        .collect(Collectors.toMap(Claim::source, claim -> new SourcePosition(nextOf(claim), null)));
  }
}
