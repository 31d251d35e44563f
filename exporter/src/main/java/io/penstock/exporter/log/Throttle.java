package io.penstock.exporter.log;

import java.time.Duration;
import java.util.function.BooleanSupplier;

/** A costly condition that is asked only after each interval, and is false in between. */
final class Throttle implements BooleanSupplier {
  /** However slow it is, asking takes at most one part in this many of the time. */
  private static final int SHARE = 20;

  private final long intervalNanos;
  private final BooleanSupplier condition;
  private long askAt;

  Throttle(Duration interval, BooleanSupplier condition) {
    this.condition = condition;
    intervalNanos = interval.toNanos();
    askAt = System.nanoTime() + intervalNanos;
  }

  @Override
  public boolean getAsBoolean() {
    long start = System.nanoTime();
    if (start - askAt < 0) {
      return false;
    }
    boolean holds = condition.getAsBoolean();
    long now = System.nanoTime();
    askAt = now + Math.max(intervalNanos, SHARE * (now - start));
    return holds;
  }
}
