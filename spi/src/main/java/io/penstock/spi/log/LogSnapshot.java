package io.penstock.spi.log;

import io.penstock.spi.export.Relation;
import io.penstock.spi.store.TableName;

/** A view of some tables that shows exactly the transactions before one address of the log. */
public interface LogSnapshot extends AutoCloseable {
  /** For {@link io.penstock.spi.export.Unloader#joinSnapshot}. */
  String name();

  long address();

  /** The table with the columns and the key that its changes have. Any thread may call it. */
  Relation table(TableName name);

  /** Sets in a change what all rows of the snapshot share. Any thread may call it. */
  void describe(LogChange change);

  /**
   * Whether a schema change is waiting for this view to be closed. It throws an {@code
   * OutageException} if the store has given the view up.
   */
  boolean isInTheWay();

  /** It never throws. */
  @Override
  void close();
}
