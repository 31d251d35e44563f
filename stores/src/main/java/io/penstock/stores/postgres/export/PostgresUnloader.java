package io.penstock.stores.postgres.export;

import io.penstock.spi.config.Settings;
import io.penstock.spi.config.SharedSettings;
import io.penstock.spi.export.CursorColumn;
import io.penstock.spi.export.ListedTable;
import io.penstock.spi.export.Relation;
import io.penstock.spi.export.RowStream;
import io.penstock.spi.export.Scan;
import io.penstock.spi.export.Selection;
import io.penstock.spi.export.Unloader;
import io.penstock.spi.store.StoreSettings;
import io.penstock.stores.postgres.PostgresConnections;
import io.penstock.stores.postgres.PostgresErrors;
import io.penstock.stores.sql.PostgresTransactions;
import io.penstock.stores.sql.SqlConnection;
import io.penstock.stores.sql.export.PostgresTableList;
import io.penstock.stores.sql.export.ScanSql;
import java.math.BigInteger;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGConnection;
import org.postgresql.copy.CopyOut;

/** Reads by binary {@code COPY TO}, each time in a read-only transaction of its own. */
public final class PostgresUnloader implements Unloader {
  private static final Pattern PLANNED_ROWS = Pattern.compile(" rows=(\\d{1,18})");

  private final SqlConnection connection;
  private final PostgresRelations relations;
  private final LateCommits lateCommits;
  private final PostgresTransactions transactions;
  private final String localSettings;
  private @Nullable String snapshot;

  public PostgresUnloader(Settings settings) {
    // All are local to the transaction, so that they hold through a pooler and stay out of it.
    // Synchronized and parallel scans would change the order of rows from one read to the next.
    localSettings =
        """
        SET LOCAL application_name = '%s'; %s;
        SET LOCAL synchronize_seqscans = off; SET LOCAL max_parallel_workers_per_gather = 0;
        SET LOCAL idle_in_transaction_session_timeout = 0
        """
            .formatted(
                PostgresTransactions.READER_NAME,
                TextSettings.forTransaction(SharedSettings.zone(settings)));
    connection = PostgresConnections.open(StoreSettings.from(settings));
    relations = new PostgresRelations(connection);
    lateCommits = new LateCommits(connection);
    transactions = new PostgresTransactions(connection);
  }

  @Override
  public Relation describe(Selection selection) {
    begin();
    Relation relation = relations.describe(selection);
    connection.commit();
    return relation;
  }

  @Override
  public List<ListedTable> tables() {
    return PostgresTableList.read(connection);
  }

  /** The planner's figure, which needs no read of the rows. */
  @Override
  public long estimateRows(Relation relation) {
    begin();
    try (Statement statement = connection.jdbc().createStatement()) {
      statement.setEscapeProcessing(false);
      ResultSet plan =
          statement.executeQuery("EXPLAIN " + ScanSql.selectAll("1", (PostgresRelation) relation));
      plan.next();
      Matcher rows = PLANNED_ROWS.matcher(plan.getString(1));
      connection.commit();
      return rows.find() ? Long.parseLong(rows.group(1)) : 0;
    } catch (SQLException e) {
      throw PostgresErrors.classifyRead(e);
    }
  }

  @Override
  public RowStream read(Relation relation, Scan scan) {
    begin();
    // Binary COPY names no types, so they are looked up again, under a lock that lasts the read.
    PostgresRelation locked = relations.describe(relation.selection());
    ScanSql.requireUnchanged(relation, locked);
    try {
      CopyOut copy =
          connection
              .jdbc()
              .unwrap(PGConnection.class)
              .getCopyAPI()
              .copyOut("COPY (" + ScanSql.of(locked, scan) + ") TO STDOUT (FORMAT binary)");
      return new CopyRows(copy, locked, scan.columns(), connection::commit);
    } catch (SQLException e) {
      throw PostgresErrors.classifyRead(e);
    }
  }

  @Override
  public Instant clock() {
    return connection
        .query("SELECT pg_catalog.clock_timestamp()", row -> row.getObject(1, OffsetDateTime.class))
        .get(0)
        .toInstant();
  }

  @Override
  public CursorColumn inspectCursor(Relation relation, String column) {
    return lateCommits.inspect((PostgresRelation) relation, column);
  }

  @Override
  public Optional<BigInteger> lastIssuedValue(Relation relation, String column) {
    return lateCommits.lastIssuedValue((PostgresRelation) relation, column);
  }

  @Override
  public Set<String> runningTransactions() {
    return transactions.running();
  }

  @Override
  public Set<String> uncommittedTransactions() {
    return transactions.prepared();
  }

  @Override
  public String holdSnapshot(List<Selection> selections) {
    begin("REPEATABLE READ");
    // For their locks: a table that is truncated or rewritten looks empty to an older snapshot.
    selections.forEach(relations::describe);
    return connection.query("SELECT pg_catalog.pg_export_snapshot()", r -> r.getString(1)).get(0);
  }

  @Override
  public void joinSnapshot(String name) {
    snapshot = name;
  }

  @Override
  public void abort() {
    connection.abortInBackground();
  }

  @Override
  public void close() {
    connection.close();
  }

  private void begin() {
    if (snapshot == null) {
      begin("READ COMMITTED");
    } else {
      begin("REPEATABLE READ");
      // DDL waits for the snapshot's holder, so a reader that queued behind it would never get a
      // turn.
      connection.execute(
          "SET TRANSACTION SNAPSHOT "
              + PostgresRelation.string(snapshot)
              + "; SET LOCAL lock_timeout = '2s'");
    }
  }

  private void begin(String isolation) {
    connection.begin();
    connection.execute(
        "SET TRANSACTION ISOLATION LEVEL " + isolation + ", READ ONLY; " + localSettings);
  }
}
