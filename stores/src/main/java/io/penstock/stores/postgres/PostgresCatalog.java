package io.penstock.stores.postgres;

import io.penstock.spi.failure.FatalException;
import io.penstock.spi.store.Column;
import io.penstock.spi.store.ForeignKeys;
import io.penstock.spi.store.InferredMark;
import io.penstock.spi.store.StoreContext;
import io.penstock.spi.store.TableName;
import io.penstock.spi.store.screen.TableConstraints;
import io.penstock.spi.type.TypeKind;
import io.penstock.stores.sql.PostgresConstraints;
import io.penstock.stores.sql.PostgresDurability;
import io.penstock.stores.sql.ReplicaRole;
import io.penstock.stores.sql.Sql;
import io.penstock.stores.sql.SqlConnection;
import java.nio.charset.StandardCharsets;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads tables from the system catalog. */
public final class PostgresCatalog {
  static final int MAX_NAME_BYTES = 63;

  /**
   * The tree has the tables that a write can reach. Children by inheritance count if rows are
   * changed, or may be routed by a trigger or rule. TimescaleDB's chunks act as their parent does.
   */
  private static final String TABLE_QUERY =
      """
      WITH RECURSIVE tree(id) AS (
        SELECT pg_catalog.to_regclass(?)::oid
        UNION
        SELECT inhrelid FROM pg_catalog.pg_inherits JOIN tree ON inhparent = id
          JOIN pg_catalog.pg_class ON oid = inhrelid
          AND (relispartition OR (relnamespace::regnamespace::text <> '_timescaledb_internal'
            AND (? OR EXISTS (SELECT FROM pg_catalog.pg_class WHERE oid = id
                              AND (relhastriggers OR relhasrules))))))
      SELECT c.oid::int4, relkind, nspname, relname,
             relkind = 'r' AND (SELECT count(*) > 1 FROM tree) AS has_children,
             relhasrules OR pg_catalog.row_security_active(c.oid) AS needs_insert,
             EXISTS (SELECT FROM pg_catalog.pg_trigger
                     WHERE tgrelid = ANY (ARRAY(TABLE tree)) AND NOT tgisinternal) AS has_triggers,
             EXISTS (SELECT FROM pg_catalog.pg_trigger
                     WHERE tgrelid = ANY (ARRAY(TABLE tree))) AS has_triggers_or_foreign_keys,
             EXISTS (SELECT FROM pg_catalog.pg_class part WHERE part.oid = ANY (ARRAY(TABLE tree))
                     AND part.relchecks > 0) AS has_checks,
             EXISTS (SELECT FROM pg_catalog.pg_constraint JOIN pg_catalog.pg_index ON indexrelid = conindid
                     WHERE confrelid = c.oid AND (conrelid = c.oid OR NOT indisprimary))
               AS has_self_or_second_key_referrers,
             EXISTS (SELECT FROM pg_catalog.pg_constraint WHERE confrelid = c.oid AND conrelid = c.oid)
               AS refers_to_itself,
             (%s) AS not_durable
      FROM pg_catalog.pg_class c JOIN pg_catalog.pg_namespace n ON n.oid = relnamespace
      WHERE c.oid = pg_catalog.to_regclass(?)
      """
          .formatted(PostgresDurability.isLossy("c.oid"));

  private static final String COLUMN_QUERY =
      """
      SELECT attname, atttypid::int4, atttypmod, attnotnull, attgenerated <> '' AS generated,
             atthasdef OR attidentity <> '' OR typdefaultbin IS NOT NULL AS has_default,
             pg_catalog.has_column_privilege(attrelid, attnum, 'INSERT') AS may_insert,
             attidentity = 'a' AS always_identity, typtype = 'b' AND typelem = 0 AS base_type,
             pg_catalog.col_description(attrelid, attnum) AS comment,
             typtype = 'd' OR (SELECT typtype = 'd' FROM pg_catalog.pg_type WHERE oid = t.typelem)
               AS has_domain,
             (SELECT collisdeterministic FROM pg_catalog.pg_collation WHERE oid = attcollation)
               AS deterministic,
        attcollation = typcollation AND attinhcount = 0
          AND NOT EXISTS (SELECT FROM pg_catalog.pg_partitioned_table
            WHERE partrelid = attrelid AND (attnum = ANY (partattrs) OR partexprs IS NOT NULL))
          AND NOT EXISTS (SELECT FROM pg_catalog.pg_depend d
            WHERE refclassid = 'pg_catalog.pg_class'::regclass AND refobjid = attrelid
              AND refobjsubid = attnum AND deptype = 'n'
              AND classid <> 'pg_catalog.pg_constraint'::regclass) AS alterable
      FROM pg_catalog.pg_attribute JOIN pg_catalog.pg_type t ON t.oid = atttypid
      WHERE attrelid = ?::oid AND attnum > 0 AND NOT attisdropped ORDER BY attnum
      """;

  private static final String CONSTRAINT_QUERY =
      """
      SELECT attname FROM pg_catalog.pg_attribute
      WHERE attrelid = (SELECT c.oid FROM pg_catalog.pg_class c
                        JOIN pg_catalog.pg_namespace n ON n.oid = relnamespace
                        WHERE nspname = ? AND relname = ?)
        AND attnum IN (
          SELECT unnest(conkey) FROM pg_catalog.pg_constraint
          WHERE conrelid = attrelid AND conname = ?
          UNION
          SELECT unnest(indkey::int2[]) FROM pg_catalog.pg_index
          JOIN pg_catalog.pg_class i ON i.oid = indexrelid
          WHERE indrelid = attrelid AND relname = ?)
      ORDER BY attnum
      """;

