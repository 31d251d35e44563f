package io.penstock.stores.jdbc;

import static java.util.stream.Collectors.joining;

import io.penstock.spi.config.Settings;
import io.penstock.spi.config.SharedSettings;
import io.penstock.spi.failure.FatalException;
import io.penstock.spi.offset.Claim;
import io.penstock.spi.offset.OffsetAdvance;
import io.penstock.spi.offset.SourceId;
import io.penstock.spi.store.ForeignKeys;
import io.penstock.spi.store.InferredMark;
import io.penstock.spi.store.KeyOptions;
import io.penstock.spi.store.Store;
import io.penstock.spi.store.StoreSettings;
import io.penstock.spi.store.Table;
import io.penstock.spi.store.TableName;
import io.penstock.spi.store.Transaction;
import io.penstock.spi.type.DataType;
import io.penstock.spi.type.Field;
import io.penstock.spi.type.TypeKind;
import io.penstock.stores.jdbc.type.TypeNames;
import io.penstock.stores.sql.ExpectedChanges;
import io.penstock.stores.sql.InferredSql;
import io.penstock.stores.sql.OffsetTable;
import io.penstock.stores.sql.SpanTransaction;
import io.penstock.stores.sql.SpanWriter;
import io.penstock.stores.sql.SqlConnection;
import java.sql.DatabaseMetaData;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** A loading connection. */
final class JdbcStore implements Store {
  private static final int USUAL_STATEMENT_ROWS = 100;

  private final StoreSettings settings;
  private final boolean evolves;
  private final JdbcSession session;
  private final SqlConnection connection;
  private final int statementRows;
  private final ExpectedChanges expected = new ExpectedChanges();
  private final Constraints constraints;
  private final Durability durability;
  private final AlterGate gate;

  JdbcStore(Settings all) {
    settings = StoreSettings.from(all);
    evolves = all.getBoolean(SharedSettings.AUTO_EVOLVE);
    session = new JdbcSession(all, true);
    connection = session.connection();
    constraints = new Constraints(session);
    durability = new Durability(session);
    gate = new AlterGate(session.product(), settings);
    statementRows =
        Objects.requireNonNullElse(
            all.getInt(JdbcProvider.STATEMENT_ROWS),
            session.product() == Product.OTHER ? 1 : USUAL_STATEMENT_ROWS);
    try {
      requireDurable();
      if (session.product() == Product.POSTGRESQL) {
        // A frozen writer would otherwise keep its locks for ever.
        long wait = settings.timeout().toMillis();
        connection.execute("SET lock_timeout = " + wait / 2);
        connection.execute(
            "SET idle_in_transaction_session_timeout = "
                + Math.min(Integer.MAX_VALUE, wait + all.getInt(SharedSettings.COMMIT_INTERVAL)));
      }
    } catch (RuntimeException e) {
      session.close();
      throw e;
    }
  }

  @Override
  public void expectChanges(TableName name, KeyOptions keying) {
    expected.add(name, keying);
  }

  @Override
  public @Nullable Table describe(TableName name) {
    Description description = session.describe(name);
    // While H2 alters a table, it is gone for a moment.
    if (description == null && gate.awaitAltering()) {
      description = session.describe(name);
    }
    if (description == null) {
      return null;
    }
    if (settings.exactlyOnce()) {
      durability.requireDurable(description.name());
    }
    return JdbcTable.of(
        name,
        description,
        session,
        expected.suspendsForeignKeysOf(name)
            ? constraints.suspendFor(description.name())
            : ForeignKeys.ACTIVE,
        expected.includes(name) ? constraints.keysWithEqualNulls(description.name()) : Set.of());
  }

