package io.penstock.engine.pipeline;

import io.penstock.engine.job.ErrorBudget;
import io.penstock.engine.job.LoadJob;
import io.penstock.engine.job.MemoryShare;
import io.penstock.engine.job.Message;
import io.penstock.engine.job.PipelineSettings;
import io.penstock.engine.job.Rejection;
import io.penstock.spi.failure.OutageException;
import io.penstock.spi.failure.Reason;
import io.penstock.spi.metrics.Activity;
import io.penstock.spi.metrics.ActivityTimer;
import io.penstock.spi.offset.Claim;
import io.penstock.spi.offset.SourceId;
import io.penstock.spi.store.Store;
import io.penstock.spi.store.StoreContext;
import io.penstock.spi.store.StoreProvider;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One attempt at loading a fixed set of sources over one connection: it claims them, parses blocks
 * side by side, and sends and commits them in order. It never recovers. After any failure, or when
 * the sources change, its owner closes it and rereads from the claims of a new one.
 *
 * <p>All methods are for the owner's one thread. Sending and timed commits go on without it, except
 * that a commit waits for the owner to report rejections.
 */
public final class Pipeline implements AutoCloseable {
  private static final Duration CLOSE_WAIT = Duration.ofSeconds(2);

  private final LoadJob job;
  private final Function<Rejection, Future<?>> reporter;
  private final Duration storeTimeout;
  private final long maxQueuedMessages;
  private final ActivityTimer<Activity> timer;
  private final SenderMailbox mailbox;
  private final MemoryShare memory;
  private final ExecutorService parsers;
  private final ThreadLocal<BlockParser> parser;
  private final Thread senderThread;
  private volatile @Nullable Store store;
  private @Nullable InDoubtReplays replays;

  /**
   * Starts connecting and claiming in the background.
   *
   * @param reporter called on the owner's thread; no position passes a rejected message until the
   *     future of its report has succeeded
   */
  public Pipeline(
      LoadJob job,
      Set<SourceId> sources,
      ErrorBudget budget,
      Function<Rejection, Future<?>> reporter) {
    this(job, StoreProvider::connect, sources, budget, reporter);
  }

  /** The same on a connection that the owner opens. */
  @SuppressWarnings("ThreadLocalUsage") // The threads end with this pipeline.
  public Pipeline(
      LoadJob job,
      Function<StoreContext, Store> connect,
      Set<SourceId> sources,
      ErrorBudget budget,
      Function<Rejection, Future<?>> reporter) {
    this.job = job;
    this.reporter = reporter;
    timer = job.metrics().timer();
    mailbox = new SenderMailbox(job.metrics());
    PipelineSettings sizes = job.sizes;
    storeTimeout = job.storeSettings().timeout();
    maxQueuedMessages = ((long) sizes.queueSize() + sizes.parsers()) * sizes.blockRows();
    memory = new MemoryShare(sizes.memoryBytes());
    Catalog catalog = new Catalog(job);
    parser = ThreadLocal.withInitial(() -> new BlockParser(job, catalog));
    String owner = Thread.currentThread().getName();
    parsers = Executors.newFixedThreadPool(sizes.parsers(), work -> daemon(work, "parser", owner));
    Set<SourceId> claimed = Set.copyOf(sources);
    senderThread = daemon(() -> runSender(connect, claimed, catalog, budget), "sender", owner);
    senderThread.start();
  }

  /** Each source's committed state, or null until the sources are claimed. */
  public @Nullable Map<SourceId, Claim> committed() {
    return mailbox.committed();
  }

  /** Takes messages, which go on from the claimed positions. It neither waits nor refuses. */
  public void submit(List<Message> all) {
    List<Message> messages = replays().divert(all);
    // A block must be small beside the bound, for spans to end in time.
    long maxHeldBytes = memory.bytes() / 8;
    int blockRows = Math.min(job.sizes.blockRows(), job.sizeLimit.messages());
    int from = 0;
    while (from < messages.size()) {
      int limit = (int) Math.min(messages.size(), (long) from + blockRows);
      int to = from;
      long valueBytes = 0;
      long heldBytes = 0;
      do {
        Message message = messages.get(to++);
        valueBytes += message.valueBytes();
        heldBytes += message.heldBytes();
      } while (to < limit && valueBytes < job.sizes.blockBytes() && heldBytes < maxHeldBytes);
      submitBlock(new ArrayList<>(messages.subList(from, to)), heldBytes);
      from = to;
    }
  }

  /**
   * Notes that the source has been read up to this offset, though its last messages were dropped.
   */
  public void reached(SourceId source, long offset) {
    replays().reached(source, offset);
  }

  public boolean awaitClaims(Duration limit) throws InterruptedException {
    return await(() -> mailbox.committed() != null, limit);
  }

  /** Waits until more messages may be submitted, and returns whether they may. */
  public boolean awaitRoom(Duration limit) throws InterruptedException {
    BooleanSupplier hasRoom = () -> mailbox.isWithin(maxQueuedMessages, memory.bytes());
    Activity waiting =
        mailbox.heldBytes() > memory.bytes() ? Activity.AWAITING_MEMORY : Activity.AWAITING_QUEUE;
    return timer.call(waiting, () -> await(hasRoom, limit));
  }

