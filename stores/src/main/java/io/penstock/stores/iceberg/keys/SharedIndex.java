package io.penstock.stores.iceberg.keys;

import io.penstock.spi.thread.Threads;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;
import org.apache.iceberg.types.Types.NestedField;

/**
 * The one index that a process has for a table and a key. Tasks take turns with it. It outlives its
 * last user for a while, because every rebalance and outage closes the tasks' stores.
 */
final class SharedIndex {
  private static final long LINGER_MINUTES = 5;
  private static final long PROGRESS_MILLIS = 200;

  /** The key's fields include their types, because a promotion can change a key's bytes. */
  record Id(String tableUuid, List<NestedField> key, Path folder) {}

  /** It also guards the counts of users and releases. */
  private static final Map<Id, SharedIndex> OPEN = new HashMap<>();

  final Id id;
  private final KeyIndex index;
  private final ReentrantLock turn = new ReentrantLock(true);
  private int users;
  private long releases;

  private SharedIndex(Id id) {
    this.id = id;
    this.index = new KeyIndex(id.key(), id.folder());
  }

  static SharedIndex acquire(Id id) {
    synchronized (OPEN) {
      SharedIndex shared = OPEN.computeIfAbsent(id, SharedIndex::new);
      shared.users++;
      return shared;
    }
  }

  void release() {
    synchronized (OPEN) {
      users--;
      long release = ++releases;
      CompletableFuture.delayedExecutor(LINGER_MINUTES, TimeUnit.MINUTES, Runnable::run)
          .execute(() -> closeIfUnusedSince(release));
    }
  }

  /** Waits for the caller's turn, and does the work. */
  void use(Runnable progress, Work work) throws IOException {
    try {
      while (!turn.tryLock(PROGRESS_MILLIS, TimeUnit.MILLISECONDS)) {
        progress.run();
      }
    } catch (InterruptedException e) {
      throw Threads.interrupted();
    }
    try {
      work.run(index);
    } finally {
      turn.unlock();
    }
  }

  private void closeIfUnusedSince(long release) {
    synchronized (OPEN) {
      if (users == 0 && releases == release) {
        OPEN.remove(id);
        index.close();
      }
    }
  }

  interface Work {
    void run(KeyIndex index) throws IOException;
  }
}
