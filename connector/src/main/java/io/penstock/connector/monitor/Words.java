package io.penstock.connector.monitor;

import io.penstock.spi.metrics.ActivityTimes;
import java.time.Duration;
import java.util.Locale;

/** Figures as the reports spell them, whatever the worker's locale. */
final class Words {
  private Words() {}

  static String rate(long rows, long bytes, Duration elapsed) {
    double seconds = Math.max(1, elapsed.toNanos()) / 1e9;
    return String.format(
        Locale.ROOT,
        "%,d rows in %.0f s (%,.0f rows/s, %.1f MB/s)",
        rows,
        seconds,
        rows / seconds,
        bytes / seconds / 1e6);
  }

  static String percent(double share) {
    return Math.round(100 * share) + "%";
  }

  static String percent(Duration part, Duration whole) {
    return percent(ActivityTimes.share(part, whole));
  }

  static String seconds(Duration time) {
    return String.format(Locale.ROOT, "%.1f s", time.toMillis() / 1e3);
  }

  /** Nothing for none. */
  static String ifAny(long count, String what) {
    return count == 0 ? "" : String.format(Locale.ROOT, ", %,d %s", count, what);
  }
}