  /** Asks for all that was submitted to be committed now, and returns whether it was in time. */
  public boolean flush(Duration limit) throws InterruptedException {
    mailbox.requestFlush();
    return await(mailbox::isDrained, limit);
  }

  /** Has the sender, once it is idle, fail with an outage if the store has lost a commit. */
  public void requestStateCheck() {
    mailbox.requestStateCheck();
  }

  /**
   * Why it has stopped, if it needs messages that it no longer holds or one of them must wait for
   * another source; otherwise null. That is no failure, and a new pipeline may start at once.
   */
  public @Nullable Reason rereadReason() {
    return mailbox.rereadReason();
  }

  public boolean isDrained() {
    return mailbox.isDrained();
  }

  /** Drops uncommitted work. A commit that is already under way may still succeed. */
  @Override
  public void close() {
    mailbox.fail(new CancellationException("The pipeline is closed"));
    parsers.shutdownNow();
    senderThread.interrupt();
    Store connected = store;
    if (connected != null) {
      connected.abort();
    }
    memory.close();
    try {
      senderThread.join(CLOSE_WAIT.toMillis());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  /** Waits for a condition, meanwhile reporting rejections and throwing any failure. */
  private boolean await(BooleanSupplier condition, Duration limit) throws InterruptedException {
    long deadline = System.nanoTime() + limit.toNanos();
    while (true) {
      throwIfFailed();
      mailbox.collectLetters().forEach(this::report);
      Duration left = Duration.ofNanos(deadline - System.nanoTime());
      if (condition.getAsBoolean()) {
        return true;
      }
      if (left.isNegative() || rereadReason() != null) {
        return false;
      }
      mailbox.await(() -> condition.getAsBoolean() || mailbox.needsOwner(), left);
    }
  }

  private InDoubtReplays replays() {
    if (replays == null) {
      // Only a load that keeps no positions can start before it knows its claims.
      Map<SourceId, Claim> claims = Objects.requireNonNullElse(mailbox.committed(), Map.of());
      replays =
          new InDoubtReplays(claims.values(), replay -> mailbox.submit(replay, replay.heldBytes()));
    }
    return replays;
  }

  private void report(SenderMailbox.Letter letter) {
    try {
      letter.reported().complete(new SenderMailbox.Receipt(reporter.apply(letter.rejection())));
    } catch (RuntimeException e) {
      letter.reported().completeExceptionally(e);
    }
  }

  private void throwIfFailed() {
    // A socket has no time-out for writing, so the owner is the sender's watchdog.
    if (rereadReason() == null && mailbox.silence().compareTo(storeTimeout) > 0) {
      mailbox.fail(
          new OutageException("The store has not answered for " + storeTimeout.toMillis() + " ms"));
    }
    Throwable failure = mailbox.failure();
    if (failure instanceof RuntimeException e) {
      throw e;
    }
    if (failure != null) {
      throw new IllegalStateException("The pipeline failed: " + failure, failure);
    }
  }

  private void submitBlock(List<Message> messages, long heldBytes) {
    mailbox.submit(
        new Block.Parsing(messages.size(), parsers.submit(() -> parse(messages, heldBytes))),
        heldBytes);
  }

  private ParsedBlock parse(List<Message> messages, long messageBytes) {
    ParsedBlock block =
        timer.call(Activity.PARSING, () -> parser.get().parseIfCatalogSuffices(messages));
    boolean drops = block.isParsed && job.retention.mayDrop();
    if (block.isParsed && !drops) {
      block.compact();
    }
    block.messageBytes = messageBytes;
    block.heldBytes = block.packetBytes() + (drops ? block.forget() : messageBytes);
    mailbox.parsed(messages.size(), block.heldBytes - messageBytes);
    return block;
  }

  private void runSender(
      Function<StoreContext, Store> connect,
      Set<SourceId> sources,
      Catalog catalog,
      ErrorBudget budget) {
    StoreContext context = job.storeContext().supervised(mailbox::beat, () -> memory.bytes() / 2);
    try (Store connected = timer.call(Activity.CONNECTING, () -> connect.apply(context))) {
      store = connected;
      // Closed while connecting: a claim now would only fence the sources' rightful owner.
      if (mailbox.failure() == null) {
        Sender sender =
            timer.call(
                Activity.CONNECTING,
                () -> new Sender(job, connected, sources, mailbox, catalog, memory, budget));
        timer.run(Activity.SENDING, sender::run);
      }
    } catch (InterruptedException | RuntimeException | Error e) {
      mailbox.fail(e);
    }
  }

  private Thread daemon(Runnable work, String role, String owner) {
    Thread thread =
        new Thread(job.metrics().cpuWait().watching(work), "penstock-" + role + "-of-" + owner);
    thread.setDaemon(true);
    return thread;
  }
}
