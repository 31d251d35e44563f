package io.penstock.stores.postgres.log;

import io.penstock.spi.config.SharedSettings;
import io.penstock.spi.failure.FatalException;
import io.penstock.spi.log.LogChange;
import io.penstock.spi.log.LogChange.Before;
import io.penstock.spi.log.LogChange.Kind;
import io.penstock.spi.log.LogPosition;
import io.penstock.spi.log.LogReader;
import io.penstock.spi.log.LogStream;
import io.penstock.stores.postgres.PostgresErrors;
import io.penstock.stores.postgres.export.BinaryReader;
import io.penstock.stores.postgres.log.Messages.Message;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Decodes version 1 of pgoutput's protocol. In it the server sends a transaction only once it has
 * committed, and always as the same messages, so that a count of changes is a place in it.
 */
final class PgOutput implements LogStream {
  private static final long EPOCH_MICROS = 946_684_800_000_000L;

  private static final String UNDEFINED_OBJECT = "42704";

  private static final String IS_PARTITION_OF =
      "?::oid IN (SELECT pg_catalog.pg_partition_ancestors(?::oid))";

  private final Server server;
  private final LogReader reader;
  private final Messages messages;
  private final StreamedTables tables;
  private final TextForms textForms;
  private final Tuples tuples;
  private final LargeValues largeValues;
  private final String database;
  private final BinaryReader in = new BinaryReader();

  /** The tables of a truncate that have yet to be given. */
  private final Deque<Integer> truncated = new ArrayDeque<>();

  private Map<Long, Long> removedPartitions = new HashMap<>();

  /** The table that was described last, or 0 if a change has come since. */
  private int described;

  private long address;
  private long commit;
  private long previousCommit;
  private long transactionId;
  private long commitMicros;
  private boolean inTransaction;
  private long changes;

  /** Where the stream began, until it has left that transaction. */
  private @Nullable LogPosition resumedInside;

  private long changesToSkip;

  PgOutput(
      Server server, LogReader reader, Messages messages, LogTables catalog, LogPosition from) {
    this.server = server;
    this.reader = reader;
    this.messages = messages;
    ServerValues values = new ServerValues(server, SharedSettings.zone(reader.settings()));
    tables = new StreamedTables(server, catalog);
    textForms = new TextForms(values, messages, tables);
    tuples = new Tuples(textForms);
    largeValues = new LargeValues(server, values, tuples);
    database = server.database();
    commit = from.commit();
    changesToSkip = from.changes();
    resumedInside = from.isInTransaction() ? from : null;
  }

  @Override
  public void follow(List<Followed> followed) {
    tables.follow(followed);
    textForms.reset();
  }

  @Override
  public Step next(LogChange change) {
    if (!truncated.isEmpty()) {
      return start(truncated.remove(), Kind.TRUNCATE, Before.NONE, change) == null
          ? Step.OTHER
          : Step.CHANGE;
    }
    Message message = nextMessage();
    if (message == null) {
      if (!inTransaction && messages.serverAddress() > commit) {
        moveTo(messages.serverAddress());
      }
      return Step.IDLE;
    }
    address = message.address;
    in.open(message.bytes, message.offset);
    byte type = in.readByte();
    switch (type) {
      case 'I', 'U', 'D' -> {
        return row(type, message, change);
      }
      case 'B' -> begin();
      case 'C' -> end();
      case 'R' -> described = tables.readRelation(in);
      case 'Y' -> tables.readType(in);
      case 'T' -> truncate();
      case 'O' -> {
        // It names the server that a replicated transaction came from.
      }
      default ->
          throw new FatalException(
              "PostgreSQL sent a log message of the unknown type " + type + ".");
    }
    return Step.OTHER;
  }

  @Override
  public Map<Long, Long> takeRemovedPartitions() {
    Map<Long, Long> taken = removedPartitions;
    removedPartitions = new HashMap<>();
    return taken;
  }

  @Override
  public long commit() {
    return commit;
  }

  @Override
  public long changes() {
    return Math.max(changes, changesToSkip);
  }

  @Override
  public void confirm(long confirmed) {
    messages.confirm(confirmed);
  }

  private @Nullable Message nextMessage() {
    try {
      return messages.next();
    } catch (FatalException e) {
      if (PostgresErrors.hasCode(e, UNDEFINED_OBJECT)) {
        throw PostgresLog.gap(
            reader,
            "its publication was dropped or renamed, and changes were made without it. The slot cannot be read past them, so drop it");
      }
      throw e;
    }
  }

  private void begin() {
    moveTo(in.readLong());
    commitMicros = in.readLong() + EPOCH_MICROS;
    transactionId = Integer.toUnsignedLong(in.readInt());
    inTransaction = true;
    described = 0;
  }

  private void end() {
    // The flags, and the address at which the commit begins.
    in.skip(1 + Long.BYTES);
    commit = in.readLong();
    previousCommit = commit;
    inTransaction = false;
    changes = 0;
    changesToSkip = 0;
    resumedInside = null;
  }

  private void moveTo(long next) {
    if (resumedInside != null && next != resumedInside.commit()) {
      throw PostgresLog.gap(
          reader,
          "the log no longer has the transaction at %s, of which a part was exported"
              .formatted(Slots.spell(commit)));
    }
    commit = next;
  }

  private void truncate() {
    described = 0;
    int count = in.readInt();
    // Whether it cascaded, and whether it restarted sequences.
    in.skip(1);
    for (int i = 0; i < count; i++) {
      truncated.add(in.readInt());
    }
  }

  private Step row(byte type, Message message, LogChange change) {
    int id = in.readInt();
    // Before a partition's first change, the server describes its parent and then the partition.
    if (described != 0 && described != id && tables.followed(id) != null) {
      checkPartition(Integer.toUnsignedLong(id), Integer.toUnsignedLong(described));
    }
    described = 0;
    byte first = in.readByte();
    Kind kind = type == 'I' ? Kind.INSERT : type == 'U' ? Kind.UPDATE : Kind.DELETE;
    Before before = first == 'N' ? Before.NONE : first == 'K' ? Before.IDENTITY : Before.FULL;
    StreamedTable table = start(id, kind, before, change);
    if (table == null) {
      return Step.OTHER;
    }
    tuples.open(message, table);
    if (before != Before.NONE) {
      tuples.readOld(in, table, change.before(), before);
    }
    if (kind != Kind.DELETE) {
      in.skip(before == Before.NONE ? 0 : 1);
      if (!tuples.readNew(in, table, change.after())) {
        largeValues.complete(table, change);
      }
    }
    return Step.CHANGE;
  }

  private void checkPartition(long table, long partition) {
    if (server.holds(IS_PARTITION_OF, table, partition)) {
      return;
    }
    // This very transaction may have created it.
    server.awaitVisible(transactionId);
    if (!server.holds(IS_PARTITION_OF, table, partition)) {
      removedPartitions.put(table, partition);
    }
  }

  /** Counts a change, and returns its table unless it is to be passed over. */
  private @Nullable StreamedTable start(int id, Kind kind, Before before, LogChange change) {
    StreamedTable table = ++changes <= changesToSkip ? null : tables.followed(id);
    if (table != null) {
      change.database(database);
      change.transaction(transactionId, commitMicros, previousCommit);
      change.start(table.relation, kind, before, address);
    }
    return table;
  }
}
