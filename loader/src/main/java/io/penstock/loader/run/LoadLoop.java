package io.penstock.loader.run;

import io.penstock.engine.job.ErrorBudget;
import io.penstock.engine.job.LoadJob;
import io.penstock.engine.job.Rejection;
import io.penstock.engine.job.SourceConcurrency;
import io.penstock.engine.pipeline.Pipeline;
import io.penstock.loader.input.FileInput;
import io.penstock.loader.input.Input;
import io.penstock.loader.input.LoadContext;
import io.penstock.loader.input.LoadRecord;
import io.penstock.spi.failure.Backoff;
import io.penstock.spi.failure.FatalException;
import io.penstock.spi.failure.OutageException;
import io.penstock.spi.failure.Reason;
import io.penstock.spi.failure.Redaction;
import io.penstock.spi.offset.Claim;
import io.penstock.spi.offset.SourceId;
import io.penstock.spi.offset.SourcePosition;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Feeds the inputs to a pipeline, a group at a time, and starts a new one after an outage. */
final class LoadLoop implements AutoCloseable {
  private static final Duration TICK = Duration.ofMillis(50);
  private static final Backoff BACKOFF = new Backoff(200, 10_000);
  private static final String REMEDY =
      "Fix the row, or give --rejects FILE to skip bad rows and save them in that file.";

  /** How a pipeline's turn with some inputs has ended. */
  private enum Ending {
    FINISHED,
    STOPPED,
    /** A row waits for its parent, and everything before it is committed. */
    WAITING
  }

  private final LoadPlan plan;
  private final LoadJob job;
  private final Connections connections;
  private final LoadContext context;
  private final LoadListener watcher;
  private final BooleanSupplier stopping;
  private final @Nullable RejectsFile rejects;
  private final Map<SourceId, Claim> committed = new HashMap<>();
  private final Map<SourceId, Claim> firstClaims = new HashMap<>();

  private boolean isOrdered;
  private boolean mayBeNew;
  private boolean isInDoubt;
  private long totalBytes;
  private long records;
  private String lastWait = "";

  LoadLoop(
      LoadPlan plan,
      LoadJob job,
      Connections connections,
      LoadContext context,
      LoadListener watcher,
      BooleanSupplier stopping) {
    this.connections = connections;
    this.plan = plan;
    this.job = job;
    this.context = context;
    this.watcher = watcher;
    this.stopping = stopping;
    job.metrics().warnings().redirect(line -> watcher.note("Warning: " + watcher.explain(line)));
    rejects =
        plan.rejects() == null
            ? null
            : new RejectsFile(plan.rejects(), job, plan.flags().isDryRun());
  }

  /** Returns false if it was stopped. For {@code mayBeNew}, see {@link Input.Turn}. */
  boolean run(List<Input> inputs, boolean mayBeNew) throws InterruptedException {
    this.mayBeNew = mayBeNew;
    isOrdered = job.tableRules().all().anyMatch(rules -> rules.writes().changesRows());

    totalBytes =
        inputs.stream().anyMatch(input -> input.size() < 0)
            ? -1
            : inputs.stream().mapToLong(Input::size).sum();
    // A pipe that waited for a later group could hold up the writer of one in this group. And each
    // group would end a lake's files.
    int groupSize =
        (hasPipe(inputs) || job.commitsFiles()) ? inputs.size() : LoadProgress.SOURCES_AT_ONCE;
    for (int from = 0; from < inputs.size(); from += groupSize) {
      if (!loadGroup(inputs.subList(from, Math.min(inputs.size(), from + groupSize)))) {
        return false;
      }
    }
    if (inputs.size() > groupSize && job.storeSettings().exactlyOnce()) {
      requireStillStored();
    }
    return true;
  }

