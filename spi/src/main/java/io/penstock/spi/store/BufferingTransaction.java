package io.penstock.spi.store;

/**
 * A transaction that buffers its spans in the client, within {@link StoreContext#memoryBytes}. It
 * holds no locks, so tables that it has no rows for can be created and altered while it is open.
 */
public interface BufferingTransaction extends SavepointTransaction {
  /** Whether the span should end now. */
  boolean isSpanFull();

  /**
   * Whether it should be committed now, as it must be if it cannot keep its limit on memory. A span
   * that it refuses while it is full is sent again after the commit.
   */
  boolean isFull();

  /** Whether tasks that commit at the same moment can share one commit, and so should. */
  default boolean sharesCommits() {
    return false;
  }

  /** The memory that it holds for earlier spans. */
  long heldBytes();
}
