package io.penstock.stores.duckdb;

import io.penstock.spi.store.Change;
import io.penstock.spi.store.Column;
import java.util.List;

/**
 * Some columns of a table, and what the rows that are sent to them do.
 *
 * @param ordered whether each packet is applied by itself, after the plain inserts of its span
 */
record AppendTarget(DuckDbTable table, Change change, boolean ordered) {
  List<String> columns() {
    return change.columns().stream().map(column -> table.columns().get(column).name()).toList();
  }

  List<DuckDbType> types() {
    return change.columns().stream().map(table.types()::get).toList();
  }

  /** Whether the table's own appender can take the rows: it wants every stored column, uncast. */
  boolean isDirect() {
    long stored =
        table.columns().stream().filter(column -> column.fill() != Column.Fill.GENERATED).count();
    return !ordered
        && change.columns().size() == stored
        && types().stream().noneMatch(type -> type.slot() == DuckDbType.Slot.TEXT_FORM);
  }
}
