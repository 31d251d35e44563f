package io.penstock.engine.pipeline;

import io.penstock.engine.change.ChangePlan;
import io.penstock.engine.job.ErrorBudget;
import io.penstock.engine.job.LoadJob;
import io.penstock.engine.job.PipelineSettings;
import io.penstock.spi.failure.FatalException;
import io.penstock.spi.failure.Reason;
import io.penstock.spi.metrics.Activity;
import io.penstock.spi.metrics.Commit;
import io.penstock.spi.metrics.LoadMetrics;
import io.penstock.spi.offset.OffsetRange;
import io.penstock.spi.offset.SourceId;
import io.penstock.spi.offset.SourcePosition;
import io.penstock.spi.store.Packet;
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
  private final Store store;
  private final OffsetLedger ledger;
  private final SenderMailbox exchange;
  private final DeadLetters deadLetters;
  private final ErrorBudget budget;
  private final PipelineSettings sizes;
  private final boolean exactlyOnce;
  private final LoadMetrics metrics;

  /** Tables that took rows and were then found unchanged, which they stay until the commit. */
  private final Set<TableName> verifiedTables = new HashSet<>();

  private @Nullable Transaction transaction;
  private ChangePlan changes = new ChangePlan();
  private CommitCounts tally = new CommitCounts();
  private long startedAt;
  private long rows;
  private long bytes;

  Batch(
      LoadJob job,
      Store store,
      OffsetLedger ledger,
      SenderMailbox exchange,
      DeadLetters deadLetters,
      ErrorBudget budget) {
    this.budget = budget;
    this.store = store;
    this.ledger = ledger;
    this.exchange = exchange;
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
    changes.add(block.packets, this::sendPacket);
    block.packets.clear();
    exchange.beat();
  }

  void sendPacket(Packet packet) {
    tally.sent(packet);
    transaction().send(packet);
  }

  CommitCounts tally() {
    return tally;
  }

  boolean isCrowded() {
    return changes.isCrowded();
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

  /** Lets a store that has held the span back write it, while the next one is read and parsed. */
  void write(List<ParsedBlock> span) throws InterruptedException {
    deadLetters.awaitAll();
    Map<SourceId, OffsetRange> ranges = new HashMap<>();
    for (ParsedBlock block : span) {
      block.reaches.forEach(
          (source, reach) -> {
            OffsetRange before = ranges.get(source);
            SourcePosition to = OffsetLedger.positionAfter(reach.last);
            ranges.put(
                source,
                new OffsetRange(source, before == null ? reach.firstOffset : before.from(), to));
          });
    }
    exchange.allowBacklog(true);
    try {
      transaction().write(List.copyOf(ranges.values()));
    } finally {
      exchange.allowBacklog(false);
    }
  }

  void discardSpan() {
    Transaction open = transaction();
    open.discard();
    if (!open.hasSavepoints()) {
      transaction = null;
      tally.unsent();
    }
  }

  Set<TableName> verifiedTables() {
    return verifiedTables;
  }

  /** Whether the table can be created or altered with no commit before. */
  boolean leavesFree(TableName table) {
    return transaction != null
        && transaction.leavesOtherTablesFree()
        && !verifiedTables.contains(table);
  }

  boolean isOpen() {
    return transaction != null;
  }

  long heldBytes() {
    return transaction == null ? 0 : transaction.heldBytes();
  }

  boolean isDue() {
    return isOpen()
        && (rows >= sizes.commitRows()
            || bytes >= sizes.commitBytes()
            || timeLeft().isNegative()
            || transaction().isFull());
  }

  Duration timeLeft() {
    return sizes.commitInterval().minusNanos(System.nanoTime() - startedAt);
  }

  /** Commits what is settled, once every dead letter that the new positions pass is safe. */
  void commit() throws InterruptedException {
    if (!isOpen() && ledger.advances().isEmpty()) {
      return;
    }
    if (isOpen() && !deadLetters.areAcknowledged()) {
      transaction().expectDelay();
    }
    deadLetters.awaitAll();
    metrics.committed(metrics.timesheet().call(Activity.COMMITTING, this::commitTransaction));
    budget.spend(tally);
    tally = new CommitCounts();
    transaction = null;
    rows = 0;
    bytes = 0;
    verifiedTables.clear();
    ledger.markCommitted();
    exchange.publish(ledger.committed());
  }

  /** No transaction is open. */
  void requireCommitsStillStored() {
    ledger.requireStillStored(store.offsets().positions());
  }

  private Commit commitTransaction() {
    long start = System.nanoTime();
    if (!verifiedTables.isEmpty() && !sizes.commitSql().isEmpty()) {
      runCommitSql();
    }
    Transaction open = transaction();
    open.commit(exactlyOnce ? ledger.advances() : List.of());
    long end = System.nanoTime();
    return tally.committed(
        Duration.ofNanos(end - Math.min(start, startedAt)),
        Duration.ofNanos(end - start),
        verifiedTables,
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
