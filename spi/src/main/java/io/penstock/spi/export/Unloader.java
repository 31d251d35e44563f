package io.penstock.spi.export;

import io.penstock.spi.failure.FatalException;
import java.math.BigInteger;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * One connection for reading. One thread uses it, except for {@link #abort}. No transaction is open
 * between calls, save that of an unfinished {@link RowStream}. Failures are thrown as {@code
 * OutageException} or {@code FatalException}; after either, the caller closes it.
 */
public interface Unloader extends AutoCloseable {
  /** Describes the selection as it is now. It is fatal if there is no such table. */
  Relation describe(Selection selection);

  /** The user's tables in any order, without views. */
  default List<ListedTable> tables() {
    throw new FatalException("This store cannot list its tables. Name each table in full.");
  }

  /** Roughly how many rows there are. */
  long estimateRows(Relation relation);

  /** Starts a read. If the columns have changed since they were described, that is an outage. */
  RowStream read(Relation relation, Scan scan);

  /** The store's own clock. */
  Instant clock();

  default CursorColumn inspectCursor(Relation relation, String column) {
    return new CursorColumn.WritersUnseen("the database does not show its open transactions");
  }

  /** The last value of the sequence or counter that fills a column, if the store shows one. */
  default Optional<BigInteger> lastIssuedValue(Relation relation, String column) {
    return Optional.empty();
  }

  /** Names the open transactions that may write, whether or not they have, if the store can. */
  default Set<String> runningTransactions() {
    return Set.of();
  }

  /**
   * Names those that a running one may have turned into, such as prepared transactions. They are
   * listed once the running ones have ended.
   */
  default Set<String> uncommittedTransactions() {
    return Set.of();
  }

  /** Keeps the present view of these rows until closed, and names it. No other call may follow. */
  default String holdSnapshot(List<Selection> selections) {
    throw noSharedSnapshots();
  }

  /** Makes all later reads see a view that another connection holds. */
  default void joinSnapshot(String name) {
    throw noSharedSnapshots();
  }

  /** Makes a call that is blocked on another thread fail soon. It does not wait. */
  void abort();

  /** It never throws. */
  @Override
  void close();

  private static FatalException noSharedSnapshots() {
    return new FatalException("Only PostgreSQL can share one snapshot among connections.");
  }
}
