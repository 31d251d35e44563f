package io.penstock.stores.postgres.log;

import io.penstock.spi.config.Settings;
import io.penstock.spi.failure.FatalException;
import io.penstock.spi.log.ChangeLog;
import io.penstock.spi.log.LogPosition;
import io.penstock.spi.log.LogReader;
import io.penstock.spi.log.LogSnapshot;
import io.penstock.spi.log.LogStream;
import io.penstock.spi.log.LogTable;
import io.penstock.spi.log.Omissions;
import io.penstock.spi.log.Slot;
import io.penstock.spi.store.StoreSettings;
import io.penstock.spi.store.TableName;
import io.penstock.stores.sql.SqlConnection;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** The log of one database. It needs no extension, and no superuser. */
public final class PostgresLog implements ChangeLog {
  /** The first whose pgoutput sends values in binary. */
  private static final int OLDEST_VERSION = 14;

  private final LogReader reader;
  private final Server server;
  private final SqlConnection catalog;
  private final Slots slots;
  private final Publication publication;
  private final LogTables tables;
  private @Nullable SqlConnection replication;
  private @Nullable Messages messages;

  public PostgresLog(LogReader reader) {
    this.reader = reader;
    server = new Server(reader.settings());
    catalog = server.catalog();
    if (server.version() < OLDEST_VERSION) {
      server.close();
      throw FatalException.ofSetting(
          StoreSettings.URL, "Reading the log needs PostgreSQL " + OLDEST_VERSION + " or later.");
    }
    slots = new Slots(server);
    publication = new Publication(server, reader);
    tables = new LogTables(server, publication.name());
  }

  public static List<Slot> slots(Settings settings) {
    try (Server server = new Server(settings)) {
      return new Slots(server).all();
    }
  }

  public static List<String> drop(Settings settings, String slot) {
    try (Server server = new Server(settings)) {
      List<String> dropped = new ArrayList<>();
      if (new Slots(server).drop(slot)) {
        dropped.add("slot " + slot);
      }
      if (new Publication(server, new LogReader(settings, slot, null, "")).dropIfOurs()) {
        dropped.add("publication " + slot);
      }
      return dropped;
    }
  }

  @Override
  public List<LogTable> inspect(List<TableName> names) {
    keepAlive();
    return tables.inspect(names);
  }

  @Override
  public void checkAccess(List<LogTable> wanted) {
    keepAlive();
    Access access = new Access(server);
    List<String> lacking = new ArrayList<>(access.lacking(reader.slot(), wanted));
    lacking.addAll(publication.lacking(wanted));
    if (!lacking.isEmpty()) {
      throw FatalException.ofSetting(
          StoreSettings.USER,
          "The log cannot be exported until an administrator has run:\n"
              + String.join("\n", lacking));
    }
  }

  @Override
  public String history() {
    return History.of(replication()).toString();
  }

  @Override
  public void requireContinuous(String history, LogPosition position) {
    String gap = History.of(replication()).gapSince(history, position, replication());
    if (gap == null) {
      gap = slots.gapSince(reader.slot(), position);
    }
    if (gap != null) {
      throw gap(reader, gap);
    }
  }

  @Override
  public void capture(List<LogTable> wanted) {
    if (messages == null) {
      // The publication may be that of another export with the same slot.
      slots.awaitIdle(reader.slot());
    }
    publication.set(wanted);
  }

  @Override
  public void ensureSlot() {
    slots.ensure(reader.slot());
  }

  @Override
  public BooleanSupplier openTransactionsEnd() {
    // A snapshot knows only of the transactions that began before one that has ended.
    var unusedEnd = end();
    String next =
        catalog
            .query(
                "SELECT pg_catalog.pg_snapshot_xmax(pg_catalog.pg_current_snapshot())::text",
                row -> row.getString(1))
            .get(0);
    return () ->
        server.holds(
            "pg_catalog.pg_snapshot_xmin(pg_catalog.pg_current_snapshot()) >= ?::xid8", next);
  }

  @Override
  public boolean hasUnloggedChanges(LogTable table, String earlierVersion) {
    keepAlive();
    return TableVersion.parse(table.version())
        .hasUnloggedChanges(TableVersion.parse(earlierVersion), table, server);
  }

  @Override
  public long horizon() {
    String sql = "SELECT pg_catalog.pg_snapshot_xmin(pg_catalog.pg_current_snapshot())::text::int8";
    return catalog.query(sql, row -> row.getLong(1)).get(0);
  }

  @Override
  public Omissions omissions(
      LogTable table, String earlierVersion, long horizon, List<Long> removed) {
    return new ReplacedFiles(server, table, horizon, this::keepAlive)
        .since(TableVersion.parse(earlierVersion), removed);
  }

  @Override
  public boolean hasUnloggedKeys(LogTable table, String earlierVersion, List<String> chosenKey) {
    return TableVersion.parse(table.version())
        .hasUnloggedKeys(TableVersion.parse(earlierVersion), table.key().containsAll(chosenKey));
  }

  @Override
  public LogSnapshot snapshot(List<LogTable> wanted) {
    return new SlotSnapshot(server, tables, wanted, this::keepAlive);
  }

  @Override
  public LogStream stream(LogPosition from) {
    slots.awaitIdle(reader.slot());
    messages =
        new Messages(
            replication(), reader.slot(), publication.name(), from.commit(), server.timeout());
    // The server would start later than it was asked to without a word. Now the slot cannot move.
    String gap = slots.gapSince(reader.slot(), from);
    if (gap != null) {
      throw gap(reader, gap);
    }
    return new PgOutput(server, reader, messages, tables, from);
  }

  /** Taking a transaction id makes a commit follow the address, and so has the log flushed. */
  @Override
  public long end() {
    String sql =
        server.isStandby()
            ? "SELECT pg_catalog.pg_last_wal_replay_lsn() - '0/0'"
            : "SELECT pg_catalog.pg_current_wal_insert_lsn() - '0/0', pg_catalog.pg_current_xact_id()";
    return catalog.query(sql, row -> row.getLong(1)).get(0);
  }

  @Override
  public Optional<Slot> slot() {
    return slots.find(reader.slot());
  }

  @Override
  public void abort() {
    server.abort();
  }

  @Override
  public void close() {
    server.close();
  }

  static FatalException gap(LogReader reader, String cause) {
    return new FatalException(
        "The export cannot go on without a gap, because %s. To export all tables again, empty their topics and whatever is loaded from them, and %s."
            .formatted(cause, reader.howToReset()));
  }

  /** The server would end the stream while the catalog is asked about many tables in a row. */
  private void keepAlive() {
    if (messages != null) {
      messages.keepAlive();
    }
  }

  private SqlConnection replication() {
    if (replication == null) {
      replication = server.openForReplication();
    }
    return replication;
  }
}
