package io.penstock.stores.iceberg.keys;

import io.penstock.spi.store.Change;
import io.penstock.spi.store.Change.Action;
import java.util.BitSet;
import java.util.List;

/** A change to a table, and what its rows need to know of the rows that are stored. */
record ChangeKind(ChangeableTable table, Change change) {
  Action action() {
    return change.action();
  }

  /** Whether it leaves the same behind whatever rows its key had. */
  boolean overwrites() {
    return change.version() == null
        && (action() == Action.DELETE
            || (action() == Action.UPSERT && change.columns().size() == table.columns().size()));
  }

  /** Whether it adds its row if its key has none. */
  boolean mayInsert() {
    return action() == Action.INSERT || action() == Action.UPSERT || action() == Action.IGNORE;
  }

  /** Whether its key has a row afterwards, given that it was accepted. */
  boolean leavesRow() {
    return mayInsert() || action() == Action.AMEND;
  }

  /** Whether it is a bad row if its key has none. */
  boolean needsRow() {
    return action() == Action.AMEND || action() == Action.DELETE_ONE;
  }

  /** The column of a stored row that decides whether it removes the row, if one does. */
  BitSet columnsGuardingDelete() {
    return action() == Action.DELETE ? columnsRead() : new BitSet();
  }

  /** The columns of a stored row that it compares, or that it keeps in the updated row. */
  BitSet columnsRead() {
    BitSet read = new BitSet();
    if (List.of(Action.UPSERT, Action.UPDATE, Action.AMEND, Action.SOFT_DELETE)
        .contains(action())) {
      read.set(0, table.columns().size());
      change.columns().forEach(read::clear);
    }
    if (change.version() != null && action() != Action.IGNORE) {
      read.set(change.version());
    }
    return read;
  }
}
