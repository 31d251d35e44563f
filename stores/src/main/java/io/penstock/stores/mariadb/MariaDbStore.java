package io.penstock.stores.mariadb;

import io.penstock.spi.config.Settings;
import io.penstock.spi.offset.Claim;
import io.penstock.spi.offset.OffsetAdvance;
import io.penstock.spi.store.Column;
import io.penstock.spi.store.Store;
import io.penstock.spi.store.StoreContext;
import io.penstock.spi.store.StoreSettings;
import io.penstock.spi.store.Table;
import io.penstock.spi.store.TableName;
import io.penstock.spi.store.TableStatements;
import io.penstock.spi.store.Transaction;
import io.penstock.spi.type.DataType;
import io.penstock.spi.type.Field;
import io.penstock.spi.type.TypeKind;
import io.penstock.stores.sql.OffsetTable;
import io.penstock.stores.sql.SavepointSpans;
import io.penstock.stores.sql.SavepointSpans.SpanSavepoint;
import io.penstock.stores.sql.SpanTransaction;
import io.penstock.stores.sql.SpanWriter;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A loading connection. */
final class MariaDbStore implements Store, TableStatements {
  private static final Logger LOG = LoggerFactory.getLogger(MariaDbStore.class);

  /** Grants, and the foreign keys of other tables, can change without the fingerprint. */
  private static final Duration DESCRIPTION_LIFE = Duration.ofSeconds(10);

  private record Description(MariaDbTable table, @Nullable String fingerprint, long madeAt) {}

  private final Map<TableName, Description> descriptions = new HashMap<>();
  private final StoreSettings settings;
  private final int claimWaitMillis;
  private final StoreContext context;
  private final Session session;
  private @Nullable SavepointSpans transaction;

  MariaDbStore(StoreContext context) {
    this.context = context;
    Settings all = context.settings();
    settings = StoreSettings.from(all);
    claimWaitMillis = all.getInt(MariaDbProvider.CLAIM_WAIT);
    session = Session.toLoad(all);
    if (!session.insertsInBulk() && !session.allowsLocalInfile()) {
      LOG.warn(
          "LOAD DATA LOCAL is off, so rows go in batches of INSERTs, which is slower. It needs local_infile=ON on the server, and no allowLocalInfile=false in the URL.");
    }
  }

  /** The engine asks at each commit, so it costs two queries while the table stays as it is. */
  @Override
  public @Nullable MariaDbTable describe(TableName name) {
    MariaDbCatalog catalog = new MariaDbCatalog(session);
    Description known = descriptions.get(name);
    String fingerprint = known == null ? null : catalog.fingerprint(name);
    long now = System.nanoTime();
    if (known != null
        && fingerprint != null
        && fingerprint.equals(known.fingerprint())
        && now - known.madeAt() < DESCRIPTION_LIFE.toNanos()) {
      return known.table();
    }
    MariaDbTable table =
        catalog.describe(name, settings.exactlyOnce(), context.suspendsForeignKeysOf(name));
    descriptions.compute(
        name, (key, old) -> table == null ? null : new Description(table, fingerprint, now));
    return table;
  }

  @Override
  public void create(TableName name, List<Field> fields, List<String> primaryKey) {
    session.connection().execute(toCreate(name, fields, primaryKey));
  }

  @Override
  public String toCreate(TableName name, List<Field> fields, List<String> primaryKey) {
    return TableDefinitions.create(name, fields, primaryKey, session.exactCollation());
  }

  @Override
  public String toAdd(TableName name, Field field) {
    return TableDefinitions.addColumns(name, List.of(field));
  }

  @Override
  public void widen(Table described, int column, DataType type) {
    TableName name = described.name();
    locks()
        .alter(
            name,
            () -> {
              MariaDbCatalog.Entry entry = new MariaDbCatalog(session).find(name);
              if (entry == null || !described.equals(describe(name))) {
                return;
              }
              if (described.columns().get(column).inferred() && type.kind() == TypeKind.TEXT) {
                WideningToText.statements((MariaDbTable) described, column)
                    .forEach(session.connection()::execute);
              } else {
                String options =
                    Objects.requireNonNull(entry.optionsOf(entry.attributes().get(column)));
                session
                    .connection()
                    .execute(
                        TableDefinitions.widen((MariaDbTable) described, column, type, options));
              }
            });
  }

