package io.penstock.stores.jdbc;

import io.penstock.spi.config.Settings;
import io.penstock.spi.failure.FatalException;
import io.penstock.spi.store.Change;
import io.penstock.spi.store.Column;
import io.penstock.spi.store.ForeignKeys;
import io.penstock.spi.store.StoreSettings;
import io.penstock.spi.store.TableName;
import io.penstock.spi.store.TableTraits;
import io.penstock.spi.store.screen.TableConstraints;
import io.penstock.spi.type.DataType;
import io.penstock.spi.type.Field;
import io.penstock.spi.type.TypeKind;
import io.penstock.stores.jdbc.type.DriverTypeNames;
import io.penstock.stores.jdbc.type.JdbcType;
import io.penstock.stores.jdbc.type.StandardValues;
import io.penstock.stores.jdbc.type.TypeNames;
import io.penstock.stores.jdbc.type.Values;
import io.penstock.stores.sql.InferredSql;
import io.penstock.stores.sql.KeyConditions;
import io.penstock.stores.sql.PostgresTransactions;
import io.penstock.stores.sql.RowSql;
import io.penstock.stores.sql.Screening;
import io.penstock.stores.sql.SpanTransaction;
import io.penstock.stores.sql.SqlConnection;
import io.penstock.stores.sql.rules.Rule;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * What differs between databases. This class relies on JDBC alone and serves any database; each
 * known one has a subclass. Dialects are immutable.
 */
public class JdbcDialect {

  /** What a database is known to have or do. */
  public enum Trait {
    /** It enforces keys, counts the rows of a batch, and takes inserts of many rows. */
    KNOWN,
    /** It has zones for sessions, identities, arrays and an information schema. */
    FULL_FEATURED,
    /** No other transaction can write while one does. */
    ONE_WRITER,
    /** Foreign keys are suspended by a switch within each transaction. */
    FOREIGN_KEY_SWITCH,
    /** ALTER TABLE copies the table, which is then gone for a moment. */
    ALTERS_BY_COPYING,
    /** It has PostgreSQL's INSERT ... ON CONFLICT. */
    ON_CONFLICT,
    /** An index serves a comparison of two rows of values. */
    COMPARES_ROWS,
    /** A query's rows are read one by one, and only they show the types of its expressions. */
    READS_ROW_BY_ROW
  }

  private final Set<Trait> known;

  JdbcDialect(Trait... traits) {
    known = Set.of(traits);
  }

  public boolean has(Trait trait) {
    return known.contains(trait);
  }

  TableTraits traits() {
    return TableTraits.of(TableTraits.Trait.TEXT_HOLDS_NUL);
  }

  /** A new instance, for one thread. */
  public Values newValues() {
    return new StandardValues(false);
  }

  JdbcErrors newErrors(StoreSettings settings) {
    return new JdbcErrors(settings);
  }

  // Connections and transactions

  /** The URL that the driver is given for the user's. */
  String driverUrl(String url) {
    return url;
  }

  Map<String, String> driverProperties(StoreSettings settings, boolean loading) {
    return Map.of();
  }

  /** Prepares a new connection for loading, or refuses it. */
  void startLoading(SqlConnection connection, Settings settings) {}

  /** How rows are undone if the driver says that it has savepoints. */
  SpanTransaction.Undo undoWithSavepoints() {
    return has(Trait.KNOWN) ? SpanTransaction.Undo.SAVEPOINT : SpanTransaction.Undo.KEPT_SAVEPOINT;
  }

  void afterBegin(SqlConnection connection) {}

  void beforeRollback(SqlConnection connection) {}

  /** Throws an outage while any session alters a table in a way that hides it or loses rows. */
  void requireNoAltering(SqlConnection connection) {}

  /** A query that keeps other writers out of the table named by its parameter, if there is one. */
  @Nullable String excludeWritersQuery() {
    return null;
  }

  // The catalog

  @Nullable Description describe(JdbcSession session, TableName name) throws SQLException {
    return DriverCatalog.describe(session.connection().jdbc(), name, this);
  }

  TableName fullName(SqlConnection connection, TableName name) {
    return name.schema() != null
        ? name
        : connection.call(jdbc -> new TableName(jdbc.getSchema(), name.name()));
  }

  /** Refuses a table whose offsets could outlive its rows. It is given with its schema. */
  void requireDurable(SqlConnection connection, TableName table) {
    refuseKinds(
        table,
        connection.call(jdbc -> DriverCatalog.kindsOf(jdbc, table)).stream()
            .filter(kind -> kind.contains("TEMPORARY"))
            .toList());
  }

  /** Says for each of a mirror's tables what becomes of its foreign keys. */
  Function<TableName, ForeignKeys> foreignKeySuspender(SqlConnection connection) {
    return table -> {
      if (connection.call(jdbc -> DriverCatalog.hasForeignKeys(jdbc, table))) {
        throw ForeignKeys.notSuspendable(
            table, "Penstock cannot suspend it in this database, so drop the foreign keys.");
      }
      return ForeignKeys.ACTIVE;
    };
  }

  /** A query for the {@link Rule.Part}s of the table whose schema and name are its parameters. */
  @Nullable String rulesQuery(SqlConnection connection) {
    return null;
  }

  /** What probes can test of a table whose rules have been read. */
  @Nullable TableConstraints knownConstraints(SqlConnection connection, JdbcTable table) {
    return table.constraintsOfRules();
  }

  /** Adds the database's own ways to the stage of probes. */
  Screening.Stage stage(ProbeStage rows) {
    return rows;
  }

  /**
   * The clause by which a query locks rows before their update, if a trigger or rule may skip that
   * update. It is empty otherwise.
   */
  String lockBeforeUpdate(JdbcTable table) {
    return "";
  }

