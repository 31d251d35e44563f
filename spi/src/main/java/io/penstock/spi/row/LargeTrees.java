package io.penstock.spi.row;

import java.util.concurrent.CancellationException;
import java.util.concurrent.Semaphore;
import org.jspecify.annotations.Nullable;

/**
 * Bounds the memory of lists and maps while they are parsed. A tree of {@link Value}s can take
 * thirty times the bytes of its message, so the JVM's parsers take turns at large ones, and drop
 * each as soon as it is encoded. Each thread has its own instance.
 */
public final class LargeTrees implements AutoCloseable {
  /** About a mebibyte of slots, which any thread may keep. */
  private static final int FREE_SLOTS = 1 << 14;

  /** A tree of {@link Value#MAX_NESTED} values takes about a sixth of this. */
  private static final long HEAP_FOR_EACH_TREE = 512L << 20;

  private static final Semaphore TURNS =
      new Semaphore(
          (int) Math.max(1, Math.min(1024, Runtime.getRuntime().maxMemory() / HEAP_FOR_EACH_TREE)),
          true);

  private static final ThreadLocal<@Nullable LargeTrees> WATCHED = new ThreadLocal<>();

  private final Runnable dropTrees;
  private int slots;
  private boolean hasTurn;

  /** {@code dropTrees} must release every row that the thread's readers hold. */
  public LargeTrees(Runnable dropTrees) {
    this.dropTrees = dropTrees;
  }

  /** Counts the slots that this thread creates, until {@link #close}. */
  public void watch() {
    WATCHED.set(this);
  }

  /** To be called when a message's rows are no longer needed. */
  public void endMessage() {
    if (hasTurn) {
      drop();
    }
  }

  public void drop() {
    try {
      dropTrees.run();
    } finally {
      slots = 0;
      if (hasTurn) {
        hasTurn = false;
        TURNS.release();
      }
    }
  }

  @Override
  public void close() {
    WATCHED.remove();
    endMessage();
  }

  static void slotCreated() {
    LargeTrees watched = WATCHED.get();
    if (watched != null && ++watched.slots > FREE_SLOTS && !watched.hasTurn) {
      watched.awaitTurn();
    }
  }

  private void awaitTurn() {
    try {
      TURNS.acquire();
      hasTurn = true;
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new CancellationException("The parser was stopped");
    }
  }
}
