package io.penstock.stores.sql;

import static java.util.stream.Collectors.joining;

import io.penstock.spi.failure.BadRowException;
import io.penstock.spi.failure.FatalException;
import io.penstock.spi.failure.OutageException;
import io.penstock.spi.failure.Reason;
import io.penstock.spi.offset.OffsetAdvance;
import io.penstock.spi.store.Packet;
import io.penstock.spi.store.Table;
import io.penstock.spi.store.TableName;
import io.penstock.spi.store.Transaction;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A JDBC transaction that gives each span to a new {@link SpanWriter}, and undoes it if need be.
 */
public final class SpanTransaction implements Transaction {
  /** How a span is undone. */
  public enum Undo {
    /** By a savepoint, which the next span releases. */
    SAVEPOINT,
    /** By a savepoint that is kept, as not every database can release one. */
    KEPT_SAVEPOINT,
    /**
     * With its transaction. That begins only when the span ends, so a database that lets in one
     * writer at a time is held no longer than it takes to write.
     */
    ROLLBACK,
    /** Not at all: each statement commits by itself. */
    NONE
  }

  /** What each store does in its own way. */
  public interface Host {
    /** Opens the database's transaction. */
    void begin();

    SpanWriter newWriter();

    @Nullable Table describe(TableName name);

    /** Ends any suspension of foreign keys that a span has left behind. */
    default void restoreForeignKeys() {}

    /** Stores the positions, if there are any, and commits. */
    void commit(List<OffsetAdvance> advances);
  }

  private final SqlConnection connection;
  private final Faults faults;
  private final Undo undo;
  private final Host host;
  private final Map<TableName, Table> spanTables = new LinkedHashMap<>();
  private final List<SpanWriter.TablePacket> heldBack = new ArrayList<>();
  private @Nullable SpanWriter writer;
  private @Nullable Savepoint savepoint;
  private @Nullable Exception failure;
  private boolean begun;
  private boolean spanWrote;
  private boolean postponed;

  public SpanTransaction(SqlConnection connection, Faults faults, Undo undo, Host host) {
    this.connection = connection;
    this.faults = faults;
    this.undo = undo;
    this.host = host;
    if (hasSavepoints()) {
      beginOnce();
    }
  }

  @Override
  public boolean hasSavepoints() {
    return undo == Undo.SAVEPOINT || undo == Undo.KEPT_SAVEPOINT;
  }

  @Override
  public void send(Packet packet) {
    SpanWriter.TablePacket rows = (SpanWriter.TablePacket) packet;
    spanTables.put(rows.table().name(), rows.table());
    if (hasSavepoints()) {
      write(rows);
    } else {
      heldBack.add(rows);
    }
  }

  @Override
  public void settle() {
    heldBack.forEach(this::write);
    SpanWriter open = writer;
    spanWrote = open != null;
    if (open == null) {
      return;
    }
    try (open) {
      attempt(open::finish);
      if (failure != null) {
        discard();
        throw failure instanceof SQLException e ? verdict(e, open) : (BadRowException) failure;
      }
    } finally {
      spanTables.clear();
      writer = null;
      failure = null;
    }
  }

  /** The span is undone, to be written again when the commit comes. */
  @Override
  public void expectDelay() {
    if (undo == Undo.ROLLBACK && begun) {
      connection.rollback();
      begun = false;
      postponed = true;
    }
  }

  @Override
  public void run(String sql) {
    resume();
    host.restoreForeignKeys();
    connection.execute(sql);
  }

  @Override
  public void discard() {
    if (undo == Undo.ROLLBACK && begun) {
      connection.rollback();
      begun = false;
    } else if (hasSavepoints() && spanWrote) {
      try {
        connection.jdbc().rollback(savepoint);
      } catch (SQLException e) {
        throw faults.classify(e);
      }
    }
    spanWrote = false;
    heldBack.clear();
  }

  @Override
  public void commit(List<OffsetAdvance> advances) {
    if (undo != Undo.NONE) {
      resume();
      host.commit(advances);
    }
  }

  /** Ends the writing of a span that will never be settled. */
  public void abandon() {
    if (writer != null) {
      writer.close();
    }
  }

  private void resume() {
    beginOnce();
    if (postponed) {
      postponed = false;
      heldBack.forEach(packet -> spanTables.put(packet.table().name(), packet.table()));
      try {
        settle();
      } catch (BadRowException e) {
        throw new OutageException(
            Reason.of("The table changed while dead letters were written: %s", e.explanation()),
            null);
      }
    }
  }

  private void beginOnce() {
    if (!begun && undo != Undo.NONE) {
      host.begin();
      begun = true;
    }
  }

  private void write(SpanWriter.TablePacket packet) {
    SpanWriter open = writer == null ? startSpan() : writer;
    attempt(() -> open.send(packet));
  }

  private SpanWriter startSpan() {
    beginOnce();
    try {
      if (undo == Undo.SAVEPOINT && savepoint != null) {
        connection.jdbc().releaseSavepoint(savepoint);
      }
      savepoint = hasSavepoints() ? connection.jdbc().setSavepoint() : null;
    } catch (SQLException e) {
      throw faults.classify(e);
    }
    writer = host.newWriter();
    return writer;
  }

  /** After a failure the rest of the span is passed over, and its end reports the failure. */
  private void attempt(Step step) {
    try {
      if (failure == null) {
        step.run();
      }
    } catch (BadRowException e) {
      failure = e;
    } catch (SQLException e) {
      if (faults.isOutage(e)) {
        throw faults.classify(e);
      }
      failure = e;
    }
  }

  private RuntimeException verdict(SQLException e, SpanWriter refused) {
    if (faults.isBadRow(e)) {
      return refused.blame(e);
    }
    for (Table table : spanTables.values()) {
      if (!table.equals(host.describe(table.name()))) {
        return new BadRowException(
            Reason.plain("table " + table.name() + " changed while it was being loaded"));
      }
    }
    String names = spanTables.keySet().stream().map(TableName::toString).collect(joining(" or "));
    return new FatalException(
        faults.explain(e).map(why -> "Cannot load table " + names + ". " + why), e);
  }

  private interface Step {
    void run() throws SQLException;
  }
}
