package io.penstock.stores.mariadb;

import io.penstock.spi.store.TableName;
import io.penstock.stores.sql.SqlConnection;
import java.util.HashMap;
import java.util.Map;

/**
 * Finds out whether the foreign keys from or to a table change other rows, as far as the user may
 * see them.
 */
final class ReferentialActions {
  private static final String ACTING_KEYS =
      "SELECT 1 FROM information_schema.referential_constraints WHERE constraint_schema = ? AND referenced_table_name = ?"
          + " AND (delete_rule NOT IN ('RESTRICT', 'NO ACTION') OR update_rule NOT IN ('RESTRICT', 'NO ACTION'))";

  /** The query opens every table of the database, so it is not repeated at each commit. */
  private final Map<TableName, Boolean> referencedWithActions = new HashMap<>();

  /** The table is given with its database, and with its CREATE TABLE. */
  boolean touch(SqlConnection connection, TableName table, String definition) {
    return definition
            .lines()
            .anyMatch(
                line ->
                    line.matches(
                        " *CONSTRAINT .* FOREIGN KEY .* ON (DELETE|UPDATE) (CASCADE|SET ).*"))
        || referencedWithActions.computeIfAbsent(
            table,
            name ->
                !connection.query(ACTING_KEYS, row -> true, name.schema(), name.name()).isEmpty());
  }
}
