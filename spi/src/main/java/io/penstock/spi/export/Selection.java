package io.penstock.spi.export;

import io.penstock.spi.store.TableName;
import org.jspecify.annotations.Nullable;

/**
 * The rows that a user asks for: those of a table or view, or else those of a query. The query and
 * the filter are the user's own SQL, and go to the store as they are.
 *
 * @param table null if there is a query
 * @param query empty if there is a table
 * @param filter a condition, or empty
 * @param withoutHeirs whether to leave out the rows of tables that inherit from this one
 */
public record Selection(
    @Nullable TableName table, String query, String filter, boolean withoutHeirs) {
  public Selection(@Nullable TableName table, String query, String filter) {
    this(table, query, filter, false);
  }

  /** For messages. It never shows SQL, which may hold a secret. */
  @Override
  public String toString() {
    return table == null ? "the query" : "table " + table;
  }
}
