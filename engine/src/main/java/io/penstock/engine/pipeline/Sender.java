package io.penstock.engine.pipeline;

import io.penstock.engine.job.ErrorBudget;
import io.penstock.engine.job.LoadJob;
import io.penstock.engine.job.MemoryShare;
import io.penstock.engine.job.RecordRetention;
import io.penstock.engine.job.WriteSizeLimit;
import io.penstock.spi.failure.OutageException;
import io.penstock.spi.failure.Reason;
import io.penstock.spi.metrics.Activity;
import io.penstock.spi.metrics.ActivityTimer;
import io.penstock.spi.offset.Claim;
import io.penstock.spi.offset.SourceId;
import io.penstock.spi.store.Store;
import io.penstock.spi.store.TableName;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/**
 * The ordered stage. It streams blocks to the store in the order in which they were submitted, and
 * decides when a span ends and when a commit is due. Messages are kept until their span is settled,
 * unless {@link RecordRetention} drops them.
 */
final class Sender {
  private static final Duration HEARTBEAT = Duration.ofMillis(500);

  /** Keeps a statement well inside the time-outs that servers commonly set. */
  private static final Duration MAX_SPAN_AGE = Duration.ofSeconds(1);

  /** Longer spans save few round trips, and make the collector copy more of what they hold. */
  private static final long MAX_SPAN_BYTES = 32 << 20;

  /** Dead letters leave when their span ends, and the commit should not have many to wait for. */
  private static final int MAX_SPAN_REJECTIONS = 512;

  /** Leaves room for one more block below the million rows that an insert should not pass. */
  private static final long MAX_DEFERRED_ROWS = 900_000;

  private final Store store;
  private final SenderMailbox mailbox;
  private final Catalog catalog;
  private final MemoryShare memory;
  private final DeadLetters deadLetters;

  private final WriteSizeLimit sizeLimit;
  private final Batch batch;
  private final RecordRetention retention;
  private final BlockParser parser;
  private final Committer committer;
  private long heldByStore;

  private final ActivityTimer<Activity> timer;

  private Span span = new Span();

  /** Why the sources must be read again, once a step has returned false. */
  private Reason rereadReason = Committer.MESSAGES_DROPPED;

  /** Claims the sources. */
  Sender(
      LoadJob job,
      Store store,
      Set<SourceId> sources,
      SenderMailbox mailbox,
      Catalog catalog,
      MemoryShare memory,
      ErrorBudget budget) {
    this.store = store;
    this.mailbox = mailbox;
    this.catalog = catalog;
    this.memory = memory;
    this.sizeLimit = job.sizeLimit;
    this.retention = job.retention;
    this.timer = job.metrics().timer();

    List<Claim> claims =
        job.storeSettings().exactlyOnce()
            ? store.offsets().claim(sources)
            : sources.stream().map(source -> new Claim(source, 0, null, Set.of())).toList();
    catalog.noteClaims(claims);
    for (Claim claim : claims) {
      // Stops here if the table has vanished, even though no new record may come for it.
      TableName table = job.router().fixedTableOf(claim.source().name());
      if (table != null && claim.tables().contains(table) && !catalog.knows(table)) {
        catalog.refresh(store, table);
      }
    }
    OffsetLedger ledger = new OffsetLedger(claims);
    deadLetters = new DeadLetters(mailbox, timer);
    batch = new Batch(job, store, ledger, mailbox, deadLetters, budget);
    parser = new BlockParser(job, catalog);
    Rejecter rejecter =
        new Rejecter(batch, deadLetters, new FaultScope(parser, batch), job.referenceWaits());
    committer =
        new Committer(
            job,
            batch,
            new SchemaEvolver(job, store, catalog, batch, parser),
            new SpanVerifier(job, store, catalog, batch, rejecter));
    mailbox.publish(ledger.committed());
  }

  /** Runs until the pipeline fails, is closed, or needs messages that it has dropped. */
  void run() throws InterruptedException {
    while (mailbox.failure() == null) {
      mailbox.beat();
      if (!takeBlock() || !endWhatIsDue()) {
        retention.refused();
        committer.commit();
        mailbox.requestReread(rereadReason);
        return;
      }
      countStoresMemory();
      if (!batch.isOpen()) {
        mailbox.markTakenCommitted();
        store.tidy();
        if (mailbox.takeStateCheckRequest()) {
          batch.requireCommitsStillStored();
        }
      }
    }
  }