  /** All columns but the key are nullable, so that a later schema may drop a field. */
  @Override
  public void create(TableName name, List<Field> fields, List<String> primaryKey) {
    TypeNames types = typeNames();
    StringJoiner statement =
        new StringJoiner(", ", "CREATE TABLE " + session.quote(name) + " (", ")");
    for (Field field : fields) {
      boolean key = primaryKey.contains(field.name());
      statement.add(define(field, types, key) + (key ? " NOT NULL" : ""));
    }
    if (!primaryKey.isEmpty()) {
      statement.add(
          primaryKey.stream().map(session::quote).collect(joining(", ", "PRIMARY KEY (", ")")));
    }
    runUnless(() -> session.describe(name) != null, statement + marks(name, fields));
  }

  /** Another task may have made the column wider still, and narrowing it would round its values. */
  @Override
  public void widen(Table described, int column, DataType type) {
    JdbcTable table = (JdbcTable) described;
    gate.alter(
        table.name(),
        () -> {
          connection.begin();
          if (session.product() == Product.POSTGRESQL) {
            connection.execute("LOCK TABLE " + table.quotedName());
          }
          if (table.equals(describe(table.name()))) {
            boolean staysInferred =
                table.columns().get(column).inferred() && type.kind() != TypeKind.TEXT;
            String typeName = typeName(typeNames(), type, false, staysInferred);
            Retyping.statements(table, column, type, typeName).forEach(connection::execute);
          }
          connection.commit();
        });
  }

  @Override
  public void addColumns(TableName name, List<Field> fields) {
    TypeNames types = typeNames();
    gate.alter(
        name,
        () -> {
          for (Field field : fields) {
            runUnless(
                () -> hasColumn(name, field.name()),
                "ALTER TABLE "
                    + session.quote(name)
                    + " ADD "
                    + define(field, types, false)
                    + marks(name, List.of(field)));
          }
        });
  }

  @Override
  public TableName fullName(TableName name) {
    if (session.product() == Product.SQLITE) {
      return new TableName(null, name.name());
    }
    return name.schema() != null
        ? name
        : connection.call(jdbc -> new TableName(jdbc.getSchema(), name.name()));
  }

  @Override
  public List<String> advanceSequences(TableName name, List<String> columns) {
    return JdbcSequences.advance(session, fullName(name), columns);
  }

  @Override
  public void truncate(TableName name) {
    // Not every database has TRUNCATE.
    connection.execute("DELETE FROM " + session.quote(name));
  }

  @Override
  public OffsetTable offsets() {
    return new OffsetTable(connection, new OffsetTableHost(), settings);
  }

  @Override
  public Transaction begin(Collection<Claim> claims) {
    if (!claims.isEmpty()) {
      offsets().requireCurrent(claims);
    }
    return new SpanTransaction(connection, session.errors(), session.undo(), new TransactionHost());
  }

  @Override
  public void abort() {
    connection.abortInBackground();
  }

  @Override
  public void close() {
    session.close();
    gate.leave();
  }

  private void requireDurable() {
    if (session.undo() == SpanTransaction.Undo.NONE && settings.exactlyOnce()) {
      throw FatalException.ofSetting(
          StoreSettings.GUARANTEE,
          "The database has no transactions, so rows cannot commit with their offsets. Set delivery.guarantee=at_least_once.");
    }
    // The consumer group would have moved past rows that a crash then takes back.
    String delaysCommits =
        "SELECT 1 FROM INFORMATION_SCHEMA.SETTINGS WHERE SETTING_NAME = 'WRITE_DELAY' AND SETTING_VALUE <> '0' AND DATABASE_PATH() IS NOT NULL";
    if (session.product() == Product.H2
        && !connection.query(delaysCommits, row -> true).isEmpty()) {
      throw FatalException.ofSetting(
          StoreSettings.URL,
          "H2 writes commits to its file with a delay, so a crash would lose rows. Add ;WRITE_DELAY=0 to the URL.");
    }
  }

  private TypeNames typeNames() {
    return connection.call(jdbc -> new TypeNames(session.product(), jdbc));
  }