  /**
   * Says how far each input is committed. A commit whose answer was lost is settled by asking the
   * store.
   */
  List<String> standing(List<Input> inputs) {
    if (isInDoubt && hasPipe(inputs) && job.storeSettings().exactlyOnce()) {
      try {
        note(
            connections.call(
                store -> store.offsets().claim(inputs.stream().map(Input::id).toList())));
        isInDoubt = false;
      } catch (OutageException | FatalException e) {
        watcher.note(
            "The store cannot be reached, so it is not known whether the last commit"
                + " succeeded.");
      }
    }
    List<String> lines = new ArrayList<>();
    for (Input input : inputs) {
      Claim claim = committed.get(input.id());
      SourcePosition position = claim == null ? null : claim.position();
      if (position != null) {
        lines.add(
            input.name()
                + " is committed "
                + (isInDoubt ? "at least " : "")
                + input.describe(position)
                + ".");
      } else if (input.isPipe()) {
        lines.add(
            "Nothing of "
                + input.name()
                + (isInDoubt ? " is known to be committed." : " is committed."));
      }
    }
    return lines;
  }

  @Override
  public void close() {
    if (rejects != null) {
      rejects.close();
    }
  }

  /** A retry after a failover reloads only the inputs that were being read at the time. */
  private void requireStillStored() {
    Map<SourceId, SourcePosition> stored = connections.call(store -> store.offsets().positions());
    if (committed.values().stream().anyMatch(claim -> claim.isAheadOf(stored))) {
      throw new FatalException(
          "The store has lost rows that this load had committed, as after a restore or a failover."
              + " Run the same command again to load them.");
    }
  }

  /** Returns false if it was stopped. */
  private boolean loadGroup(List<Input> group) throws InterruptedException {
    List<Input> left = new ArrayList<>(group);
    while (!left.isEmpty() && !stopping.getAsBoolean()) {
      List<Input> ready = readyAmong(left);
      if (ready.isEmpty()) {
        TimeUnit.MILLISECONDS.sleep(TICK.toMillis());
      } else if (loadWithRetries(ready) == Ending.FINISHED) {
        left.removeAll(ready);
      }
    }
    return left.isEmpty();
  }

  /** While an input waits for a parent row, the others go ahead if their order does not matter. */
  private List<Input> readyAmong(List<Input> inputs) {
    Predicate<Input> isReady = input -> !job.referenceWaits().isResting(input.id());
    return Concurrency.keepsOrder(inputs, isOrdered)
        ? inputs.stream().takeWhile(isReady).toList()
        : inputs.stream().filter(isReady).toList();
  }

  private Ending loadWithRetries(List<Input> group) throws InterruptedException {
    int outages = 0;
    while (true) {
      long commits = job.metrics().read().commits();
      try {
        return load(group);
      } catch (OutageException e) {
        outages = job.metrics().read().commits() > commits ? 0 : outages;
        String cause = Redaction.SHOW_VALUES.show(e);
        if (outages >= plan.retries() || !canReadAgain(group) || !rest(cause, outages++)) {
          isInDoubt = true;
          throw e;
        }
      }
    }
  }

  /** Returns false as soon as the load is stopped. */
  private boolean rest(String cause, int outages) throws InterruptedException {
    long wait = BACKOFF.millisAfter(outages);
    if (!stopping.getAsBoolean()) {
      watcher.note(cause + ". Resuming from the last commit in " + wait + " ms.");
      job.metrics().retried();
    }
    for (long left = wait; left > 0 && !stopping.getAsBoolean(); left -= TICK.toMillis()) {
      TimeUnit.MILLISECONDS.sleep(TICK.toMillis());
    }
    return !stopping.getAsBoolean();
  }

  private Ending load(List<Input> group) throws InterruptedException {
    boolean tolerant = rejects != null || job.settings().isGiven(ErrorBudget.MAX_ROWS);
    ErrorBudget budget =
        ErrorBudget.once(job.settings(), tolerant ? null : REMEDY, job.metrics().read().counts());
    Set<SourceId> sources = group.stream().map(Input::id).collect(Collectors.toSet());
    Pipeline pipeline = new Pipeline(job, connections::handOver, sources, budget, this::report);
    try (pipeline) {
      while (!pipeline.awaitClaims(TICK)) {
        if (stopping.getAsBoolean()) {
          return Ending.STOPPED;
        }
      }
      Map<SourceId, Claim> claims = Objects.requireNonNull(pipeline.committed());
      if (rejects != null) {
        rejects.rewind(claims.values());
      }
      claims.forEach(firstClaims::putIfAbsent);
      List<Input> left =
          group.stream().filter(input -> !isFinishedByThisRun(input, claims)).toList();
      if (left.isEmpty()) {
        return Ending.FINISHED;
      }
      try (Readers readers = startReading(left, claims)) {
        return feed(pipeline, readers, left);
      }
    } finally {
      Map<SourceId, Claim> reached = pipeline.committed();
      if (reached != null) {
        note(reached.values());
      }
    }
  }

