package io.penstock.exporter;

import io.penstock.exporter.cursor.CursorLimit;
import io.penstock.exporter.record.BatchQueue;
import io.penstock.exporter.record.RecordBatch;
import io.penstock.exporter.record.RecordEncoder;
import io.penstock.exporter.record.RowEncoder;
import io.penstock.spi.export.Unloader;
import io.penstock.spi.failure.FatalException;
import io.penstock.spi.failure.OutageException;
import io.penstock.spi.failure.Reason;
import io.penstock.spi.failure.Secrets;
import io.penstock.spi.thread.Threads;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A running export. Its threads read ranges side by side and encode their rows; one other thread
 * takes the batches, which come in order within each range, and delivers them with their positions.
 */
public final class Export implements BatchSource<RecordBatch> {
  private static final Logger LOG = LoggerFactory.getLogger(Export.class);
  private static final long STOP_WAIT_SECONDS = 2;

  private final ExportJob job;
  private final boolean keepsFollowing;
  private final ExportMetrics metrics = new ExportMetrics();
  private final BatchQueue<RecordBatch> queue;
  private final boolean retriesOutages;
  private final UnloaderPool connections;
  private final ScheduledThreadPoolExecutor threads;
  private final AtomicInteger unfinished = new AtomicInteger();
  private final AtomicReference<@Nullable Throwable> failure = new AtomicReference<>();

  /** Starts to read these ranges, each from its position. */
  public Export(ExportJob job, RunOptions options, Map<KeyRange, RangePosition> ranges) {
    this(job, options, ranges, RecordEncoder::new, true);
  }

  private Export(
      ExportJob job,
      RunOptions options,
      Map<KeyRange, RangePosition> ranges,
      RowEncoder.Factory encoders,
      boolean retriesOutages) {
    this.job = job;
    this.retriesOutages = retriesOutages;
    keepsFollowing = options.keepsFollowing();
    queue = new BatchQueue<>(options.queueBytes(), metrics);
    connections = new UnloaderPool(job, options.snapshot());
    threads =
        new ScheduledThreadPoolExecutor(
            options.connections(),
            work -> Threads.daemon("export", work),
            new ThreadPoolExecutor.DiscardPolicy());
    Map<ExportedTable, RangeTask.Table> tables = new HashMap<>();
    List<RangeTask> tasks = new ArrayList<>();
    ranges.forEach(
        (range, position) -> {
          ExportJob own = job.of(range.feed());
          if (!position.done() || own.mode == Mode.BULK || range.plan().follows(range.number())) {
            RangeTask.Table table =
                tables.computeIfAbsent(
                    range.feed(),
                    feed ->
                        new RangeTask.Table(
                            metrics.watch(new CursorLimit(own, feed, !options.keepsFollowing())),
                            new AtomicInteger()));
            RangeReader reader = new RangeReader(own, options, range, position, queue, encoders);
            tasks.add(new RangeTask(own, options, range, table, reader));
          }
        });
    unfinished.set(tasks.size());
    tasks.forEach(task -> schedule(task, Duration.ZERO, 0));
  }

  /**
   * Reads these ranges once, as a held snapshot shows them. An outage, which may end that, fails
   * it.
   */
  public static Export ofSnapshot(
      ExportJob job,
      RunOptions options,
      String snapshot,
      Map<KeyRange, RangePosition> ranges,
      RowEncoder.Factory encoders) {
    RunOptions once =
        new RunOptions(
            false,
            options.connections(),
            snapshot,
            options.batchRows(),
            options.queueBytes(),
            options.patience(),
            options.howToReset());
    return new Export(job, once, ranges, encoders, false);
  }

  /**
   * The next batch, or null if none comes in time.
   *
   * @throws FatalException once a range has failed
   */
  @Override
  public @Nullable RecordBatch poll(Duration wait) throws InterruptedException {
    Throwable failed = failure.get();
    if (failed instanceof RuntimeException known) {
      throw known;
    }
    if (failed != null) {
      throw new FatalException(Reason.of("A reader failed: %s", Reason.from(failed)), failed);
    }
    return queue.poll(wait);
  }

  @Override
  public ExportMetrics metrics() {
    return metrics;
  }

  /** Whether every range has ended and every batch has been taken. */
  @Override
  public boolean isFinished() {
    return unfinished.get() == 0 && queue.isEmpty();
  }

  @Override
  public void close() {
    threads.shutdownNow();
    connections.close();
    try {
      if (!threads.awaitTermination(STOP_WAIT_SECONDS, TimeUnit.SECONDS)) {
        LOG.debug("A reader is still connecting, and will end by itself");
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private void schedule(RangeTask task, Duration wait, int outages) {
    var unused = threads.schedule(() -> run(task, outages), wait.toNanos(), TimeUnit.NANOSECONDS);
  }

  private void run(RangeTask task, int outages) {
    RangePosition before = task.position();
    try {
      metrics
          .timer
          .call(ExportActivity.READING, () -> step(task))
          .ifPresentOrElse(wait -> schedule(task, wait, 0), unfinished::decrementAndGet);
    } catch (OutageException e) {
      retry(task, task.position().equals(before) ? outages : 0, e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    } catch (FatalException e) {
      failUnlessDropped(task, outages, e);
    } catch (RuntimeException | Error e) {
      failure.compareAndSet(null, e);
    }
  }

  /** A pattern's table may be dropped while the others are followed, and may come back. */
  private void failUnlessDropped(RangeTask task, int outages, FatalException fault) {
    try {
      if (keepsFollowing && job.hasPatterns() && !job.tables().contains(task.feed())) {
        LOG.info("There is no longer a {}", task.feed().selection());
        schedule(task, job.settings.pollInterval(), 0);
        return;
      }
    } catch (OutageException e) {
      retry(task, outages, e);
      return;
    } catch (RuntimeException e) {
      fault.addSuppressed(e);
    }
    failure.compareAndSet(null, fault);
  }

  private Optional<Duration> step(RangeTask task) throws InterruptedException {
    Unloader unloader = connections.borrow();
    boolean sound = false;
    try {
      Optional<Duration> next = task.step(unloader, () -> connections.discard(unloader));
      sound = true;
      return next;
    } finally {
      if (sound) {
        connections.giveBack(unloader);
      } else {
        connections.discard(unloader);
      }
    }
  }

  private void retry(RangeTask task, int outages, OutageException outage) {
    if (!retriesOutages) {
      failure.compareAndSet(null, outage);
      return;
    }
    try {
      Duration wait = job.waitAfter(outage, outages);
      if (!threads.isShutdown()) {
        LOG.warn(
            "{}. The export will resume after its last row in {} ms",
            Secrets.hide(outage.getMessage()),
            wait.toMillis());
        metrics.retried();
        schedule(task, wait, outages + 1);
      }
    } catch (FatalException noneLeft) {
      failure.compareAndSet(null, noneLeft);
    }
  }
}