  /** Like the other steps, it returns false if messages must be read again. */
  private boolean takeBlock() throws InterruptedException {
    boolean commitsSoon = batch.isOpen() && batch.timeLeft().compareTo(HEARTBEAT) < 0;
    Block block = awaitBlock(commitsSoon ? batch.timeLeft() : HEARTBEAT);
    if (block instanceof Block.Parsing parsing) {
      return send(timer.call(Activity.AWAITING_PARSERS, () -> awaitParser(parsing.parsed())));
    }
    return !(block instanceof Block.Replay range) || replay(range);
  }

  private boolean endWhatIsDue() throws InterruptedException {
    boolean commits = batch.isDue() || mailbox.isFlushDue();
    if ((commits || isSpanFull()) && !endSpan()) {
      return false;
    }
    if (commits) {
      committer.commit();
    }
    return true;
  }

  private @Nullable Block awaitBlock(Duration limit) throws InterruptedException {
    return timer
        .call(Activity.AWAITING_RECORDS, () -> Optional.ofNullable(mailbox.take(limit)))
        .orElse(null);
  }

  private void countStoresMemory() {
    long held = batch.heldBytes();
    if (held != heldByStore) {
      mailbox.release(heldByStore - held);
      heldByStore = held;
    }
  }

  private boolean replay(Block.Replay range) throws InterruptedException {
    if (!endSpan()) {
      return false;
    }
    boolean settled = isSettled(committer.replay(range.messages(), range.inDoubt()));
    mailbox.release(range.heldBytes());
    return settled;
  }

  private boolean isSettled(@Nullable Reason toReread) {
    rereadReason = Objects.requireNonNullElse(toReread, rereadReason);
    return toReread == null;
  }

  private boolean send(ParsedBlock block) throws InterruptedException {
    ParsedBlock parsed = block.isParsed && catalog.isCurrent(block) ? block : parseAgain(block);
    if (parsed == null) {
      return false;
    }
    span.add(parsed, block);
    batch.send(parsed);
    batch.count(parsed);
    return true;
  }

  private static ParsedBlock awaitParser(Future<ParsedBlock> parsing) throws InterruptedException {
    try {
      return parsing.get();
    } catch (ExecutionException e) {
      throw e.getCause() instanceof RuntimeException failure
          ? failure
          : new IllegalStateException("A parser failed: " + e.getCause(), e.getCause());
    }
  }

  /** Returns null if dropped messages must be read again. */
  private @Nullable ParsedBlock parseAgain(ParsedBlock block) throws InterruptedException {
    if (!block.isForgotten()) {
      ParsedBlock parsed = parser.parseIfCatalogSuffices(block.messages);
      if (parsed.isParsed) {
        return parsed;
      }
    }
    // The connection is needed, and the span may be using it.
    return endSpan() && !block.isForgotten() ? committer.parse(block.messages) : null;
  }

  /** Half the memory goes to the span, so that the blocks behind it always have room. */
  private boolean isSpanFull() {
    if (span.isEmpty()) {
      return false;
    }
    return span.heldBytes() >= memory.bytes() / 2
        || span.messages() >= sizeLimit.messages()
        || batch.isSpanFull()
        || (batch.defersWrites() && isTooBigToReplay())
        || (batch.hasSavepoints()
            && (span.heldBytes() >= MAX_SPAN_BYTES
                || span.rejections() >= MAX_SPAN_REJECTIONS
                || span.age().compareTo(MAX_SPAN_AGE) >= 0));
  }

  /** A successor holds all the messages of a span in doubt, however small its packets were. */
  private boolean isTooBigToReplay() {
    return span.messageBytes() >= memory.bytes() / 2 || span.rows() >= MAX_DEFERRED_ROWS;
  }

  private boolean endSpan() throws InterruptedException {
    if (span.isEmpty()) {
      return true;
    }
    if (!settleTimed()) {
      return false;
    }
    long heldBytes = span.heldBytes();
    span = new Span();
    deadLetters.awaitDownTo(memory.bytes() / 8);
    mailbox.release(heldBytes);
    return true;
  }

  /** A store that defers its writes only inserts, and is best served by large spans. */
  private boolean settleTimed() throws InterruptedException {
    if (batch.defersWrites()) {
      return isSettled(committer.settle(span.blocks()));
    }
    long start = System.nanoTime();
    // A store gets a span's changes all at once, so the next span is parsed while it applies them.
    mailbox.allowBacklog(batch.hasChanges());
    try {
      boolean settled = isSettled(committer.settle(span.blocks()));
      if (settled) {
        sizeLimit.note(span.messages(), System.nanoTime() - start, true);
      }
      return settled;
    } catch (OutageException e) {
      sizeLimit.note(span.messages(), System.nanoTime() - start, false);
      throw e;
    } finally {
      mailbox.allowBacklog(false);
    }
  }
}
