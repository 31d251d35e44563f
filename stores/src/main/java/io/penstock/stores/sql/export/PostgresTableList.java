package io.penstock.stores.sql.export;

import io.penstock.spi.export.ListedTable;
import io.penstock.spi.store.TableName;
import io.penstock.stores.sql.SqlConnection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Stream;

/** Lists PostgreSQL's tables, with their partitions and heirs. */
public final class PostgresTableList {
  /**
   * Tables that belong to an extension are not the user's. TimescaleDB's chunks inherit, but hold
   * the rows of their parent as partitions do.
   */
  private static final String QUERY =
      """
      SELECT nspname, relname, pg_catalog.pg_table_is_visible(c.oid) AS visible, relispartition,
             relpersistence = 'p' AS logged, relkind = 'r' AND NOT EXISTS (
               SELECT FROM pg_catalog.pg_inherits JOIN pg_catalog.pg_class heir ON heir.oid = inhrelid
               WHERE inhparent = c.oid
                 AND heir.relnamespace::regnamespace::text = '_timescaledb_internal') AS can_have_heirs,
             ARRAY(SELECT ARRAY[space.nspname::text, parent.relname::text]
                   FROM pg_catalog.pg_inherits
                     JOIN pg_catalog.pg_class parent ON parent.oid = inhparent
                     JOIN pg_catalog.pg_namespace space ON space.oid = parent.relnamespace
                   WHERE inhrelid = c.oid) AS parents
      FROM pg_catalog.pg_class c JOIN pg_catalog.pg_namespace n ON n.oid = relnamespace
      WHERE relkind IN ('r', 'p') AND nspname !~ '^(pg_|information_schema$|_timescaledb_)'
        AND NOT EXISTS (
          SELECT FROM pg_catalog.pg_depend
          WHERE classid = 'pg_catalog.pg_class'::regclass AND objid = c.oid AND deptype = 'e')
      """;

  private PostgresTableList() {}

  public static List<ListedTable> read(SqlConnection connection) {
    return connection.query(QUERY, PostgresTableList::table);
  }

  private static ListedTable table(ResultSet row) throws SQLException {
    return new ListedTable(
        new TableName(row.getString("nspname"), row.getString("relname")),
        row.getBoolean("visible"),
        Stream.of((Object[]) row.getArray("parents").getArray())
            .map(String[].class::cast)
            .map(parts -> new TableName(parts[0], parts[1]))
            .toList(),
        row.getBoolean("relispartition"),
        row.getBoolean("can_have_heirs"),
        row.getBoolean("logged"));
  }
}
