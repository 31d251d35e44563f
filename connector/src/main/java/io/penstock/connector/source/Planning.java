package io.penstock.connector.source;

import io.penstock.exporter.ExportJob;
import io.penstock.exporter.ExportedTable;
import io.penstock.exporter.SplitPlan;
import io.penstock.spi.failure.FatalException;
import io.penstock.spi.failure.OutageException;
import io.penstock.spi.failure.Secrets;
import io.penstock.spi.thread.Threads;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import org.apache.kafka.connect.storage.OffsetStorageReader;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Makes the assignment on a thread of its own, which waits out a store that is down or hangs. If
 * patterns choose the tables, it makes another whenever they have changed.
 */
public final class Planning implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Planning.class);

  /** Connect gives a connector five seconds to stop, even one that is still starting. */
  private static final Duration START_WAIT = Duration.ofSeconds(3);

  private final ExportJob job;
  private final OffsetStorageReader offsets;
  private final CompletableFuture<Void> first = new CompletableFuture<>();

  /** Set once nobody waits for the first assignment. */
  private final CompletableFuture<Listeners> listeners = new CompletableFuture<>();

  private final Thread thread;
  private volatile @Nullable Assignment assignment;
  private volatile boolean closed;

  private record Listeners(Runnable whenPlanned, Consumer<RuntimeException> whenFailed) {}

  /**
   * Returns once the offsets of named tables are read: tasks that run on stored plans must not be
   * stopped meanwhile.
   */
  public Planning(ExportJob job, OffsetStorageReader offsets) {
    this.job = job;
    this.offsets = offsets;
    Map<ExportedTable, SplitPlan> stored =
        job.needsCatalog() ? Map.of() : Assignment.storedPlans(job.feeds(), offsets);
    thread = Threads.daemon("planning", () -> run(stored));
    thread.start();
  }

  /**
   * Waits a little, and throws a failure that comes meanwhile. What comes later is told to the
   * listeners.
   */
  public void awaitBriefly(Runnable whenPlanned, Consumer<RuntimeException> whenFailed) {
    Listeners later = new Listeners(whenPlanned, whenFailed);
    try {
      first.get(START_WAIT.toMillis(), TimeUnit.MILLISECONDS);
    } catch (ExecutionException e) {
      throw asRuntime(e.getCause());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new FatalException("The connector was interrupted.", e);
    } catch (TimeoutException stillPlanning) {
      var unused = first.whenComplete((nothing, failure) -> tell(later, failure));
    }
    listeners.complete(later);
  }

  /** Null until it is made. */
  public @Nullable Assignment assignment() {
    return assignment;
  }

  @Override
  public void close() {
    closed = true;
    thread.interrupt();
  }

  private void run(Map<ExportedTable, SplitPlan> stored) {
    try {
      planPatiently(stored);
      first.complete(null);
      while (job.hasPatterns() && !closed) {
        Thread.sleep(job.settings.all().getInt(SourceSettings.TABLE_POLL_INTERVAL));
        if (planPatiently(stored)) {
          var unused = listeners.thenAccept(later -> tell(later, null));
        }
      }
    } catch (InterruptedException | RuntimeException | Error e) {
      if (!first.completeExceptionally(e)) {
        var unused = listeners.thenAccept(later -> tell(later, e));
      }
    }
  }

  /** Tells whether there is a new assignment. */
  private boolean planPatiently(Map<ExportedTable, SplitPlan> stored) throws InterruptedException {
    for (int retries = 0; !closed; retries++) {
      try {
        List<ExportedTable> feeds = job.tables();
        Assignment current = assignment;
        if (current != null && current.feeds().equals(feeds)) {
          return false;
        }
        assignment =
            Assignment.propose(
                job, feeds, job.needsCatalog() ? Assignment.storedPlans(feeds, offsets) : stored);
        return true;
      } catch (OutageException e) {
        Duration wait = job.waitAfter(e, retries);
        LOG.warn(
            "{}. The connector will plan the export again in {} ms",
            Secrets.hide(e.getMessage()),
            wait.toMillis());
        Thread.sleep(wait.toMillis());
      }
    }
    return false;
  }

  private void tell(Listeners later, @Nullable Throwable failure) {
    if (closed) {
      return;
    }
    if (failure == null) {
      later.whenPlanned().run();
    } else {
      later.whenFailed().accept(asRuntime(failure));
    }
  }

  private static RuntimeException asRuntime(@Nullable Throwable failure) {
    return failure instanceof RuntimeException known
        ? known
        : new FatalException("Planning failed: " + failure, failure);
  }
}
