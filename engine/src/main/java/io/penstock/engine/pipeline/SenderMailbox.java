package io.penstock.engine.pipeline;

import io.penstock.engine.job.Rejection;
import io.penstock.spi.failure.Reason;
import io.penstock.spi.metrics.LoadMetrics;
import io.penstock.spi.offset.Claim;
import io.penstock.spi.offset.SourceId;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** All that the owner's thread and the sender tell each other, under one lock. */
final class SenderMailbox {
  /** A rejection, and the place for its receipt once the owner has reported it. */
  record Letter(Rejection rejection, CompletableFuture<Receipt> reported) {}

  record Receipt(Future<?> acknowledgement) {}

  private final LoadMetrics metrics;
  private final Deque<Block> blocks = new ArrayDeque<>();
  private final List<Letter> letters = new ArrayList<>();
  private long queuedMessages;
  private long unparsedMessages;
  private long heldBytes;
  private long blocksSubmitted;
  private long blocksTaken;
  private long blocksCommitted;
  private long flushUpTo;
  private boolean backlogAllowed;
  private boolean stateCheckRequested;
  private @Nullable Reason rereadReason;
  private @Nullable Map<SourceId, Claim> committed;
  private @Nullable Throwable failure;

  /** When the sender last showed that it was not stuck in the store. */
  private volatile long heartbeat = System.nanoTime();

  SenderMailbox(LoadMetrics metrics) {
    this.metrics = metrics;
  }

  synchronized void submit(Block block, long bytes) {
    blocks.add(block);
    blocksSubmitted++;
    queuedMessages += block.size();
    unparsedMessages += block instanceof Block.Parsing ? block.size() : 0;
    hold(bytes);
    notifyAll();
  }

  /** Notes that a parser has finished a block, which now holds so many more bytes. */
  synchronized void parsed(int messages, long moreBytes) {
    unparsedMessages -= messages;
    hold(moreBytes);
    notifyAll();
  }

  /** The next block, or null after the wait or when a flush is due. */
  synchronized @Nullable Block take(Duration wait) throws InterruptedException {
    await(() -> !blocks.isEmpty() || isFlushDue(), wait);
    Block block = blocks.poll();
    if (block != null) {
      blocksTaken++;
      queuedMessages -= block.size();
      notifyAll();
    }
    return block;
  }

  private void hold(long bytes) {
    heldBytes += bytes;
    if (failure == null) {
      metrics.hold(bytes);
    }
  }

  synchronized long heldBytes() {
    return heldBytes;
  }

  synchronized void release(long bytes) {
    hold(-bytes);
    notifyAll();
  }

  synchronized boolean isWithin(long maxQueuedMessages, long maxHeldBytes) {
    return (backlogAllowed ? unparsedMessages : queuedMessages) <= maxQueuedMessages
        && heldBytes <= maxHeldBytes;
  }

  /**
   * Whether parsed blocks may queue up as far as memory allows. Unparsed ones never may: they would
   * keep no thread busier, and the garbage collector would copy their many objects.
   */
  synchronized void allowBacklog(boolean allowed) {
    backlogAllowed = allowed;
    notifyAll();
  }

  synchronized void requestFlush() {
    flushUpTo = blocksSubmitted;
    notifyAll();
  }

  synchronized boolean isFlushDue() {
    return blocksCommitted < flushUpTo && blocksTaken >= flushUpTo;
  }

  synchronized void requestStateCheck() {
    stateCheckRequested = true;
  }

  synchronized boolean takeStateCheckRequest() {
    boolean requested = stateCheckRequested;
    stateCheckRequested = false;
    return requested;
  }

  synchronized void requestReread(Reason reason) {
    rereadReason = reason;
    notifyAll();
  }

  synchronized @Nullable Reason rereadReason() {
    return rereadReason;
  }

  synchronized boolean isDrained() {
    return blocksCommitted == blocksSubmitted;
  }

  synchronized void publish(Map<SourceId, Claim> claims) {
    committed = claims;
    notifyAll();
  }

  /** Notes that every block taken so far is committed whole. */
  synchronized void markTakenCommitted() {
    blocksCommitted = blocksTaken;
    notifyAll();
  }

  synchronized @Nullable Map<SourceId, Claim> committed() {
    return committed;
  }

  synchronized Letter post(Rejection rejection) {
    Letter letter = new Letter(rejection, new CompletableFuture<>());
    letters.add(letter);
    notifyAll();
    return letter;
  }

  synchronized List<Letter> collectLetters() {
    List<Letter> collected = List.copyOf(letters);
    letters.clear();
    return collected;
  }

  /** Records the first failure, which is the cause of any later one. */
  synchronized void fail(Throwable cause) {
    if (failure == null) {
      failure = cause;
      // A failed pipeline is dropped with all that it holds.
      metrics.hold(-heldBytes);
    }
    notifyAll();
  }

  synchronized @Nullable Throwable failure() {
    return failure;
  }

  synchronized boolean needsOwner() {
    return failure != null || rereadReason != null || !letters.isEmpty();
  }

  void beat() {
    heartbeat = System.nanoTime();
  }

  Duration silence() {
    return Duration.ofNanos(System.nanoTime() - heartbeat);
  }

  synchronized void await(BooleanSupplier condition, Duration limit) throws InterruptedException {
    long deadline = System.nanoTime() + limit.toNanos();
    for (long left = limit.toNanos();
        left > 0 && !condition.getAsBoolean();
        left = deadline - System.nanoTime()) {
      TimeUnit.NANOSECONDS.timedWait(this, left);
    }
  }
}
