package io.penstock.spi.store;

import io.penstock.spi.type.DataType;
import java.util.List;

/**
 * An immutable description of a table, shared by all threads. Two descriptions are equal if rows
 * encoded for one are right for the other.
 */
public interface Table {
  /** The name that it was looked up by. */
  TableName name();

  List<Column> columns();

  TableTraits traits();

  /** Plans the encoding of rows that have just these columns, given by ascending index. */
  Layout layout(List<Integer> columnIndexes);

  /** Whether {@link Store#widen} can change the column's type without losing anything of it. */
  default boolean mayWiden(int column) {
    return false;
  }

  /** For a column that may be widened, whether the store can take it any way towards this type. */
  default boolean mayWidenTo(int column, DataType type) {
    return true;
  }

  /** The columns by which rows are found or replace each other; empty if there are none. */
  default List<Integer> primaryKey() {
    return List.of();
  }
}
