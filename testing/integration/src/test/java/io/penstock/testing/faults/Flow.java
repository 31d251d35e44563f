package io.penstock.testing.faults;

import io.penstock.cli.demo.cluster.Wait;
import io.penstock.testing.driver.DrivenSink;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.IntConsumer;

/**
 * Makes rows without a break, so that there is always work to lose. It closes in on a quota that
 * grows with each fault, so the rows are spread over the faults however slow the machine is.
 */
final class Flow implements AutoCloseable {
  private static final Duration TICK = Duration.ofMillis(50);
  private static final int TICKS_TO_CLOSE_IN = 60;
  private static final int FEWEST_IN_A_TICK = 12;
  private static final int MOST_IN_A_TICK = 20_000;

  private final CompletableFuture<Void> running;
  private final Lock turn = new ReentrantLock(true);
  private volatile long quota;
  private volatile boolean finishing;

  /** The maker is told how many more rows to make. */
  Flow(IntConsumer maker) {
    running =
        DrivenSink.inBackground(
            () -> {
              for (long made = 0; !finishing || made < quota; ) {
                long due = (quota - made) / (finishing ? 1 : TICKS_TO_CLOSE_IN);
                int rows = (int) Math.min(MOST_IN_A_TICK, Math.max(FEWEST_IN_A_TICK, due));
                alone(() -> maker.accept(rows));
                made += rows;
                Wait.sleep(TICK);
              }
            });
  }

  /** No rows are made while the steps run. */
  void alone(Runnable steps) {
    turn.lock();
    try {
      steps.run();
    } finally {
      turn.unlock();
    }
  }

  void raiseQuota(long rows) {
    if (running.isDone()) {
      running.join();
    }
    quota = rows;
  }

  /** Returns once the quota is met. */
  void finish() {
    finishing = true;
    running.join();
  }

  /** Gives the quota up, and does not wait for a maker whose server may be gone. */
  @Override
  public void close() {
    quota = 0;
    finishing = true;
  }
}
