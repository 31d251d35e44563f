package io.penstock.engine.pipeline;

import io.penstock.engine.change.ChangePlan;
import io.penstock.engine.job.CommitCounts;
import io.penstock.engine.job.ErrorBudget;
import io.penstock.engine.job.LoadJob;
import io.penstock.engine.job.Message;
import io.penstock.engine.job.PipelineSettings;
import io.penstock.spi.failure.FatalException;
import io.penstock.spi.failure.Reason;
import io.penstock.spi.metrics.Activity;
import io.penstock.spi.metrics.Commit;
import io.penstock.spi.metrics.LoadMetrics;
import io.penstock.spi.offset.OffsetRange;
import io.penstock.spi.offset.SourceId;
import io.penstock.spi.offset.SourcePosition;
import io.penstock.spi.store.BufferingTransaction;
import io.penstock.spi.store.DeferredTransaction;
import io.penstock.spi.store.Packet;
import io.penstock.spi.store.SavepointTransaction;
import io.penstock.spi.store.SingleSpanTransaction;
import io.penstock.spi.store.Store;
import io.penstock.spi.store.TableName;
import io.penstock.spi.store.Transaction;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The work between two commits: the store's transaction, and what must hold before it commits. */
final class Batch {
  /**
   * A store that buffers changes merges them itself, and saves no round trips by a long span. The
   * arrays of a short one die before the collector has to copy them.
   */
  private static final long MAX_BUFFERED_CHANGE_BYTES = 2 << 20;

  /** Where the intervals of all tasks start, if their store shares commits. */
  private static final long COMMON_START = System.nanoTime();

  private final Store store;
  private final OffsetLedger ledger;
  private final SenderMailbox mailbox;
  private final DeadLetters deadLetters;
  private final ErrorBudget budget;
  private final PipelineSettings sizes;
  private final boolean exactlyOnce;
  private final LoadMetrics metrics;

  /** Tables that took rows and were then found unchanged, which they stay until the commit. */
  private final Set<TableName> writtenTables = new HashSet<>();

  private @Nullable Transaction transaction;
  private ChangePlan changes = new ChangePlan();
  private CommitCounts counts = new CommitCounts();
  private long startedAt;
  private long rows;
  private long bytes;

  Batch(
      LoadJob job,
      Store store,
      OffsetLedger ledger,
      SenderMailbox mailbox,
      DeadLetters deadLetters,
      ErrorBudget budget) {
    this.budget = budget;
    this.store = store;
    this.ledger = ledger;
    this.mailbox = mailbox;
    this.deadLetters = deadLetters;
    this.sizes = job.sizes;
    this.metrics = job.metrics();
    this.exactlyOnce = job.storeSettings().exactlyOnce();
  }

  /** The open transaction, begun if need be. */
  Transaction transaction() {
    if (transaction == null) {
      startedAt = System.nanoTime();
      transaction = store.begin(exactlyOnce ? ledger.committed().values() : List.of());
    }
    return transaction;
  }

  void send(ParsedBlock block) {
    transaction();
    changes.add(block.packets, block.hasSeveralRowsInAMessage, this::sendPacket);
    block.packets.clear();
    mailbox.beat();
  }

  void sendPacket(Packet packet) {
    counts.sent(packet);
    transaction().send(packet);
  }

  /** Whether a span can be undone by itself. If not, each one is committed. */
  boolean hasSavepoints() {
    return transaction() instanceof SavepointTransaction;
  }

  boolean defersWrites() {
    return transaction() instanceof DeferredTransaction;
  }

  /** Why so many more faults cannot be tolerated, or null if they can. */
  @Nullable String objectionTo(int rejections, long warnings) {
    return budget.objection(counts, rejections, warnings);
  }

  /** Whether the span's changes or the store's buffers call for the span to end. */
  boolean isSpanFull() {
    return changes.isCrowded()
        || (transaction instanceof BufferingTransaction buffering
            && (buffering.isSpanFull() || changes.heldBytes() >= MAX_BUFFERED_CHANGE_BYTES));
  }

  boolean hasChanges() {
    return !changes.isEmpty();
  }

  /** The span's changes, which have not been sent. */
  ChangePlan takeChanges() {
    ChangePlan taken = changes;
    changes = new ChangePlan();
    return taken;
  }

  /** Counts a block towards the commit limits. */
  void count(ParsedBlock block) {
    rows += block.rows;
    bytes += block.valueBytes;
  }

