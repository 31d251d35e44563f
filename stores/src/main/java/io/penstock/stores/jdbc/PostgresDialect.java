package io.penstock.stores.jdbc;

import io.penstock.spi.config.Settings;
import io.penstock.spi.config.SharedSettings;
import io.penstock.spi.failure.BadRowException.Doubt;
import io.penstock.spi.store.Change;
import io.penstock.spi.store.Column;
import io.penstock.spi.store.ForeignKeys;
import io.penstock.spi.store.StoreSettings;
import io.penstock.spi.store.TableName;
import io.penstock.spi.store.TableTraits;
import io.penstock.spi.store.screen.TableConstraints;
import io.penstock.spi.type.Field;
import io.penstock.stores.jdbc.type.JdbcType;
import io.penstock.stores.jdbc.type.PostgresValues;
import io.penstock.stores.jdbc.type.TypeNames;
import io.penstock.stores.jdbc.type.Values;
import io.penstock.stores.sql.Faults;
import io.penstock.stores.sql.InferredSql;
import io.penstock.stores.sql.KeyConditions;
import io.penstock.stores.sql.PostgresConstraints;
import io.penstock.stores.sql.PostgresDriver;
import io.penstock.stores.sql.PostgresDurability;
import io.penstock.stores.sql.PostgresMessages;
import io.penstock.stores.sql.PostgresRows;
import io.penstock.stores.sql.PostgresSequences;
import io.penstock.stores.sql.PostgresStage;
import io.penstock.stores.sql.PostgresTransactions;
import io.penstock.stores.sql.ReplicaRole;
import io.penstock.stores.sql.Screening;
import io.penstock.stores.sql.Sql;
import io.penstock.stores.sql.SqlConnection;
import io.penstock.stores.sql.rules.Rule;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** PostgreSQL through plain JDBC. */
final class PostgresDialect extends JdbcDialect {
  /**
   * An index must compare as its columns do. Before PostgreSQL 15 there is no indnullsnotdistinct
   * to name.
   */
  private static final String RULES =
      """
      WITH t AS (SELECT * FROM pg_catalog.pg_class WHERE oid = pg_catalog.to_regclass(quote_ident(?) || '.' || quote_ident(?))),
      a AS (SELECT a.* FROM pg_catalog.pg_attribute a JOIN t ON attrelid = t.oid WHERE attnum > 0 AND NOT attisdropped)
      SELECT CASE WHEN NOT (indisunique AND indisvalid AND indexprs IS NULL AND indpred IS NULL) THEN 'OPAQUE'
          WHEN (pg_catalog.to_jsonb(i) ->> 'indnullsnotdistinct')::bool THEN 'UNIQUE_WITH_NULLS' ELSE 'UNIQUE' END,
        indexrelid::text, attname::text, NULL, NULL
      FROM pg_catalog.pg_index i JOIN t ON indrelid = t.oid LEFT JOIN a ON attnum = ANY ((indkey::int2[])[0 : indnkeyatts - 1])
      WHERE indisunique OR indisexclusion
      UNION ALL SELECT 'OPAQUE', '', NULL, NULL, NULL FROM pg_catalog.pg_index, unnest(indkey::int2[], indcollation::oid[], indclass::oid[]) u(num, coll, class), a
        WHERE indrelid = attrelid AND indisunique AND attnum = num
          AND (NOT indimmediate OR coll <> attcollation OR (SELECT NOT opcdefault FROM pg_catalog.pg_opclass WHERE oid = class))
      UNION ALL SELECT 'COLLATION', '', attname, NULL, NULL FROM a JOIN pg_catalog.pg_collation c ON c.oid = attcollation WHERE NOT collisdeterministic
      UNION ALL SELECT kind, '', NULL, NULL, NULL FROM t, LATERAL (VALUES
        ('CHECK', relchecks > 0),
        ('REFERENCE', EXISTS (SELECT FROM pg_catalog.pg_trigger WHERE tgrelid = t.oid AND tgisinternal)),
        ('SELF_REFERENCE', EXISTS (SELECT FROM pg_catalog.pg_constraint WHERE conrelid = t.oid AND confrelid = t.oid)),
        ('VIEW', relkind = 'v'), ('INSTEAD_OF', relkind = 'v' AND relhastriggers),
        ('INDIRECT', relkind NOT IN ('r', 'p') OR relhasrules OR relrowsecurity),
        ('OPAQUE', relhassubclass OR relispartition OR EXISTS (SELECT FROM pg_catalog.pg_trigger WHERE tgrelid = t.oid AND NOT tgisinternal)),
        ('OTHER_CHECK', getdatabaseencoding() <> 'UTF8' OR EXISTS (SELECT FROM a WHERE format_type(atttypid, NULL) !~
          '^(boolean|(small|big)int|integer|real|double precision|numeric|text|character( varying)?|bytea|date|time(stamp)? without time zone|timestamp with time zone|uuid|jsonb?)$'))
      ) v(kind, holds) WHERE holds
      """;

  PostgresDialect() {
    super(
        Trait.KNOWN,
        Trait.FULL_FEATURED,
        Trait.FOREIGN_KEY_SWITCH,
        Trait.COMPARES_ROWS,
        Trait.ON_CONFLICT);
  }

  @Override
  TableTraits traits() {
    return TableTraits.of(TableTraits.Trait.DECIMALS_HOLD_NAN, TableTraits.Trait.RECHECKS_OWN_ROWS);
  }

  @Override
  public Values newValues() {
    return new PostgresValues();
  }

  @Override
  JdbcErrors newErrors(StoreSettings settings) {
    return new Errors(settings);
  }

