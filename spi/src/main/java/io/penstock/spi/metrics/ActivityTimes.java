package io.penstock.spi.metrics;

import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;

/** A reading of a {@link ActivityTimer}. */
public record ActivityTimes<A>(Map<A, Duration> totals) {
  public Duration of(A activity) {
    return totals.getOrDefault(activity, Duration.ZERO);
  }

  public Duration of(Collection<A> activities) {
    return activities.stream().map(this::of).reduce(Duration.ZERO, Duration::plus);
  }

  public ActivityTimes<A> since(ActivityTimes<A> earlier) {
    Map<A, Duration> passed = new HashMap<>(totals);
    passed.replaceAll((activity, total) -> total.minus(earlier.of(activity)));
    return new ActivityTimes<>(passed);
  }

  /** A part as a share of the whole; nothing of nothing is 0. */
  public static double share(Duration part, Duration whole) {
    return whole.isZero() ? 0 : (double) part.toNanos() / whole.toNanos();
  }
}
