package io.penstock.benchmarks;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.LongSupplier;
import java.util.function.Supplier;

/** Tables in ClickHouse, whose progress is their count of rows. */
public final class CountedRows implements Destination {
  /** Asking more often would keep an emulated server busy. */
  private static final long POLL_NANOS = Duration.ofMillis(250).toNanos();

  private final long rows;
  private final LongSupplier count;
  private final Runnable check;

  private long counted;
  private long countedAt = System.nanoTime();

  public CountedRows(long rows, LongSupplier count, Runnable check) {
    this.rows = rows;
    this.count = count;
    this.check = check;
  }

  @Override
  public long rows() {
    return rows;
  }

  /**
   * Never zero, which starts the CPU clocks at once: a sink may parse much before its first commit.
   */
  @Override
  public long progress() {
    if (System.nanoTime() - countedAt > POLL_NANOS) {
      counted = count.getAsLong();
      countedAt = System.nanoTime();
    }
    return counted + 1;
  }

  @Override
  public long expectedProgress() {
    return rows;
  }

  @Override
  public boolean isComplete() {
    return progress() > rows;
  }

  @Override
  public List<String> check() {
    check.run();
    return List.of();
  }

  @Override
  public Map<MeasuredProcess, Supplier<Duration>> cpuClocks() {
    return Map.of();
  }
}
