package io.penstock.spi.store;

import java.util.List;
import java.util.function.LongSupplier;

/**
 * A table that never looks a row up. Each upsert or delete is appended as a whole row with a
 * version, and the highest version of a key counts. So changes stream as inserts do, in any order.
 */
public interface VersionedTable extends Table {

  /**
   * Plans the encoding of inserts, upserts or deletes.
   *
   * @param offset gives the offset of the message whose row is being added
   */
  Layout layout(Change change, LongSupplier offset);

  /** The columns that an upsert leaves out, and so would set back to a constant default. */
  List<Integer> columnsResetBy(Change change);
}