  private record Described(Column column, PostgresTable.Attribute attribute, boolean hasDomain) {
    boolean mayRefuseValues() {
      return hasDomain || column.fill() == Column.Fill.GENERATED || attribute.type().needsCast();
    }
  }

  private final SqlConnection connection;
  private final boolean exactlyOnce;
  private final StoreContext context;
  private final ReplicaRole replicaRole;

  PostgresCatalog(SqlConnection connection, boolean exactlyOnce, StoreContext context) {
    this.context = context;
    this.replicaRole = new ReplicaRole(connection);
    this.connection = connection;
    this.exactlyOnce = exactlyOnce;
  }

  /** Why PostgreSQL cannot keep this name as it is, or null if it can. */
  public static @Nullable String nameProblem(String name) {
    int bytes = name.getBytes(StandardCharsets.UTF_8).length;
    if (bytes > MAX_NAME_BYTES) {
      return "the name has "
          + bytes
          + " bytes, and PostgreSQL would truncate it to "
          + MAX_NAME_BYTES;
    }
    return Sql.isName(name) ? null : "the name is empty or holds a NUL";
  }

  @Nullable PostgresTable describe(TableName name) {
    for (String part : name.parts()) {
      String problem = nameProblem(part);
      if (problem != null) {
        throw new FatalException(
            "Cannot use table " + name + ": " + problem + ". Choose another with topic.table.map.");
      }
    }
    String quoted = Sql.quote(name);
    List<PostgresTable> found =
        connection.query(
            TABLE_QUERY, row -> toTable(name, row), quoted, context.changesRowsOf(name), quoted);
    return found.isEmpty() ? null : found.get(0);
  }

  /** The columns of a constraint or unique index. */
  List<String> columnsOf(String schema, String table, String constraint) {
    return connection.query(
        CONSTRAINT_QUERY, row -> row.getString(1), schema, table, constraint, constraint);
  }

  private PostgresTable toTable(TableName name, ResultSet row) throws SQLException {
    String kind = row.getString("relkind");
    if (!List.of("r", "p", "v", "f").contains(kind)) {
      throw new FatalException(name + " is neither a table nor a view.");
    }
    if (exactlyOnce && row.getBoolean("not_durable")) {
      throw PostgresDurability.refusal(name);
    }
    int oid = row.getInt("oid");
    boolean view = kind.equals("v");
    boolean hasTriggers = row.getBoolean("has_triggers");
    List<Described> described =
        connection.query(
            COLUMN_QUERY,
            column -> {
              PostgresType type =
                  PostgresTypes.resolve(
                      connection, column.getInt("atttypid"), column.getInt("atttypmod"));
              // A trigger may replace a null before the constraint is checked.
              boolean nullable = hasTriggers || !column.getBoolean("attnotnull");
              // A view does not show its table's defaults.
              Column.Fill fill = view ? Column.Fill.DEFAULT : fill(column);
              // Blank padding and citext make different bytes equal, and so may a collation.
              boolean exactText = List.of("text", "varchar").contains(type.sqlName());
              boolean inferred = InferredMark.isIn(column.getString("comment"));
              boolean widens =
                  (column.getBoolean("base_type") || (inferred && !column.getBoolean("has_domain")))
                      && column.getBoolean("alterable")
                      && !view
                      && (exactText || type.logical().kind() != TypeKind.TEXT);
              return new Described(
                  new Column(column.getString("attname"), type.logical(), nullable, fill, inferred),
                  new PostgresTable.Attribute(
                      type,
                      widens,
                      exactText && column.getBoolean("deterministic"),
                      column.getBoolean("always_identity")),
                  column.getBoolean("has_domain"));
            },
            oid);
    List<Column> columns = described.stream().map(Described::column).toList();
    ForeignKeys foreignKeys =
        context.suspendsForeignKeysOf(name) ? replicaRole.suspendFor(name) : ForeignKeys.ACTIVE;
    boolean hasChildren = row.getBoolean("has_children");
    boolean needsInsert = view || row.getBoolean("needs_insert");
    boolean hasOtherChecks = described.stream().anyMatch(Described::mayRefuseValues);
    List<String> names = columns.stream().map(Column::name).toList();
    TableConstraints known =
        needsInsert || hasTriggers || kind.equals("f")
            ? null
            : PostgresConstraints.of(connection, oid, names, foreignKeys, hasOtherChecks);
    return new PostgresTable(
        name,
        oid,
        Sql.quote(new TableName(row.getString("nspname"), row.getString("relname"))),
        columns,
        described.stream().map(Described::attribute).toList(),
        UniqueIndexes.of(connection, oid, columns, hasChildren),
        view,
        needsInsert,
        foreignKeys.areSuspended() ? hasTriggers : row.getBoolean("has_triggers_or_foreign_keys"),
        foreignKeys,
        !foreignKeys.areSuspended() && row.getBoolean("has_self_or_second_key_referrers"),
        !foreignKeys.areSuspended() && row.getBoolean("refers_to_itself"),
        row.getBoolean("has_checks") || (known == null ? hasOtherChecks : known.hasOtherChecks()),
        known);
  }

  private static Column.Fill fill(ResultSet column) throws SQLException {
    if (column.getBoolean("generated")) {
      return Column.Fill.GENERATED;
    }
    // Even a null cannot be sent to a column that the role may not write.
    return column.getBoolean("has_default") || !column.getBoolean("may_insert")
        ? Column.Fill.DEFAULT
        : Column.Fill.NONE;
  }
}
