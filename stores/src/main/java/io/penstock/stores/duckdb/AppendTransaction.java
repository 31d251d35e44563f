package io.penstock.stores.duckdb;

import io.penstock.spi.failure.BadRowException;
import io.penstock.spi.failure.BadRowException.Conflict;
import io.penstock.spi.failure.Reason;
import io.penstock.spi.offset.OffsetAdvance;
import io.penstock.spi.store.Packet;
import io.penstock.spi.store.SingleSpanTransaction;
import io.penstock.stores.sql.SqlConnection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A transaction of appenders. DuckDB has no savepoints, so a refused span undoes all of it. */
final class AppendTransaction implements SingleSpanTransaction {
  private record Refusal(DuckDbTable table, Reason reason) {}

  private final SqlConnection connection;
  private final DuckDbCatalog catalog;
  private final Consumer<List<OffsetAdvance>> storePositions;
  private final Runnable abortCheck;
  private final SoleWriters soleWriters;
  private final Map<AppendTarget, AppendStream> streams = new LinkedHashMap<>();
  private final List<AppendPacket> changes = new ArrayList<>();
  private final Set<DuckDbTable> verified = new HashSet<>();
  private @Nullable Refusal refusal;
  private boolean rolledBack;

  AppendTransaction(
      SqlConnection connection,
      DuckDbCatalog catalog,
      Consumer<List<OffsetAdvance>> storePositions,
      Runnable abortCheck,
      SoleWriters soleWriters) {
    this.soleWriters = soleWriters;
    this.connection = connection;
    this.catalog = catalog;
    this.storePositions = storePositions;
    this.abortCheck = abortCheck;
  }

  @Override
  public void send(Packet packet) {
    requireOpen();
    AppendPacket rows = (AppendPacket) packet;
    if (rows.target().change().excludesWriters()) {
      soleWriters.claim(rows.target().table());
    }
    if (rows.target().ordered()) {
      changes.add(rows);
    } else {
      append(rows);
    }
  }

  @Override
  public void settle() {
    requireOpen();
    finishStreams();
    for (AppendPacket packet : changes) {
      requireOpen();
      append(packet);
      finishStreams();
    }
    changes.clear();
    Refusal refused = refusal;
    if (refused != null) {
      discard();
      throw new BadRowException(
          catalog.columnsAtFault(refused.table(), refused.reason().withValues()),
          refused.reason(),
          refused.reason().withValues().contains("foreign key")
              ? Conflict.REFERENCE
              : Conflict.KEY);
    }
  }

  @Override
  public void run(String sql) {
    connection.execute(sql);
  }

  @Override
  public void discard() {
    if (rolledBack) {
      return;
    }
    rolledBack = true;
    try {
      for (AppendStream stream : streams.values()) {
        stream.abandon();
      }
    } catch (SQLException e) {
      throw DuckDbErrors.classify(e);
    }
    connection.rollback();
  }

  @Override
  public void commit(List<OffsetAdvance> advances) {
    requireOpen();
    if (!advances.isEmpty()) {
      storePositions.accept(advances);
    }
    soleWriters.commit(connection);
  }

  private void append(AppendPacket rows) {
    if (refusal != null) {
      return;
    }
    DuckDbTable table = rows.target().table();
    try {
      // The appender goes by position and width alone. A later change fails the commit.
      if (verified.add(table) && !table.equals(catalog.describe(table.name()))) {
        refusal =
            new Refusal(
                table,
                Reason.plain("table " + table.name() + " changed while it was being loaded"));
        return;
      }
      AppendStream stream = streams.get(rows.target());
      if (stream == null) {
        stream = new AppendStream(connection, rows.target(), streams.size());
        streams.put(rows.target(), stream);
      }
      stream.write(rows);
    } catch (SQLException e) {
      refuse(table, e);
    }
  }

  private void finishStreams() {
    streams.forEach(this::finish);
    if (refusal == null) {
      streams.clear();
    }
  }

  private void finish(AppendTarget target, AppendStream stream) {
    try {
      if (refusal == null) {
        stream.finish(abortCheck);
      }
    } catch (SQLException e) {
      refuse(target.table(), e);
    } catch (BadRowException e) {
      refusal = new Refusal(target.table(), e.reason());
    }
  }

  private void refuse(DuckDbTable table, SQLException e) {
    if (!DuckDbErrors.isBadRow(e)) {
      throw DuckDbErrors.classify(e);
    }
    refusal = new Refusal(table, DuckDbErrors.explain(e));
  }

  private void requireOpen() {
    abortCheck.run();
    if (rolledBack) {
      throw new IllegalStateException("The transaction was discarded");
    }
  }
}
