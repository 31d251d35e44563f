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

  StoreTraits traits();

  /** Whether each packet must have rows of one source only, and come as a {@link SourcePacket}. */
  default boolean keepsSourcesApart() {
    return false;
  }

  /** Whether it may hold rows that this user cannot read, as under row-level security. */
  default boolean mayHideRows() {
    return false;
  }

  /** Plans the encoding of rows that have just these columns, given by ascending index. */
  Layout layout(List<Integer> columnIndexes);

  /** Whether {@link Store#widen} can change the column's type without losing anything of it. */
  default boolean mayWiden(int column) {
    return false;
  }

  /** The most digits that a decimal may be widened to, or {@link DataType#UNBOUNDED}. */
  default int widestDecimal() {
    return 38;
  }

  /**
   * Whether widening also makes times finer, reaches into lists, maps and structs, and adds fields.
   */
  default boolean widensAllKinds() {
    return false;
  }

  /** The columns by which rows are found or replace each other; empty if there are none. */
  default List<Integer> primaryKey() {
    return List.of();
  }
}