  /** If such a file has changed since, a second reading would load it as a new one. */
  private boolean isFinishedByThisRun(Input input, Map<SourceId, Claim> claims) {
    SourcePosition now = Objects.requireNonNull(claims.get(input.id())).position();
    SourcePosition atFirst = Objects.requireNonNull(firstClaims.get(input.id())).position();
    return input instanceof FileInput
        && now != null
        && !now.equals(atFirst)
        && input.isFinished(now);
  }

  private Readers startReading(List<Input> group, Map<SourceId, Claim> claims) {
    Concurrency concurrency =
        Concurrency.of(
            SourceConcurrency.from(job.settings()),
            group,
            plan.readers(),
            plan.maxConnections(),
            isOrdered);
    Readers.Reading reading =
        (input, outlet) ->
            input.read(
                new Input.Turn(
                    Objects.requireNonNull(claims.get(input.id())),
                    concurrency.readersEach(),
                    mayBeNew,
                    context,
                    outlet));
    return new Readers(group, concurrency, reading, job.metrics().cpuWait()::watching);
  }

  private Ending feed(Pipeline pipeline, Readers readers, List<Input> inputs)
      throws InterruptedException {
    int open = inputs.size();
    RuntimeException failure = null;
    while (open > 0 && failure == null && !stopping.getAsBoolean()) {
      Readers.Delivery delivery = pipeline.awaitRoom(TICK) ? readers.poll(TICK) : null;
      if (mustWait(pipeline, inputs)) {
        return Ending.WAITING;
      }
      // Ctrl-C also ends a pipe's writer, so what comes after it may be cut short.
      if (stopping.getAsBoolean()) {
        break;
      }
      if (delivery != null && delivery.records() != null) {
        pipeline.submit(delivery.records());
        records += delivery.records().size();
      } else if (delivery != null) {
        failure = delivery.failure();
        if (failure == null) {
          pipeline.reached(delivery.input().id(), Long.MAX_VALUE);
          open--;
        }
      }
      watcher.progress(records, context.readBytes().sum(), totalBytes);
    }
    while (!pipeline.flush(TICK)) {
      if (mustWait(pipeline, inputs)) {
        return Ending.WAITING;
      }
      watcher.progress(records, context.readBytes().sum(), totalBytes);
    }
    if (failure != null) {
      throw failure;
    }
    return open == 0 ? Ending.FINISHED : Ending.STOPPED;
  }

  /** This job keeps its messages, so only a missing parent makes a pipeline ask for them again. */
  private boolean mustWait(Pipeline pipeline, List<Input> inputs) {
    Reason reason = pipeline.rereadReason();
    if (reason == null) {
      return false;
    }
    if (!canReadAgain(inputs)) {
      throw new FatalException(
          Reason.of(
              "%s. Waiting means reading the row again, which is not possible from a pipe or with"
                  + " delivery.guarantee=at_least_once. Load the parent rows first, and remove foreign.key.wait.ms.",
              reason));
    }
    String wait = watcher.explain(reason.withValues());
    if (!wait.equals(lastWait)) {
      watcher.note(wait + ".");
      lastWait = wait;
    }
    return true;
  }

  private boolean canReadAgain(List<Input> inputs) {
    return !hasPipe(inputs) && job.storeSettings().exactlyOnce();
  }

  private Future<?> report(Rejection rejection) {
    if (rejects != null) {
      return rejects.add(
          (LoadRecord) rejection.message(),
          watcher.explain(rejection.fault().explanation().withValues()));
    }
    watcher.rejected(watcher.explain(rejection.describe().withValues()));
    return CompletableFuture.completedFuture(true);
  }

  private void note(Collection<Claim> claims) {
    claims.forEach(claim -> committed.put(claim.source(), claim));
  }

  private static boolean hasPipe(List<Input> inputs) {
    return inputs.stream().anyMatch(Input::isPipe);
  }
}
