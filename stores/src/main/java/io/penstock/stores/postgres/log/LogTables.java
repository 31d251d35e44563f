package io.penstock.stores.postgres.log;

import io.penstock.spi.log.LogTable;
import io.penstock.spi.store.TableName;
import io.penstock.stores.postgres.PostgresTypes;
import io.penstock.stores.sql.Sql;
import io.penstock.stores.sql.SqlConnection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Asks the catalog how tables stand towards a publication. */
final class LogTables {
  private static final int FIRST_WITH_FILTERS = 15;
  private static final int FIRST_TO_CHECK_GENERATED_COLUMNS = 18;

  /** The key columns of the index of table c that meets a condition. */
  private static final String INDEX_COLUMNS =
      """
      ARRAY(SELECT attname::text
            FROM pg_catalog.pg_index, unnest(indkey::int2[]) WITH ORDINALITY k(number, place),
                 pg_catalog.pg_attribute
            WHERE indrelid = c.oid AND %s AND place <= indnkeyatts
              AND attrelid = c.oid AND attnum = number ORDER BY place)
      """;

  /** Whether an index of table c is its replica identity. A deferrable key cannot be. */
  private static final String IS_IDENTITY =
      "indimmediate AND indisvalid AND CASE c.relreplident WHEN 'd' THEN indisprimary WHEN 'i' THEN indisreplident END";

  /** Whether publication p leaves out a column. Before PostgreSQL 18 it has no such option. */
  private static final String IS_UNPUBLISHED =
      "attgenerated <> '' AND (attgenerated <> 's' OR NOT coalesce(pg_catalog.to_jsonb(p) ->> 'pubgencols' = 's', p.oid IS NULL AND pg_catalog.current_setting('server_version_num')::int >= 180000))";

  private static final String QUERY =
      """
      SELECT nspname::text, relname::text, c.oid::int8 AS id, relkind, relpersistence,
             relreplident = 'f' AS is_full, %1$s AS key, %2$s AS identity,
             CASE WHEN puballtables THEN 'all' || p.oid ELSE coalesce(r.oid::text, %3$s, '') END AS capture,
             coalesce(pg_catalog.to_jsonb(r) ->> 'prqual', pg_catalog.to_jsonb(r) ->> 'prattrs') IS NOT NULL AS is_filtered,
             ARRAY(SELECT attname::text FROM pg_catalog.pg_attribute
                   WHERE attrelid = c.oid AND NOT attisdropped AND %4$s) AS unpublished,
             EXISTS (SELECT FROM pg_catalog.pg_inherits JOIN pg_catalog.pg_class heir ON heir.oid = inhrelid
                     WHERE inhparent = c.oid
                       AND heir.relnamespace::regnamespace::text = '_timescaledb_internal') AS has_chunks,
             (SELECT min(leaf) FROM pg_catalog.pg_partition_tree(CASE relkind WHEN 'p' THEN c.oid END) tree, LATERAL (
                SELECT c.oid::regclass::text FROM pg_catalog.pg_class c
                WHERE c.oid = tree.relid AND tree.isleaf
                  AND (c.relkind <> 'r' OR c.relpersistence <> 'p' OR c.relreplident <> 'f' AND NOT EXISTS (
                    SELECT FROM pg_catalog.pg_index WHERE indrelid = c.oid AND %5$s))) AS unfit(leaf)) AS unfit_partition
      FROM unnest(?::text[], ?::text[]) AS wanted(its_schema, its_name)
        JOIN pg_catalog.pg_namespace n ON nspname::text = its_schema
        JOIN pg_catalog.pg_class c ON relnamespace = n.oid AND relname = its_name::name AND relname::text = its_name
        LEFT JOIN pg_catalog.pg_publication p ON pubname = ?
        LEFT JOIN pg_catalog.pg_publication_rel r ON prpubid = p.oid AND prrelid = c.oid
      """;

  private static final String BY_SCHEMA =
      "(SELECT oid::text FROM pg_catalog.pg_publication_namespace WHERE pnpubid = p.oid AND pnnspid = n.oid)";

  private final Server server;
  private final String publication;

  LogTables(Server server, String publication) {
    this.server = server;
    this.publication = publication;
  }

  /** As a parameter for {@code ?::int8[]::oid[]}. */
  static Object ids(List<LogTable> tables) {
    return tables.stream().mapToLong(LogTable::id).toArray();
  }