  @Override
  Map<String, String> driverProperties(StoreSettings settings, boolean loading) {
    PostgresDriver.requireWellFormed(settings.url());
    return loading
        ? PostgresDriver.properties(settings.timeout())
        : PostgresDriver.properties(settings.timeout(), PostgresTransactions.READER_NAME);
  }

  /** A frozen writer would otherwise keep its locks for ever. */
  @Override
  void startLoading(SqlConnection connection, Settings settings) {
    long wait = StoreSettings.from(settings).timeout().toMillis();
    connection.execute("SET lock_timeout = " + wait / 2);
    connection.execute(
        "SET idle_in_transaction_session_timeout = "
            + Math.min(Integer.MAX_VALUE, wait + settings.getInt(SharedSettings.COMMIT_INTERVAL)));
  }

  /** A deferred constraint must fail with its span, where the row can be found. */
  @Override
  void afterBegin(SqlConnection connection) {
    connection.execute("SET CONSTRAINTS ALL IMMEDIATE");
  }

  @Override
  String excludeWritersQuery() {
    return "SELECT " + PostgresRows.excludeWriters("pg_catalog.to_regclass(?)::oid");
  }

  @Override
  void requireDurable(SqlConnection connection, TableName table) {
    String isLossy = PostgresDurability.isLossy("pg_catalog.to_regclass(?)::oid");
    if (connection.query(isLossy, row -> row.getBoolean(1), Sql.quote(table)).get(0)) {
      throw PostgresDurability.refusal(table);
    }
  }

  @Override
  Function<TableName, ForeignKeys> foreignKeySuspender(SqlConnection connection) {
    return new ReplicaRole(connection)::suspendFor;
  }

  @Override
  String rulesQuery(SqlConnection connection) {
    return RULES;
  }

  @Override
  @Nullable TableConstraints knownConstraints(SqlConnection connection, JdbcTable table) {
    if (table.has(Rule.Kind.OPAQUE, Rule.Kind.INDIRECT)) {
      return null;
    }
    int oid =
        connection
            .query(
                "SELECT pg_catalog.to_regclass(?)::oid::int4",
                row -> row.getInt(1),
                table.quotedName())
            .get(0);
    return PostgresConstraints.of(
        connection,
        oid,
        table.columns().stream().map(Column::name).toList(),
        table.foreignKeys(),
        table.hasOtherChecks());
  }

  @Override
  Screening.Stage stage(ProbeStage rows) {
    return new PostgresStage(rows);
  }

  /** Not every view can be locked. */
  @Override
  String lockBeforeUpdate(JdbcTable table) {
    return table.has(Rule.Kind.OPAQUE, Rule.Kind.INDIRECT) && !table.has(Rule.Kind.VIEW)
        ? " FOR NO KEY UPDATE"
        : "";
  }

  @Override
  boolean merges(int version, JdbcTable table, Change change) {
    return version >= 15;
  }

  @Override
  String createTemporary(String name, String query) {
    return super.createTemporary(name + " ON COMMIT DELETE ROWS", query);
  }

  @Override
  List<String> advanceSequences(JdbcSession session, TableName table, List<String> columns) {
    return PostgresSequences.advance(session.connection(), table, columns);
  }

  @Override
  TypeNames typeNames(Connection jdbc) {
    return TypeNames.POSTGRES;
  }

  /** Comments are statements of their own, which commit with the one that they follow. */
  @Override
  String markingStatements(String quotedTable, List<Field> fields) {
    return InferredSql.marks(quotedTable, fields);
  }

  @Override
  void lockForAltering(SqlConnection connection, JdbcTable table) {
    connection.execute("LOCK TABLE " + table.quotedName());
  }

  @Override
  boolean mayWiden(Description table, Description.Attribute column) {
    return column.inferred()
        ? super.mayWiden(table, column)
        : !column.identity() && column.type().name().matches("int[24]|numeric|float4|varchar|int8");
  }

  @Override
  String deleteOne(JdbcTable table, KeyConditions key) {
    return PostgresRows.deleteOne(
        table.quotedName(),
        key.matching((column, stored, incoming) -> equal(table.typeOf(column), stored, incoming))
            + key.identicalFirst(
                (column, stored, incoming) -> identical(table.typeOf(column), stored, incoming)));
  }

  @Override
  public boolean bindsAsText(String text) {
    return text.matches("-?[iI]nfinity|NaN|24:00:00");
  }

  @Override
  public Optional<PostgresTransactions> transactions(SqlConnection connection) {
    return Optional.of(new PostgresTransactions(connection)).filter(PostgresTransactions::areShown);
  }

  private static String equal(JdbcType type, String stored, String incoming) {
    return PostgresValues.isOpaque(type) && !type.name().equals("jsonb")
        ? sameText(stored, incoming)
        : stored + " = " + incoming;
  }

  private static @Nullable String identical(JdbcType type, String stored, String incoming) {
    return PostgresRows.hasSpellings(type.logical()) ? sameText(stored, incoming) : null;
  }

  /** COALESCE gives the parameter the type of the column. */
  private static String sameText(String stored, String incoming) {
    return PostgresRows.sameText(stored, "COALESCE(" + incoming + ", " + stored + ")");
  }

  private static final class Errors extends JdbcErrors {
    Errors(StoreSettings settings) {
      super(settings);
    }

    @Override
    @Nullable Doubt doubtOfUnclear(SQLException e, boolean outage) {
      return PostgresMessages.doubtOf(e, outage);
    }

    @Override
    String withoutValues(SQLException e) {
      return PostgresMessages.of(e).redacted();
    }

    @Override
    boolean isTlsRefusal(SQLException e) {
      return PostgresDriver.serverMessage(e) == null && Faults.isTlsRefusal(e);
    }
  }
}
