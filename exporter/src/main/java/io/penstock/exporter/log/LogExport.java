package io.penstock.exporter.log;

import io.penstock.exporter.BatchSource;
import io.penstock.exporter.ExportJob;
import io.penstock.exporter.ExportMetrics;
import io.penstock.exporter.RunOptions;
import io.penstock.spi.export.Unloader;
import io.penstock.spi.failure.FatalException;
import io.penstock.spi.failure.OutageException;
import io.penstock.spi.failure.Reason;
import io.penstock.spi.failure.Secrets;
import io.penstock.spi.log.ChangeLog;
import io.penstock.spi.log.LogReader;
import io.penstock.spi.thread.Threads;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A running export of a log. Its thread reads and encodes, and starts afresh after an outage. One
 * other thread delivers the batches with their states.
 */
public final class LogExport implements BatchSource<LogBatch> {
  private static final Logger LOG = LoggerFactory.getLogger(LogExport.class);
  private static final Duration STOP_WAIT = Duration.ofSeconds(2);

  private final ExportJob job;
  private final RunOptions options;
  private final LogReader reader;
  private final Outlet outlet;
  private final Thread thread;
  private volatile @Nullable ChangeLog current;
  private volatile @Nullable Throwable failure;

  /**
   * Starts its thread.
   *
   * @param isExactlyOnce whether records are sure to be stored together with their states
   */
  public LogExport(
      ExportJob job, RunOptions options, LogReader reader, LogState start, boolean isExactlyOnce) {
    this.job = job;
    this.options = options;
    this.reader = reader;
    outlet = new Outlet(options.queueBytes(), start, isExactlyOnce);
    thread = Threads.daemon("log", this::run);
    thread.start();
  }

  /** Throws what a new export would meet at its start, and returns about how many rows it has. */
  public static long check(ExportJob job, LogReader reader) {
    try (ChangeLog log = open(reader);
        Unloader unloader = job.connect()) {
      Survey survey = Survey.of(job, unloader, log, LogState.NONE);
      survey.requireAll(log);
      var unusedHistory = log.history();
      return survey.ready().values().stream()
          .mapToLong(feed -> unloader.estimateRows(job.check(unloader, feed)))
          .sum();
    }
  }

  /** It goes on giving what came before a failure. */
  @Override
  public @Nullable LogBatch poll(Duration wait) throws InterruptedException {
    return outlet.queue.poll(wait);
  }

  /** A failure ends it too. */
  @Override
  public boolean isFinished() {
    return (outlet.ended || failure != null) && outlet.queue.isEmpty();
  }

  /** Throws the failure that ended it, once all before that has been taken. */
  public void throwIfFailed() {
    Throwable failed = failure;
    if (failed != null && outlet.queue.isEmpty()) {
      throw failed instanceof RuntimeException known
          ? known
          : new FatalException(
              Reason.of("Reading the log failed: %s", Reason.from(failed)), failed);
    }
  }

  /** Why chosen tables are not being exported, with the remedies. */
  public List<String> problems() {
    return outlet.problems;
  }

  /** Lets the slot advance to a state that Kafka has committed. Any thread may call it. */
  public void stored(LogState state) {
    outlet.stored = state;
  }

  @Override
  public ExportMetrics metrics() {
    return outlet.metrics;
  }

  /** It gives the thread a moment to tell the store what has been stored. */
  @Override
  public void close() {
    outlet.closing = true;
    LockSupport.unpark(thread);
    try {
      thread.join(STOP_WAIT.toMillis());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    thread.interrupt();
    ChangeLog log = current;
    if (log != null) {
      log.abort();
    }
  }

  private static ChangeLog open(LogReader reader) {
    return LogSettings.provider(reader.settings()).openLog(reader);
  }

  private void run() {
    try {
      for (int outages = 0; !outlet.closing && !outlet.ended; ) {
        LogState before = outlet.queued;
        try {
          runSession();
        } catch (OutageException e) {
          outages = outlet.queued.equals(before) ? outages : 0;
          waitOut(e, outages++);
        }
      }
    } catch (InterruptedException | CancellationException closed) {
      LOG.debug("The export of the log has stopped");
    } catch (RuntimeException | Error e) {
      failure = e;
    }
  }

  private void runSession() throws InterruptedException {
    try (ChangeLog log = open(reader);
        Unloader unloader = job.connect()) {
      current = log;
      new LogSession(job, options, log, unloader, outlet).run();
    } finally {
      current = null;
    }
  }

  private void waitOut(OutageException outage, int retries) {
    if (!outlet.closing && !outlet.ended) {
      Duration wait = job.waitAfter(outage, retries);
      LOG.warn(
          "{}. The export will resume after its last change in {} ms",
          Secrets.hide(outage.getMessage()),
          wait.toMillis());
      outlet.metrics.retried();
      LockSupport.parkNanos(wait.toNanos());
    }
  }
}