  List<LogTable> inspect(List<TableName> names) {
    return server
        .catalog()
        .query(
            QUERY.formatted(
                INDEX_COLUMNS.formatted("indisprimary"),
                INDEX_COLUMNS.formatted(IS_IDENTITY),
                server.version() >= FIRST_WITH_FILTERS ? BY_SCHEMA : "NULL",
                IS_UNPUBLISHED,
                IS_IDENTITY),
            this::table,
            names.stream().map(TableName::schema).toArray(String[]::new),
            names.stream().map(TableName::name).toArray(String[]::new),
            publication);
  }

  /** The columns of a table's primary key as it is now; none if the table is gone. */
  List<String> primaryKey(long id) {
    String sql =
        "SELECT unnest(%s) FROM pg_catalog.pg_class c WHERE oid = ?::oid"
            .formatted(INDEX_COLUMNS.formatted("indisprimary"));
    return server.catalog().query(sql, row -> row.getString(1), id);
  }

  /** The columns of a table that its changes carry, as this connection sees them. */
  List<LogRelation.Column> columns(SqlConnection connection, long id) {
    return connection.query(
        """
        SELECT attname, atttypid::int4, atttypmod
        FROM pg_catalog.pg_attribute LEFT JOIN pg_catalog.pg_publication p ON pubname = ?
        WHERE attrelid = ?::oid AND attnum > 0 AND NOT attisdropped AND NOT (%s) ORDER BY attnum
        """
            .formatted(IS_UNPUBLISHED),
        row ->
            new LogRelation.Column(
                row.getString(1),
                row.getInt(2),
                PostgresTypes.resolve(connection, row.getInt(2), row.getInt(3))),
        publication,
        id);
  }

  private LogTable table(ResultSet row) throws SQLException {
    TableName name = new TableName(row.getString("nspname"), row.getString("relname"));
    List<String> primaryKey = texts(row, "key");
    List<String> identity = texts(row, "identity");
    List<String> key = primaryKey.isEmpty() ? identity : primaryKey;
    String problem = problem(row, Sql.quote(name), key);
    return new LogTable(
        name,
        row.getLong("id"),
        row.getString("capture"),
        key,
        identity,
        problem == null ? null : "Table " + name + " " + problem);
  }

  private @Nullable String problem(ResultSet row, String quoted, List<String> key)
      throws SQLException {
    boolean isFull = row.getBoolean("is_full");
    boolean isPartitioned = row.getString("relkind").equals("p");
    if (!(isPartitioned || row.getString("relkind").equals("r"))
        || !row.getString("relpersistence").equals("p")) {
      return "is a view, or an unlogged or foreign table, so its changes are not in the log. Export it in another mode.";
    }
    if (row.getBoolean("has_chunks")) {
      return "is a TimescaleDB hypertable, whose changes the log shows as those of its chunks. Export it by a cursor.";
    }
    if (isPartitioned && texts(row, "key").isEmpty()) {
      return "is partitioned and has no primary key, so updates would fail in each new partition once it is published. Add a primary key.";
    }
    if (!isFull && texts(row, "identity").isEmpty()) {
      return "has no replica identity, so its updates and deletes would fail once it is published. Give it a primary key that is not deferrable, or run: ALTER TABLE %s REPLICA IDENTITY FULL;"
          .formatted(quoted);
    }
    if (row.getString("unfit_partition") != null) {
      return "has a partition, %s, that is unlogged or foreign, or has no replica identity. Change or detach it."
          .formatted(row.getString("unfit_partition"));
    }
    if (row.getBoolean("is_filtered")) {
      return "has a row filter or a column list in publication %s, so its changes would not match its snapshot. Publish the whole table, and choose columns in fields.whitelist."
          .formatted(publication);
    }
    boolean needsAll = isFull && server.version() >= FIRST_TO_CHECK_GENERATED_COLUMNS;
    for (String column : texts(row, "unpublished")) {
      if (needsAll || key.contains(column) || texts(row, "identity").contains(column)) {
        return "is identified in part by the generated column \"%s\", which the log does not carry. Choose another key or replica identity."
            .formatted(column);
      }
    }
    return null;
  }

  private static List<String> texts(ResultSet row, String column) throws SQLException {
    return List.of((String[]) row.getArray(column).getArray());
  }
}