  private String define(Field field, TypeNames types, boolean key) {
    session.requireName(field.name(), DatabaseMetaData::getMaxColumnNameLength);
    DataType type = field.type();
    // SQLite cannot alter a column, so one whose field may change is made as wide as it can be.
    if (session.product() == Product.SQLITE && evolves && !key) {
      type =
          type.kind() == TypeKind.DECIMAL
              ? DataType.ANY_DECIMAL
              : type.kind() == TypeKind.FLOAT32 ? DataType.FLOAT64 : type;
    }
    boolean hasComment = field.inferred() && session.product() == Product.H2;
    return session.quote(field.name())
        + " "
        + typeName(types, type, key, field.inferred())
        + (hasComment ? " COMMENT '" + InferredMark.WORD + "'" : "");
  }

  private String typeName(TypeNames types, DataType type, boolean key, boolean inferred) {
    String name = types.of(type, key);
    return inferred && session.product() == Product.SQLITE
        ? SqliteCatalog.INFERRED + " " + name
        : name;
  }

  /** PostgreSQL takes comments only as statements, which commit with the one that they follow. */
  private String marks(TableName table, List<Field> fields) {
    return session.product() == Product.POSTGRESQL
        ? InferredSql.marks(session.quote(table), fields)
        : "";
  }

  private boolean hasColumn(TableName table, String name) {
    Description description = session.describe(table);
    return description != null
        && description.attributes().stream()
            .anyMatch(column -> column.name().equalsIgnoreCase(name));
  }

  /** Standard SQL has no IF NOT EXISTS, so the loser of a race looks again. */
  private void runUnless(BooleanSupplier done, String ddl) {
    try {
      if (!done.getAsBoolean()) {
        connection.execute(ddl);
      }
    } catch (FatalException e) {
      if (!done.getAsBoolean()) {
        throw new FatalException(
            e.getMessage() + ". Mend that, or have an administrator run: " + ddl + ";", e);
      }
    }
  }

  private final class TransactionHost implements SpanTransaction.Host {
    private final BadRowLocator culprits = new BadRowLocator(session);

    /** A deferred constraint must fail with its span, where the row can be found. */
    @Override
    public void begin() {
      gate.enter();
      connection.begin();
      if (session.product() == Product.POSTGRESQL) {
        connection.execute("SET CONSTRAINTS ALL IMMEDIATE");
      }
    }

    @Override
    public SpanWriter newWriter() {
      return new JdbcWriter(session, culprits, statementRows);
    }

    @Override
    public @Nullable Table describe(TableName name) {
      return JdbcStore.this.describe(name);
    }

    @Override
    public void commit(List<OffsetAdvance> advances) {
      if (!advances.isEmpty()) {
        offsets().advance(advances);
      }
      durability.requireNoCopying();
      connection.commit();
      gate.leave();
    }
  }

  private final class OffsetTableHost implements OffsetTable.Host {
    @Override
    public boolean exists(TableName table) {
      return session.describe(table) != null;
    }

    @Override
    public void create(TableName table, String statement) {
      runUnless(() -> exists(table), statement);
    }

    /** JDBC cannot tell before it is tried. */
    @Override
    public void checkAccess(TableName table, String createStatement) {}

    /** Raising an epoch waits for the lock on its row. */
    @Override
    public void beginExclusive(Collection<SourceId> sources) {
      connection.begin();
    }

    @Override
    public String quote(TableName table) {
      return session.quote(table);
    }

    @Override
    public String createStatement(TableName table) {
      TypeNames types = typeNames();
      return "CREATE TABLE "
          + quote(table)
          + " "
          + OffsetTable.definition(
              types.of(DataType.text(255), true),
              types.of(DataType.INT32, true),
              types.of(DataType.INT64, false),
              types.of(DataType.TEXT, false));
    }

    @Override
    public boolean countsBatches() {
      return session.product() != Product.OTHER;
    }
  }
}
