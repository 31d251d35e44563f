package io.penstock.engine.job;

/**
 * Decides when to drop messages that are parsed but not yet settled. Keeping them costs more in
 * garbage collection than parsing them does, and they are needed only if the store refuses their
 * span. So after a long run with no refusal they are dropped, and a refusal makes their sources be
 * read again. Each such surprise doubles the run that is asked for.
 */
public final class RecordRetention {
  private static final long SHORTEST_RUN = 50_000;
  private static final long LONGEST_RUN = SHORTEST_RUN << 9;

  private long runNeeded = SHORTEST_RUN;
  private long run;

  public static RecordRetention never() {
    RecordRetention retention = new RecordRetention();
    retention.runNeeded = Long.MAX_VALUE;
    return retention;
  }

  public synchronized boolean mayDrop() {
    return run >= runNeeded;
  }

  public synchronized void passed(long messages) {
    run += messages;
  }

  public synchronized void refused() {
    if (mayDrop()) {
      runNeeded = Math.min(2 * runNeeded, LONGEST_RUN);
    }
    run = 0;
  }
}
