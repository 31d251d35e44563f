package io.penstock.stores.postgres;

import io.penstock.spi.failure.FatalException;
import io.penstock.spi.store.StoreSettings;
import io.penstock.spi.store.TableName;
import io.penstock.stores.sql.Sql;
import io.penstock.stores.sql.SqlConnection;

/** Checks the role's rights on the state table, and words the statements that would grant them. */
final class OffsetTableAccess {
  private static final String QUERY =
      """
      SELECT current_user AS role, c.oid IS NOT NULL AS found,
             has_schema_privilege(n.oid, 'USAGE') AND has_schema_privilege(n.oid, 'CREATE')
               AS may_create,
             has_schema_privilege(n.oid, 'USAGE') AND has_table_privilege(c.oid, 'SELECT')
               AND has_table_privilege(c.oid, 'INSERT') AND has_table_privilege(c.oid, 'UPDATE')
               AS may_use
      FROM (SELECT ?::text AS schema_name, ?::text AS table_name) wanted
      LEFT JOIN pg_catalog.pg_namespace n ON nspname = COALESCE(schema_name, current_schema())
      LEFT JOIN pg_catalog.pg_class c ON relname = table_name AND CASE WHEN schema_name IS NULL
        THEN pg_catalog.pg_table_is_visible(c.oid) ELSE relnamespace = n.oid END
      """;

  private record Rights(String role, boolean found, boolean mayCreate, boolean mayUse) {}

  private OffsetTableAccess() {}

  static void check(SqlConnection connection, TableName table, String createStatement) {
    Rights rights =
        connection
            .query(
                QUERY,
                row ->
                    new Rights(
                        row.getString("role"),
                        row.getBoolean("found"),
                        row.getBoolean("may_create"),
                        row.getBoolean("may_use")),
                table.schema(),
                table.name())
            .get(0);
    if (rights.found() ? rights.mayUse() : rights.mayCreate()) {
      return;
    }
    String role = Sql.quote(rights.role());
    String schema = table.schema();
    throw FatalException.ofSetting(
        StoreSettings.OFFSETS_TABLE,
        "Role %s cannot %s the state table %s. Have an administrator run: %s%sGRANT SELECT, INSERT, UPDATE ON %s TO %s;"
            .formatted(
                role,
                rights.found() ? "use" : "create",
                table,
                rights.found() ? "" : createStatement + "; ",
                schema == null
                    ? ""
                    : "GRANT USAGE ON SCHEMA " + Sql.quote(schema) + " TO " + role + "; ",
                Sql.quote(table),
                role));
  }
}
