package io.penstock.spi.log;

/**
 * A place in a store's log, which may be inside a transaction, and even between the records of one
 * change.
 *
 * @param commit all transactions whose commit begins before this address are behind the place
 * @param changes how many changes of the transaction that commits at that address are behind it
 * @param records how many records of the next change are behind it
 */
public record LogPosition(long commit, long changes, int records) {
  /** Refuses, with an {@link IllegalArgumentException}, what no export could have stored. */
  public LogPosition {
    if (commit < 0 || changes < 0 || records < 0) {
      throw new IllegalArgumentException("a part of its position is negative");
    }
  }

  public static LogPosition before(long commit) {
    return new LogPosition(commit, 0, 0);
  }

  public boolean isInTransaction() {
    return changes > 0 || records > 0;
  }
}
