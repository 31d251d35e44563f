package io.penstock.spi.log;

import io.penstock.spi.store.TableName;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;

/**
 * A store's log of committed changes, for one reader. Addresses in it only grow. One thread uses
 * it, except for {@link #abort}. Failures are thrown as {@code OutageException} or {@code
 * FatalException}; after either, the caller closes it.
 */
public interface ChangeLog extends AutoCloseable {
  /** Describes those of these tables that exist. Their names have schemas. */
  List<LogTable> inspect(List<TableName> tables);

  /** Fails with all server settings and grants that following these tables lacks. */
  void checkAccess(List<LogTable> tables);

  /**
   * Names the server's line of history, which a failover or a restore changes. Addresses of two
   * histories can only be compared up to where they part.
   */
  String history();

  /** Fails unless the slot still has exactly the changes that follow this position. */
  void requireContinuous(String history, LogPosition position);

  /**
   * Makes the log capture these tables from now on, and no others, unless the user keeps that list.
   * It gives up without failing if a table is locked or gone, as {@link #inspect} then shows.
   */
  void capture(List<LogTable> tables);

  /** Makes the slot, unless it is there and of use. It may wait for open transactions to end. */
  void ensureSlot();

  /** A condition that holds once the transactions that are writing now have ended. */
  BooleanSupplier openTransactionsEnd();

  /**
   * Whether the table has got rows or values that are not in the log, since it had that version.
   */
  boolean hasUnloggedChanges(LogTable table, String earlierVersion);

  /**
   * Whether such changes may have given its rows other keys.
   *
   * @param chosenKey the columns that key its records in place of its own key, or none
   */
  boolean hasUnloggedKeys(LogTable table, String earlierVersion, List<String> chosenKey);

  /** A transaction id below which all transactions have ended. */
  long horizon();

  /**
   * What the log has left out since the table had that version.
   *
   * @param horizon one that was taken before the table was seen to have that version
   * @param removed those of the last answer, since an emptied partition may be filled later
   */
  Omissions omissions(LogTable table, String earlierVersion, long horizon, List<Long> removed);

  /** Takes a view of these captured tables. It may wait for open transactions to end. */
  LogSnapshot snapshot(List<LogTable> tables);

  /** Starts to read. The stream ends when this is closed. */
  LogStream stream(LogPosition from);

  /** An address that lies after all commits so far, and that a stream will reach. */
  long end();

  Optional<Slot> slot();

  /** Makes a call that is blocked on another thread fail soon. It does not wait. */
  void abort();

  /** It never throws. */
  @Override
  void close();
}
