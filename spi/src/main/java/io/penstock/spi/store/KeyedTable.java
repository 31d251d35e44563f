package io.penstock.spi.store;

import io.penstock.spi.store.screen.TableConstraints;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A table whose rows can be changed by key. Columns are given by their index. What it says of
 * itself decides how far changes may be regrouped with the result still that of applying them one
 * by one.
 */
public interface KeyedTable extends Table {

  /** Whether inserting a second row with this key, and exactly this key, fails at once. */
  boolean refusesDuplicates(List<Integer> key);

  /**
   * Whether a change can affect, or be refused because of, rows with other keys or in other tables:
   * through a trigger, a foreign key or, unless the key is empty, another unique index.
   */
  boolean hasCrossRowDependencies(List<Integer> key);

  /**
   * Whether the store is known to refuse a second row with this key, by an index on it or on a part
   * of it.
   */
  default boolean isUnique(List<Integer> key) {
    return refusesDuplicates(key) || (!primaryKey().isEmpty() && key.containsAll(primaryKey()));
  }

  /** Whether a unique index on this key takes nulls for equal, so that a null can find a row. */
  default boolean matchesNulls(List<Integer> key) {
    return false;
  }

  default ForeignKeys foreignKeys() {
    return ForeignKeys.ACTIVE;
  }

  /** Whether the store may refuse values that conversion and encoding have accepted. */
  boolean checksValues();

  /** False for a column that an insert can set and an update cannot. */
  default boolean isUpdatable(int column) {
    return true;
  }

  /** Whether the store sets this column when an update that lacks it changes the row. */
  default boolean recordsUpdates(int column) {
    return false;
  }

  /**
   * Whether the rows of a packet that is not a set are applied one after the other, so that a key
   * may occur in it twice.
   */
  default boolean appliesRowsInTurn() {
    return false;
  }

  /**
   * Whether a foreign key leads from the table to itself, and is checked only at the end of a
   * statement. A statement of many inserts then accepts a child that comes before its parent.
   */
  default boolean acceptsLaterParents() {
    return false;
  }

  /** Whether two texts in this column are equal only if their bytes are. */
  boolean comparesTextBytewise(int column);

  /**
   * What lets queries tell which changes interact or would be refused, or null if none can: because
   * of a trigger or an exclusion constraint, say, or a missing grant. A store that gives it answers
   * {@link Transaction#screen}.
   */
  default @Nullable TableConstraints knownConstraints() {
    return null;
  }

  /**
   * Plans the encoding of changes. A row must have the same bytes whether or not the change {@link
   * Change#isSet is a set}. No key occurs twice in one packet, unless it {@link
   * #appliesRowsInTurn}. The store applies these packets in the order in which they are sent, after
   * the span's plain inserts, and the rows of one that is not a set in their order too.
   */
  RowLayout layout(Change change);
}
