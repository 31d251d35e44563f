package io.penstock.spi.metrics;

import java.time.Duration;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * What a load has done since it began, or between two readings.
 *
 * @param retries outages that were followed by another try
 * @param heldBytes at the later reading
 * @param peakHeldBytes since the load began
 */
public record LoadStats(
    Duration elapsed,
    Counts counts,
    long commits,
    long retries,
    ActivityTimes<Activity> times,
    Duration cpuWait,
    long heldBytes,
    long peakHeldBytes,
    @Nullable Commit lastCommit) {

  public LoadStats since(LoadStats earlier) {
    return new LoadStats(
        elapsed.minus(earlier.elapsed),
        counts.minus(earlier.counts),
        commits - earlier.commits,
        retries - earlier.retries,
        times.since(earlier.times),
        cpuWait.minus(earlier.cpuWait),
        heldBytes,
        peakHeldBytes,
        lastCommit);
  }

  /**
   * An activity's time as a share of the senders' time. For parsing it is the number of parsers
   * that were busy for each sender.
   */
  public double share(Activity activity) {
    return ActivityTimes.share(times.of(activity), times.of(Activity.ofSender()));
  }

  /** A figure of the last commit, or null if there has been none. */
  public <T> @Nullable T ofLastCommit(Function<Commit, @Nullable T> figure) {
    return lastCommit == null ? null : figure.apply(lastCommit);
  }

  public Bottleneck bottleneck() {
    return Bottleneck.of(this);
  }
}