  /** MySQL has no ADD COLUMN IF NOT EXISTS. */
  @Override
  public void addColumns(TableName name, List<Field> fields) {
    locks()
        .alter(
            name,
            () -> {
              MariaDbTable table = describe(name);
              List<Column> present = table == null ? List.of() : table.columns();
              List<Field> missing =
                  fields.stream()
                      .filter(
                          field ->
                              present.stream()
                                  .noneMatch(
                                      column -> column.name().equalsIgnoreCase(field.name())))
                      .toList();
              if (!missing.isEmpty()) {
                session.connection().execute(TableDefinitions.addColumns(name, missing));
              }
            });
  }

  @Override
  public TableName fullName(TableName name) {
    return session.fullName(name);
  }

  @Override
  public List<String> advanceSequences(TableName name, List<String> columns) {
    return MariaDbSequences.advance(session.connection(), name, columns);
  }

  @Override
  public void truncate(TableName name) {
    session.connection().execute("TRUNCATE " + MariaDbSql.quote(name));
  }

  @Override
  public OffsetTable offsets() {
    return new OffsetTable(
        session.connection(), new OffsetTableHost(session, locks(), claimWaitMillis), settings);
  }

  @Override
  public Transaction begin(Collection<Claim> claims) {

    session.followZone();
    transaction =
        new SavepointSpans(
            session.connection(),
            MariaDbErrors.FAULTS,
            new NamedSavepoint(),
            new TransactionHost(claims));
    return transaction;
  }

  @Override
  public void abort() {
    session.connection().abortInBackground();
  }

  @Override
  public void close() {
    if (transaction != null) {
      transaction.abandon();
    }
    session.close();
  }

  private NamedLocks locks() {
    return new NamedLocks(session, settings);
  }

  /** Setting it again moves it, which saves the round trip of a release. */
  private final class NamedSavepoint implements SpanSavepoint {
    @Override
    public void set() throws SQLException {
      session.connection().executeUnclassified("SAVEPOINT penstock");
    }

    @Override
    public void rollBack() throws SQLException {
      session.connection().executeUnclassified("ROLLBACK TO SAVEPOINT penstock");
    }
  }

  private final class TransactionHost implements SpanTransaction.Host {
    private final Collection<Claim> claims;
    private final Set<TableName> lockedTables = new HashSet<>();

    TransactionHost(Collection<Claim> claims) {
      this.claims = claims;
    }

    /** A fenced writer must stop before it takes row locks that would block its successor. */
    @Override
    public void begin() {
      session.connection().begin();
      if (!claims.isEmpty()) {
        locks().lockForWriting(claims.stream().map(Claim::source).toList());
        offsets().requireCurrent(claims);
      }
    }

    @Override
    public SpanWriter newWriter() {
      return new MariaDbWriter(session, this::excludeWriters);
    }

    private void excludeWriters(TableName table) {
      if (lockedTables.add(table)) {
        locks().excludeWriters(table);
      }
    }

    @Override
    public @Nullable Table describe(TableName name) {
      return MariaDbStore.this.describe(name);
    }

    @Override
    public void restoreForeignKeys() {
      session.foreignKeys().restore();
    }

    @Override
    public void commit(List<OffsetAdvance> advances) {
      restoreForeignKeys();
      if (!advances.isEmpty()) {
        offsets().advance(advances);
      }
      boolean holdsLocks = !claims.isEmpty() || !lockedTables.isEmpty();
      session
          .connection()
          .execute(
              "COMMIT; SET autocommit = 1" + (holdsLocks ? "; " + NamedLocks.RELEASE_ALL : ""));
    }
  }
}
