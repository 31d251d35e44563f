package io.penstock.spi.export;

import io.penstock.spi.store.TableName;
import java.util.List;

/**
 * A table in a store's catalog.
 *
 * @param name with its schema, if it has one
 * @param needsNoSchema whether its bare name finds it too
 * @param parents the table that it is a partition of, or those that it inherits from
 * @param canHaveHeirs whether other tables can inherit from it, so that a plain read has their rows
 * @param isLogged whether its changes are written to the store's log
 */
public record ListedTable(
    TableName name,
    boolean needsNoSchema,
    List<TableName> parents,
    boolean isPartition,
    boolean canHaveHeirs,
    boolean isLogged) {
  /** A table of a store whose tables hold no others. */
  public ListedTable(TableName name, boolean needsNoSchema) {
    this(name, needsNoSchema, List.of(), false, false, true);
  }
}
