package io.penstock.stores.duckdb;

import io.penstock.spi.failure.BadRowException;
import io.penstock.spi.failure.Reason;
import io.penstock.spi.row.Value;

/** Dates and timestamps as DuckDB counts them. The appender checks no range itself. */
final class EpochCounts {
  private static final long LEAST_MICROS = -9_223_372_022_400_000_000L;
  private static final long LEAST_NANOS = -9_223_286_400_000_000_000L;
  private static final int NANOS_PER_SECOND = 1_000_000_000;

  private EpochCounts() {}

  static int days(Value date) {
    if (date.isInfinite()) {
      return Long.signum(date.asLong()) * Integer.MAX_VALUE;
    }
    if (Math.abs(date.asLong()) >= Integer.MAX_VALUE) {
      throw new BadRowException("the date is outside DuckDB's range of 5877642 BC to 5881580");
    }
    return (int) date.asLong();
  }

  /** The ticks since 1970, of which a second has {@code perSecond}. */
  static long ticks(Value timestamp, int perSecond) {
    long seconds = timestamp.asLong();
    if (timestamp.isInfinite()) {
      return Long.signum(seconds) * Long.MAX_VALUE;
    }
    // Coarser columns are read through microseconds, so they share that range.
    boolean nanos = perSecond == NANOS_PER_SECOND;
    int finest = nanos ? NANOS_PER_SECOND : 1_000_000;
    long fraction = timestamp.nanos() / (NANOS_PER_SECOND / finest);
    if (seconds < (nanos ? LEAST_NANOS : LEAST_MICROS) / finest
        || seconds > (Long.MAX_VALUE - 1 - fraction) / finest) {
      throw new BadRowException(
          Reason.plain(
              nanos
                  ? "the timestamp is outside the column's range of 1677-09-22 to 2262-04-11; use a column of microseconds"
                  : "the timestamp is outside DuckDB's range of 290309 BC to 294247"));
    }
    return seconds * perSecond + timestamp.nanos() / (NANOS_PER_SECOND / perSecond);
  }
}
