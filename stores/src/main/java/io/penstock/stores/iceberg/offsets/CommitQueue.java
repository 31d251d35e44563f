package io.penstock.stores.iceberg.offsets;

import io.penstock.spi.thread.Threads;
import java.io.InterruptedIOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import org.apache.iceberg.catalog.TableIdentifier;

/**
 * Lets the tasks of one connector in one JVM share their snapshots. The first to reach a table
 * waits for those that are still finishing their files, and commits for all. Nothing depends on
 * this but the number of snapshots: a task that is left out, or tires of waiting, commits by
 * itself.
 */
final class CommitQueue {
  private static final Map<Object, CommitQueue> QUEUES = new ConcurrentHashMap<>();
  private static final Duration LONGEST_GATHERING = Duration.ofSeconds(5);
  private static final long BEAT_NANOS = TimeUnit.SECONDS.toNanos(1);

  private enum State {
    WAITING,
    TAKEN,
    LANDED,
    LEFT_OUT
  }

  private static final class Entry {
    final Contribution contribution;
    State state = State.WAITING;

    Entry(Contribution contribution) {
      this.contribution = contribution;
    }
  }

  private final Map<TableIdentifier, List<Entry>> waiting = new HashMap<>();
  private final Set<TableIdentifier> led = new HashSet<>();

  /** The tasks that are on their way to some table. */
  private int approaching;

  private CommitQueue() {}

  static CommitQueue of(Object connector) {
    return QUEUES.computeIfAbsent(connector, unused -> new CommitQueue());
  }

  /** One task's place, from the start of its commit to the end. */
  final class Seat implements AutoCloseable {
    private final Duration timeout;
    private final Runnable progress;

    Seat(Duration timeout, Runnable progress) {
      this.timeout = timeout;
      this.progress = progress;
      approach(1);
    }

    /** Runs a commit that nobody can share, and so nobody should wait for. */
    void alone(Runnable commit) {
      approach(-1);
      try {
        commit.run();
      } finally {
        approach(1);
      }
    }

    /**
     * Returns once the contribution has landed.
     *
     * @param commit commits it with others, and returns those of the others that have landed
     * @param onTaken is called if another task has tried to commit it, whatever came of that
     */
    void share(
        TableIdentifier table,
        Contribution own,
        Function<List<Contribution>, List<Contribution>> commit,
        Runnable onTaken)
        throws InterruptedIOException {
      Entry entry = new Entry(own);
      try {
        if (awaitTurn(table, entry, onTaken)) {
          lead(table, commit);
        } else if (!hasLanded(entry)) {
          var unused = commit.apply(List.of());
        }
      } catch (InterruptedException e) {
        throw Threads.interrupted();
      } finally {
        approach(1);
      }
    }

    @Override
    public void close() {
      approach(-1);
    }

    /** Returns whether this task now leads the table's next commit. */
    private boolean awaitTurn(TableIdentifier table, Entry entry, Runnable onTaken)
        throws InterruptedException {
      synchronized (CommitQueue.this) {
        approach(-1);
        List<Entry> queue = waiting.computeIfAbsent(table, unused -> new ArrayList<>());
        queue.add(entry);
        try {
          await(
              timeout.dividedBy(4),
              () ->
                  entry.state == State.WAITING ? !led.contains(table) : entry.state != State.TAKEN);
        } finally {
          if (!queue.remove(entry)) {
            onTaken.run();
          }
        }
        return entry.state == State.WAITING && led.add(table);
      }
    }

    private void lead(
        TableIdentifier table, Function<List<Contribution>, List<Contribution>> commit)
        throws InterruptedException {
      List<Entry> taken = new ArrayList<>();
      List<Contribution> landed = List.of();
      try {
        synchronized (CommitQueue.this) {
          Duration patience = timeout.dividedBy(8);
          await(
              patience.compareTo(LONGEST_GATHERING) < 0 ? patience : LONGEST_GATHERING,
              () -> approaching == 0);
          List<Entry> queue = waiting.computeIfAbsent(table, unused -> new ArrayList<>());
          taken.addAll(queue);
          queue.clear();
          taken.forEach(entry -> entry.state = State.TAKEN);
        }
        landed = commit.apply(taken.stream().map(entry -> entry.contribution).toList());
      } finally {
        synchronized (CommitQueue.this) {
          for (Entry entry : taken) {
            entry.state = landed.contains(entry.contribution) ? State.LANDED : State.LEFT_OUT;
          }
          led.remove(table);
          CommitQueue.this.notifyAll();
        }
      }
    }

    private void await(Duration patience, BooleanSupplier condition) throws InterruptedException {
      long deadline = System.nanoTime() + patience.toNanos();
      while (!condition.getAsBoolean() && deadline - System.nanoTime() > 0) {
        progress.run();
        TimeUnit.NANOSECONDS.timedWait(
            CommitQueue.this, Math.min(BEAT_NANOS, deadline - System.nanoTime()));
      }
    }
  }

  private synchronized boolean hasLanded(Entry entry) {
    return entry.state == State.LANDED;
  }

  private synchronized void approach(int change) {
    approaching += change;
    notifyAll();
  }
}
