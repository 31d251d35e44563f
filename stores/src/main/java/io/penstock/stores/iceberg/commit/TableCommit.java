package io.penstock.stores.iceberg.commit;

import io.penstock.spi.failure.OutageException;
import io.penstock.spi.thread.Threads;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.exceptions.CleanableFailure;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One commit to a table. Each attempt builds the whole change on the table as it finds it, and is
 * sent once. The library's own retries would apply it to a newer table without the caller's checks.
 *
 * <p>A REST catalog compares only what a change touches, and never a property. So a property is
 * safe from other writers only if they all change it together with a new snapshot.
 */
public final class TableCommit {
  private static final Logger LOG = LoggerFactory.getLogger(TableCommit.class);
  private static final int MOST_LOST_ANSWERS = 3;
  private static final long LONGEST_PAUSE_MILLIS = 2000;

  /** The tasks of one JVM take turns at a table, instead of spoiling each other's attempts. */
  private static final Map<String, ReentrantLock> TURNS = new ConcurrentHashMap<>();

  /** A snapshot that was sent, and is not known to have landed or failed. */
  private record Sent(Snapshot snapshot, boolean wasRefused) {}

  private final BaseTable table;
  private final Duration timeout;
  private final Runnable progress;
  private final List<Sent> inDoubt = new ArrayList<>();
  private boolean landed;

  public TableCommit(BaseTable table, Duration timeout, Runnable progress) {
    this.table = table;
    this.timeout = timeout;
    this.progress = progress;
  }

  /** False only if no snapshot of it is in the table or can still get there. */
  public boolean mayHaveLanded() {
    return landed || !inDoubt.isEmpty();
  }

  /**
   * Commits in one step all that the change does to the table that it is given, which is at most
   * one snapshot. The change is called for each attempt.
   */
  public void run(Consumer<BaseTable> change) {
    ReentrantLock turn =
        TURNS.computeIfAbsent(table.location(), location -> new ReentrantLock(true));
    try {
      // The lock only saves work, so a task that hangs with it must not stop the others.
      boolean hasTurn = turn.tryLock(timeout.toMillis() / 8, TimeUnit.MILLISECONDS);
      try {
        attemptUntilLanded(change);
      } finally {
        if (hasTurn) {
          turn.unlock();
        }
      }
    } catch (InterruptedException e) {
      throw new UncheckedIOException(Threads.interrupted());
    }
  }

  private void attemptUntilLanded(Consumer<BaseTable> change) throws InterruptedException {
    TableOperations operations = table.operations();
    long deadline = System.nanoTime() + timeout.toNanos();
    int lostAnswers = 0;
    TableMetadata base = operations.refresh();
    while (true) {
      progress.run();
      long start = System.nanoTime();
      RuntimeException failure = attempt(base, change);
      if (failure == null) {
        return;
      }
      boolean isConflict = failure instanceof CommitFailedException;
      if (isConflict) {
        pause(System.nanoTime() - start);
      }
      base = operations.refresh();
      settle(base);
      if (landed) {
        return;
      }
      if (isConflict && System.nanoTime() - deadline > 0) {
        throw new OutageException(
            "Other writers kept changing table "
                + table.name()
                + " for "
                + timeout.toSeconds()
                + " s. Raise commit.interval.ms, or use fewer tasks");
      }
      if (!isConflict
          && (failure instanceof CleanableFailure || ++lostAnswers == MOST_LOST_ANSWERS)) {
        throw failure;
      }
    }
  }

  /** Returns why the catalog did not confirm it, or null if it did. */
  @SuppressWarnings("ReferenceEquality") // The library, too, tells metadata apart by identity.
  private @Nullable RuntimeException attempt(TableMetadata base, Consumer<BaseTable> change) {
    Draft draft = new Draft(table.operations(), base, progress);
    change.accept(new BaseTable(draft, table.name(), report -> {}));
    TableMetadata updated = draft.current();
    Snapshot snapshot = updated.currentSnapshot();
    try {
      if (updated != base) {
        table.operations().commit(base, updated);
      }
    } catch (RuntimeException e) {
      if (snapshot != null && base.snapshot(snapshot.snapshotId()) == null) {
        inDoubt.add(new Sent(snapshot, e instanceof CleanableFailure));
      }
      return e;
    }
    landed = true;
    settle(updated);
    return null;
  }

  /**
   * Finds out what became of earlier attempts. Even a refusal proves nothing by itself, since it
   * may be the answer to a request that a client or a proxy sent twice. But no two snapshots of a
   * table ever have the same sequence number.
   */
  private void settle(TableMetadata now) {
    for (Sent sent : List.copyOf(inDoubt)) {
      Snapshot ours = sent.snapshot();
      if (now.snapshot(ours.snapshotId()) != null) {
        landed = true;
      } else if (now.snapshots().stream()
              .anyMatch(other -> other.sequenceNumber() == ours.sequenceNumber())
          || (sent.wasRefused() && now.lastSequenceNumber() < ours.sequenceNumber())) {
        inDoubt.remove(sent);
        deleteManifestsOf(ours);
      }
    }
  }

  private void deleteManifestsOf(Snapshot failed) {
    try {
      for (ManifestFile manifest : failed.allManifests(table.io())) {
        if (Objects.equals(manifest.snapshotId(), failed.snapshotId())) {
          table.io().deleteFile(manifest.path());
        }
      }
      table.io().deleteFile(failed.manifestListLocation());
    } catch (RuntimeException e) {
      LOG.info(
          "The manifests of a failed commit stay in table {}: {}",
          table.name(),
          e.getClass().getName());
    }
  }

  /** The pause does not grow, or those who have waited longest would have the worst chance. */
  private static void pause(long attemptNanos) throws InterruptedException {
    long longest =
        Math.min(LONGEST_PAUSE_MILLIS, 10 + 3 * TimeUnit.NANOSECONDS.toMillis(attemptNanos));
    Thread.sleep(ThreadLocalRandom.current().nextLong(longest));
  }
}
