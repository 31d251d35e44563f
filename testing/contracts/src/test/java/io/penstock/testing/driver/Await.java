package io.penstock.testing.driver;

import io.penstock.cli.demo.cluster.Wait;
import java.time.Duration;
import java.time.Instant;
import java.util.function.BooleanSupplier;

/** Waits of a test whose task runs in this JVM, where things take milliseconds. */
public final class Await {
  static final Duration PATIENCE = Duration.ofSeconds(60);
  private static final Duration TICK = Duration.ofMillis(3);
  private static final Duration MANY_COMMIT_INTERVALS = Duration.ofMillis(400);

  /**
   * A check that queries a slow server would otherwise take the CPU from the task that it awaits.
   */
  private static final int REST_PER_CHECK = 4;

  private static final Duration LONGEST_REST = Duration.ofMillis(500);

  private Await() {}

  public static void until(String what, BooleanSupplier condition) {
    until(what, condition, () -> false);
  }

  /** Runs the step between checks, and rests whenever the step says that it had nothing to do. */
  static void until(String what, BooleanSupplier condition, BooleanSupplier step) {
    Instant deadline = Instant.now().plus(PATIENCE);
    for (long asked = System.nanoTime(); !condition.getAsBoolean(); asked = System.nanoTime()) {
      if (Instant.now().isAfter(deadline)) {
        throw new AssertionError("Waited in vain until " + what);
      }
      long answered = System.nanoTime();
      long rest = Math.min(REST_PER_CHECK * (answered - asked), LONGEST_REST.toNanos());
      do {
        if (!step.getAsBoolean()) {
          Wait.sleep(TICK);
        }
      } while (System.nanoTime() - answered < rest);
    }
  }

  /** Repeats an assertion for a while, which is the only way to see that nothing happens. */
  public static void stays(Runnable assertion) {
    Instant end = Instant.now().plus(MANY_COMMIT_INTERVALS);
    assertion.run();
    while (Instant.now().isBefore(end)) {
      Wait.sleep(TICK);
      assertion.run();
    }
  }
}
