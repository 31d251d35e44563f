package io.penstock.engine.pipeline;

import io.penstock.engine.job.ErrorBudget;
import io.penstock.engine.job.LoadJob;
import io.penstock.engine.job.MemoryShare;
import io.penstock.spi.failure.OutageException;
import io.penstock.spi.metrics.Activity;
import io.penstock.spi.metrics.ActivityTimer;
import io.penstock.spi.offset.Claim;
import io.penstock.spi.offset.SourceId;
import io.penstock.spi.store.Store;
import io.penstock.spi.store.TableName;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/**
 * The ordered stage. It streams blocks to the store in the order in which they were submitted, and
 * decides when a span ends and when to commit. Messages are kept until their span is settled,
 * unless {@link RecordRetention} is high.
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
  private static final long MAX_HELD_BACK_ROWS = 900_000;

  private final SenderMailbox exchange;
  private final Catalog catalog;
  private final MemoryShare memory;
  private final DeadLetters deadLetters;

  private final WriteSizeLimit pace;
  private final Batch batch;
  private final Settler settler;
  private long heldByStore;

  private final ActivityTimer<Activity> timesheet;

  private Span span = new Span();

  /** Claims the sources. */
  Sender(
      LoadJob job,
      Store store,
      Set<SourceId> sources,
      SenderMailbox exchange,
      Catalog catalog,
      MemoryShare memory,
      ErrorBudget budget) {
    this.exchange = exchange;
    this.catalog = catalog;
    this.memory = memory;
    this.pace = job.pace;
    this.timesheet = job.metrics().timesheet();
    store.onProgress(exchange::beat);
    store.limitMemory(() -> memory.bytes() / 2);

    List<Claim> claims =
        job.storeSettings().exactlyOnce()
            ? store.offsets().claim(sources)
            : sources.stream().map(source -> new Claim(source, 0, null, Set.of())).toList();
    for (Claim claim : claims) {
      // Stops here if the table has vanished, even though no new record may come for it.
      TableName table = job.router().fixedTableOf(claim.source().name());
      if (table != null && claim.tables().contains(table) && !catalog.knows(table)) {
        catalog.refresh(store, table);
      }
    }
    OffsetLedger ledger = new OffsetLedger(claims);
    deadLetters = new DeadLetters(exchange, timesheet);
    batch = new Batch(job, store, ledger, exchange, deadLetters, budget);
    settler = new Settler(job, store, catalog, batch, ledger, deadLetters, budget);
    exchange.publish(ledger.committed());
  }

  /** Runs until the pipeline fails or is closed. */
  void run() throws InterruptedException {
    while (exchange.failure() == null) {
      exchange.beat();
      boolean commitsSoon = batch.isOpen() && batch.timeLeft().compareTo(HEARTBEAT) < 0;
      Block block = awaitBlock(commitsSoon ? batch.timeLeft() : HEARTBEAT);
      if (block instanceof Block.Parsing parsing) {
        send(timesheet.call(Activity.AWAITING_PARSERS, () -> awaitParser(parsing.parsed())));
      } else if (block instanceof Block.Replay stretch) {
        replay(stretch);
      }
      if (batch.isDue() || exchange.isFlushDue()) {
        endSpan();
        batch.commit();
      } else if (isSpanFull()) {
        endSpan();
      }
      countStoresMemory();
      if (!batch.isOpen()) {
        exchange.markTakenCommitted();
        if (exchange.takeStateCheckRequest()) {
          batch.requireCommitsStillStored();
        }
      }
    }
  }

  private @Nullable Block awaitBlock(Duration limit) throws InterruptedException {
    return timesheet
        .call(Activity.AWAITING_RECORDS, () -> Optional.ofNullable(exchange.take(limit)))
        .orElse(null);
  }

  private void countStoresMemory() {
    long held = batch.heldBytes();
    if (held != heldByStore) {
      exchange.release(heldByStore - held);
      heldByStore = held;
    }
  }

  private void replay(Block.Replay stretch) throws InterruptedException {
    endSpan();
    settler.replay(stretch.messages(), stretch.inDoubt());
    exchange.release(stretch.heldBytes());
  }

  private void send(ParsedBlock block) throws InterruptedException {
    ParsedBlock parsed = block.isParsed && catalog.isCurrent(block) ? block : parseAgain(block);
    span.add(parsed, block);
    batch.send(parsed);
    batch.count(parsed);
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

  private ParsedBlock parseAgain(ParsedBlock block) throws InterruptedException {
    if (block.isForgotten()) {
      endSpan();
      throw settler.reread();
    }
    ParsedBlock parsed = settler.parseIfCatalogSuffices(block.messages);
    if (parsed.isParsed) {
      return parsed;
    }
    endSpan();
    return settler.parse(block.messages);
  }

  /** Half the memory goes to the span, so that the blocks behind it always have room. */
  private boolean isSpanFull() {
    if (span.isEmpty()) {
      return false;
    }
    return span.heldBytes() >= memory.bytes() / 2
        || span.messages() >= pace.messages()
        || batch.isCrowded()
        || batch.transaction().isSpanFull()
        || (batch.transaction().holdsPacketsBack() && isTooBigToReplay())
        || (batch.transaction().hasSavepoints()
            && (span.heldBytes() >= MAX_SPAN_BYTES
                || span.rejections() >= MAX_SPAN_REJECTIONS
                || span.age().compareTo(MAX_SPAN_AGE) >= 0));
  }

  /** A successor holds all the messages of a span in doubt, however small its packets were. */
  private boolean isTooBigToReplay() {
    return span.messageBytes() >= memory.bytes() / 2 || span.rows() >= MAX_HELD_BACK_ROWS;
  }

  private void endSpan() throws InterruptedException {
    if (span.isEmpty()) {
      return;
    }
    settleAtPace();
    long heldBytes = span.heldBytes();
    span = new Span();
    deadLetters.awaitDownTo(memory.bytes() / 8);
    exchange.release(heldBytes);
  }

  /** A store that holds packets back only inserts, and is best served by large spans. */
  private void settleAtPace() throws InterruptedException {
    if (batch.transaction().holdsPacketsBack()) {
      settler.settle(span.blocks());
      return;
    }
    long start = System.nanoTime();
    try {
      settler.settle(span.blocks());
      pace.note(span.messages(), System.nanoTime() - start, true);
    } catch (OutageException e) {
      pace.note(span.messages(), System.nanoTime() - start, false);
      throw e;
    }
  }
}
