package io.penstock.spi.log;

import io.penstock.spi.store.TableName;
import java.util.List;
import java.util.Map;

/** The changes of committed transactions, in the order of their commits and in flat memory. */
public interface LogStream {
  /** What a call of {@link #next} met. */
  enum Step {
    CHANGE,
    /**
     * Anything else, such as the start or the end of a transaction. The position may have moved.
     */
    OTHER,
    /** Nothing has arrived. The position may have moved all the same. */
    IDLE
  }

  /**
   * A table whose changes are wanted.
   *
   * @param name what its changes are labelled with, even if it has been renamed
   * @param key its last known key, for when neither the log nor the catalog tells
   * @param wholeRows whether consumers may lack the row that an update changes. Any value that it
   *     left out of the log is then fetched from the table.
   */
  record Followed(long id, TableName name, List<String> key, boolean wholeRows) {}

  /** Passes over the changes of all other tables from now on. */
  void follow(List<Followed> tables);

  /**
   * Takes one step, without waiting for the store. It never enters a transaction and gives its
   * first change in the same step.
   */
  Step next(LogChange change);

  /**
   * By the id of a followed table, a partition that had one of the changes since the last call, and
   * that the table no longer has. The catalog does not show one that came and went between two
   * looks.
   */
  Map<Long, Long> takeRemovedPartitions();

  /** The {@link LogPosition#commit} after the last step. */
  long commit();

  /** The {@link LogPosition#changes} after the last step. Those of any table count. */
  long changes();

  /**
   * Lets the store remove the log before this address. It also tells the store that the reader is
   * alive, so it must be called every second or so.
   */
  void confirm(long address);
}
