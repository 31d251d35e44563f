package io.penstock.spi.metrics;

import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CopyOnWriteArraySet;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * The running figures of a load, over all its pipelines. They are touched for each block or commit
 * and never for a row. Any thread may read them.
 */
public final class LoadMetrics {
  /** Hears of commits on the sender's thread, so it must neither wait nor throw. */
  public interface Listener {
    /** The peak is the most memory held since the commit before. */
    void committed(Commit commit, long peakHeldBytes);
  }

  private static final int MAX_RENAMES = 100;

  private final LongSupplier nanoClock;
  private final long startedAt;
  private final ActivityTimer<Activity> timer;
  private final CpuWait cpuWait = new CpuWait();
  private final WarningLog warnings = new WarningLog();
  private final Set<Rename> renames = new CopyOnWriteArraySet<>();
  private final List<Listener> listeners = new CopyOnWriteArrayList<>();

  private Counts counts = Counts.NONE;
  private long commits;
  private long retries;
  private long heldBytes;
  private long peakHeldBytes;
  private long peakSinceCommit;
  private @Nullable Commit lastCommit;

  public LoadMetrics(LongSupplier nanoClock) {
    this.nanoClock = nanoClock;
    startedAt = nanoClock.getAsLong();
    timer = new ActivityTimer<>(Activity.class, nanoClock);
  }

  public ActivityTimer<Activity> timer() {
    return timer;
  }

  public CpuWait cpuWait() {
    return cpuWait;
  }

  /** Warns of what may be a renamed column, and keeps it for {@link #renames}. */
  public void renamed(Rename rename, String place) {
    if (renames.size() < MAX_RENAMES) {
      renames.add(rename);
    }
    warnings.tell(rename.warning(), place);
  }

  public List<Rename> renames() {
    return List.copyOf(renames);
  }

  public WarningLog warnings() {
    return warnings;
  }

  public void listen(Listener listener) {
    listeners.add(listener);
  }

  /** Notes that more memory is held, or less if the amount is negative. */
  public synchronized void hold(long bytes) {
    heldBytes += bytes;
    peakHeldBytes = Math.max(peakHeldBytes, heldBytes);
    peakSinceCommit = Math.max(peakSinceCommit, heldBytes);
  }

  /** For whoever owns the pipelines to call, as they never retry by themselves. */
  public synchronized void retried() {
    retries++;
  }

  public void committed(Commit commit) {
    long peak;
    synchronized (this) {
      counts = counts.plus(commit.counts());
      commits++;
      lastCommit = commit;
      peak = peakSinceCommit;
      peakSinceCommit = heldBytes;
    }
    listeners.forEach(listener -> listener.committed(commit, peak));
  }

  public LoadStats read() {
    Duration waited = cpuWait.total();
    ActivityTimes<Activity> times = timer.read();
    Duration elapsed = Duration.ofNanos(nanoClock.getAsLong() - startedAt);
    synchronized (this) {
      return new LoadStats(
          elapsed, counts, commits, retries, times, waited, heldBytes, peakHeldBytes, lastCommit);
    }
  }
}