  /** Keeps a span that the store has taken, and moves the offsets past it. */
  void keep(List<ParsedBlock> span, Set<TableName> written) throws InterruptedException {
    if (transaction() instanceof DeferredTransaction deferred) {
      write(deferred, span);
    }
    writtenTables.addAll(written);
    for (ParsedBlock block : span) {
      block.firstWarnings.forEach(metrics.warnings()::tell);
      ledger.pass(block);
      counts.passed(block.rows, block.rejections.size(), block.warnings, block.valueBytes);
      block.ranges.values().forEach(range -> counts.noteTimestamp(range.firstTimestamp));
    }
  }

  /** Moves the offsets past a message that the store has refused. */
  void skip(Message rejected) {
    ledger.pass(rejected, Set.of());
    counts.refused();
  }

  /** Lets a store that has held the span back write it, while the next one is read and parsed. */
  private void write(DeferredTransaction deferred, List<ParsedBlock> span)
      throws InterruptedException {
    deadLetters.awaitAll();
    Map<SourceId, OffsetRange> ranges = new HashMap<>();
    for (ParsedBlock block : span) {
      block.ranges.forEach(
          (source, range) -> {
            OffsetRange before = ranges.get(source);
            SourcePosition to = OffsetLedger.positionAfter(range.last);
            ranges.put(
                source,
                new OffsetRange(source, before == null ? range.firstOffset : before.from(), to));
          });
    }
    mailbox.allowBacklog(true);
    try {
      deferred.write(List.copyOf(ranges.values()));
    } finally {
      mailbox.allowBacklog(false);
    }
  }

  void discardSpan() {
    transaction().discard();
    if (!hasSavepoints()) {
      transaction = null;
      counts.unsent();
    }
  }

  boolean hasWritten(TableName table) {
    return writtenTables.contains(table);
  }

  /** Whether the table can be created or altered with no commit before. */
  boolean leavesFree(TableName table) {
    return isEmpty() || (transaction instanceof BufferingTransaction && !hasWritten(table));
  }

  /** Whether there is nothing to commit. */
  boolean isEmpty() {
    return !isOpen() && ledger.advances().isEmpty();
  }

  boolean isOpen() {
    return transaction != null;
  }

  long heldBytes() {
    return transaction instanceof BufferingTransaction buffering ? buffering.heldBytes() : 0;
  }

  boolean isDue() {
    return isOpen()
        && (rows >= sizes.commitRows()
            || bytes >= sizes.commitBytes()
            || timeLeft().isNegative()
            || isStoreFull());
  }

  boolean isStoreFull() {
    return transaction instanceof BufferingTransaction buffering && buffering.isFull();
  }

  Duration timeLeft() {
    Duration interval = sizes.commitInterval();
    long late =
        transaction instanceof BufferingTransaction buffering && buffering.sharesCommits()
            ? (startedAt - COMMON_START) % Math.max(1, interval.toNanos())
            : 0;
    return interval.minusNanos(System.nanoTime() - startedAt + late);
  }

  /** Commits what is settled, once every dead letter that the new positions pass is safe. */
  void commit() throws InterruptedException {
    if (isEmpty()) {
      return;
    }
    if (transaction instanceof SingleSpanTransaction single && !deadLetters.areAcknowledged()) {
      single.expectDelay();
    }
    deadLetters.awaitAll();
    metrics.committed(metrics.timer().call(Activity.COMMITTING, this::commitTransaction));
    budget.spend(counts);
    counts = new CommitCounts();
    transaction = null;
    rows = 0;
    bytes = 0;
    writtenTables.clear();
    ledger.markCommitted();
    mailbox.publish(ledger.committed());
  }

  /** No transaction is open. */
  void requireCommitsStillStored() {
    ledger.requireStillStored(store.offsets().positions());
  }

  private Commit commitTransaction() {
    long start = System.nanoTime();
    if (!writtenTables.isEmpty() && !sizes.commitSql().isEmpty()) {
      runCommitSql();
    }
    Transaction open = transaction();
    open.commit(exactlyOnce ? ledger.advances() : List.of());
    long end = System.nanoTime();
    return counts.committed(
        Duration.ofNanos(end - Math.min(start, startedAt)),
        Duration.ofNanos(end - start),
        writtenTables,
        open.compressedBytes());
  }

  private void runCommitSql() {
    try {
      transaction().run(sizes.commitSql());
    } catch (FatalException e) {
      throw new FatalException(
          Reason.of(PipelineSettings.COMMIT_SQL + " failed. %s", e.explanation()), e.getCause());
    }
  }
}
