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

  /**
   * Whether an index of table c is its replica identity. A deferrable key cannot be. A new
   * partition has the primary key, whatever its parent has.
   */
  private static final String IS_IDENTITY =
      "indimmediate AND indisvalid AND CASE WHEN c.relreplident = 'd' OR c.relkind = 'p' THEN indisprimary ELSE c.relreplident = 'i' AND indisreplident END";

  /**
   * Two rows can share a deferrable key in the middle of a transaction, so it cannot key records.
   */
  private static final String IS_KEY = "indisprimary AND indimmediate";

  /** Whether publication p leaves out a column. Before PostgreSQL 18 it has no such option. */
  private static final String IS_UNPUBLISHED =
      "attgenerated <> '' AND (attgenerated <> 's' OR NOT coalesce(pg_catalog.to_jsonb(p) ->> 'pubgencols' = 's', p.oid IS NULL AND pg_catalog.current_setting('server_version_num')::int >= 180000))";

  /** A publication that has been altered may have left changes out for a while. */
  private static final String QUERY =
      """
      SELECT nspname::text, relname::text, c.oid::int8 AS id, relkind, relpersistence,
             relreplident = 'f' AND coalesce(parts.all_full, true) AS is_full, %1$s AS key, %2$s AS identity,
             coalesce(CASE relpersistence WHEN 'p' THEN
               p.xmin::text || ':' || CASE WHEN puballtables THEN 'all' ELSE coalesce(r.oid::text, %3$s) END END, '') AS capture,
             %5$s AS version, parts.unfit AS unfit_partition,
             coalesce(pg_catalog.to_jsonb(r) ->> 'prqual', pg_catalog.to_jsonb(r) ->> 'prattrs') IS NOT NULL AS is_filtered,
             CASE WHEN relispartition AND pubviaroot THEN (nspname, relname) NOT IN (
               SELECT schemaname, tablename FROM pg_catalog.pg_publication_tables WHERE pubname = ?) END AS is_hidden,
             ARRAY(SELECT attname::text FROM pg_catalog.pg_attribute
                   WHERE attrelid = c.oid AND NOT attisdropped AND %4$s) AS unpublished,
             EXISTS (SELECT FROM pg_catalog.pg_inherits JOIN pg_catalog.pg_class heir ON heir.oid = inhrelid
                     WHERE inhparent = c.oid
                       AND heir.relnamespace::regnamespace::text = '_timescaledb_internal') AS has_chunks
      FROM unnest(?::text[], ?::text[]) AS wanted(its_schema, its_name)
        JOIN pg_catalog.pg_namespace n ON nspname::text = its_schema
        JOIN pg_catalog.pg_class c ON relnamespace = n.oid AND relname = its_name::name AND relname::text = its_name
        LEFT JOIN pg_catalog.pg_publication p ON pubname = ?
        LEFT JOIN pg_catalog.pg_publication_rel r ON prpubid = p.oid AND prrelid = c.oid,
        LATERAL (%6$s) parts
      """;

  /** The partitions of table c. Unlike pg_partition_tree, it takes no locks. */
  private static final String PARTITIONS =
      """
      WITH RECURSIVE tree(id, attached, path) AS (
        SELECT inhrelid, xmin::text, xmin::text FROM pg_catalog.pg_inherits
        WHERE inhparent = c.oid AND c.relkind = 'p' AND NOT inhdetachpending
        UNION ALL SELECT inhrelid, i.xmin::text, path || '.' || i.xmin::text
        FROM pg_catalog.pg_inherits i JOIN tree ON inhparent = id AND NOT inhdetachpending)
      SELECT string_agg(DISTINCT attached, ',') AS attachments,
             string_agg(pg_catalog.concat_ws(':', id, part.relfilenode, part.reltoastrelid, path,
                                             (part.xmin::text = attached)::int), ',' ORDER BY id)
               FILTER (WHERE part.relkind = 'r') AS heaps,
             min(id) FILTER (WHERE part.relkind = 'r') AS oldest,
             bool_and(part.relreplident = 'f') FILTER (WHERE part.relkind = 'r') AS all_full,
             min(id::regclass::text) FILTER (WHERE part.relkind <> 'p' AND NOT (
               part.relkind = 'r' AND part.relpersistence = 'p' AND (part.relreplident = 'f' OR EXISTS (
                 SELECT FROM pg_catalog.pg_index WHERE indrelid = id AND indisprimary
                   AND (part.relreplident = 'd' OR indisreplident))))) AS unfit
      FROM tree JOIN pg_catalog.pg_class part ON part.oid = id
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
                INDEX_COLUMNS.formatted(IS_KEY),
                INDEX_COLUMNS.formatted(IS_IDENTITY),
                server.version() >= FIRST_WITH_FILTERS ? BY_SCHEMA : "NULL",
                IS_UNPUBLISHED,
                TableVersion.SQL,
                PARTITIONS),
            this::table,
            publication,
            names.stream().map(TableName::schema).toArray(String[]::new),
            names.stream().map(TableName::name).toArray(String[]::new),
            publication);
  }

  /** The columns of a table's primary key as it is now; none if the table is gone. */
  List<String> primaryKey(long id) {
    String sql =
        "SELECT unnest(%s) FROM pg_catalog.pg_class c WHERE oid = ?::oid"
            .formatted(INDEX_COLUMNS.formatted(IS_KEY));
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
        row.getString("version"),
        key,
        row.getBoolean("is_full") ? List.of() : identity,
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
    if (isPartitioned && texts(row, "identity").isEmpty()) {
      return "is partitioned and has no primary key, so updates would fail in each new partition once it is published. Add a primary key that is not deferrable.";
    }
    if (!isFull && texts(row, "identity").isEmpty()) {
      return "has no replica identity, so its updates and deletes would fail once it is published. Give it a primary key that is not deferrable, or run: ALTER TABLE %s REPLICA IDENTITY FULL;"
          .formatted(quoted);
    }
    if (row.getString("unfit_partition") != null) {
      return "has a partition, %s, that is unlogged or foreign, or whose replica identity is neither the primary key nor FULL. Change or detach it."
          .formatted(row.getString("unfit_partition"));
    }
    if (row.getBoolean("is_hidden") && !row.getString("capture").isEmpty()) {
      return "is a partition, whose changes publication %s shows as those of its parent. Export the parent, or publish the partition without it."
          .formatted(publication);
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