  /** Refuses a version column whose values would not compare as they should. */
  void requireComparable(TableName table, Description.Attribute version) {}

  /**
   * Moves the columns' sequences past their values, and returns notes for the user. JDBC does not
   * show a counter's value, so here a statement might move it back, and the user is only reminded.
   */
  List<String> advanceSequences(JdbcSession session, TableName table, List<String> columns) {
    Description description = session.describe(table);
    return description == null
        ? List.of()
        : description.attributes().stream()
            .filter(column -> column.identity() && columns.contains(column.name()))
            .map(
                column ->
                    ("Column \"%s\" is an identity, and was loaded with values of its"
                            + " own. Unless this database advances the identity by itself,"
                            + " restart it above the highest loaded value, as in: ALTER TABLE %s"
                            + " ALTER COLUMN %s RESTART WITH n;")
                        .formatted(
                            column.name(), session.quote(table), session.quote(column.name())))
            .toList();
  }

  // Creating and altering tables

  TypeNames typeNames(Connection jdbc) throws SQLException {
    return new DriverTypeNames(jdbc);
  }

  /** The type for a new column whose field may change later. */
  DataType evolvingType(DataType type) {
    return type;
  }

  /** The type in an inferred column's definition, with the mark if it goes there. */
  String markInferred(String typeName) {
    return typeName;
  }

  /** What follows a statement that makes these columns, to mark the inferred ones. */
  String markingStatements(String quotedTable, List<Field> fields) {
    return "";
  }

  /** Keeps other tasks from altering the table until the transaction ends, if that is possible. */
  void lockForAltering(SqlConnection connection, JdbcTable table) {}

  boolean mayWiden(Description table, Description.Attribute column) {
    return column.inferred() && column.type().element() == null;
  }

  /** The statements that give a column a wider type, to be run in one transaction. */
  List<String> widen(JdbcTable table, int index, DataType type, String typeName) {
    Column column = table.columns().get(index);
    String quoted = table.quotedColumns().get(index);
    boolean becomesText = column.inferred() && type.kind() == TypeKind.TEXT;
    return List.of(
        "ALTER TABLE %s ALTER COLUMN %s SET DATA TYPE %s%s"
            .formatted(
                table.quotedName(),
                quoted,
                typeName,
                becomesText ? usingText(quoted, column.type(), type) : ""));
  }

  /** The USING clause that turns an inferred column's values into their text. */
  String usingText(String column, DataType from, DataType text) {
    return InferredSql.using(column, from, text);
  }

  // Statements

  /** Whether a server of this major version has the standard's MERGE, for a change like this. */
  boolean merges(int version, JdbcTable table, Change change) {
    return false;
  }

  /**
   * Updates or inserts one row. The values are not in the source, where each database would guess
   * their types in its own way.
   */
  String merge(JdbcTable table, Change change) {
    return merge(
        table,
        change,
        "(VALUES (1)) AS penstock_source (penstock_one)",
        "%2$s THEN UPDATE SET %1$s",
        " AND ");
  }

  /** {@code whenMatched} formats the assignments and the guard, which starts with its keyword. */
  static String merge(
      JdbcTable table, Change change, String source, String whenMatched, String keyword) {
    RowSql sql = table.sql(change);
    return "MERGE INTO %s USING %s ON (%s)%s WHEN NOT MATCHED THEN INSERT%s VALUES (%s)"
        .formatted(
            table.quotedName(),
            source,
            sql.matches(),
            JdbcTable.updates(change)
                ? " WHEN MATCHED" + whenMatched.formatted(sql.assignments(), sql.isNewer(keyword))
                : "",
            table.insertedColumns(change),
            sql.values());
  }

  /** Makes a table of the session's own with the columns of a query, unless it exists. */
  String createTemporary(String name, String query) {
    return "CREATE TEMPORARY TABLE IF NOT EXISTS " + name + " AS " + query;
  }

  /** Deletes one of the rows that equal an old row. Standard SQL has no way to. */
  String deleteOne(JdbcTable table, KeyConditions key) {
    return "DELETE FROM %s WHERE %s FETCH FIRST 1 ROW ONLY"
        .formatted(table.quotedName(), key.matching(equality(table)));
  }

  /** Compares the table's stored values with those of an old row. */
  KeyConditions.Comparison equality(JdbcTable table) {
    return KeyConditions.Comparison.EQUALS;
  }

  /** Ends a query after its first row. If it is empty, the driver is told to stop there. */
  public String firstRowOnly() {
    return has(Trait.FULL_FEATURED) ? " FETCH FIRST 1 ROWS ONLY" : "";
  }

  /** A random number from 0 to 1, in a {@linkplain Trait#KNOWN known} database. */
  public String random() {
    return "random()";
  }

  /** Whether a parameter must be this text, since the driver has no object for its value. */
  public boolean bindsAsText(String text) {
    return false;
  }

  /** A type as the driver reports it, for a column of a table or of a result. */
  public JdbcType typeOf(int code, String name, int size, int scale) {
    return JdbcType.of(code, name, size, scale);
  }

  /** The server's running transactions, if it shows them. */
  public Optional<PostgresTransactions> transactions(SqlConnection connection) {
    return Optional.empty();
  }

  static void refuseKinds(TableName table, List<String> kinds) {
    if (!kinds.isEmpty()) {
      throw new FatalException(
          ("Table %s is of the kind %s, so its rows could be lost while their offsets"
                  + " remain. Make it an ordinary table, or set delivery.guarantee=at_least_once.")
              .formatted(table, kinds.get(0)));
    }
  }
}
