package io.penstock.stores.postgres;

import io.penstock.spi.failure.BadRowException;
import io.penstock.spi.failure.FatalException;
import io.penstock.spi.failure.Reason;
import io.penstock.spi.offset.OffsetAdvance;
import io.penstock.spi.store.Packet;
import io.penstock.spi.store.Transaction;
import io.penstock.stores.sql.ForeignKeySwitch;
import io.penstock.stores.sql.ReplicaRole;
import io.penstock.stores.sql.SqlConnection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A transaction with a savepoint for each span. A connection runs one COPY at a time, so packets
 * for the span's first target stream at once, and those for others wait for the end of the span, as
 * changes do.
 */
final class CopyTransaction implements Transaction {
  private final SqlConnection connection;
  private final PostgresCatalog catalog;
  private final Refusals refusals;
  private final ForeignKeySwitch foreignKeys;
  private final Consumer<List<OffsetAdvance>> storePositions;

  private final Map<String, List<CopyPacket>> waiting = new LinkedHashMap<>();
  private final Set<CopyTarget> spanTargets = new LinkedHashSet<>();
  private final List<CopyPacket> changes = new ArrayList<>();
  private @Nullable CopyStream stream;
  private @Nullable SQLException failure;
  private boolean savepointExists;
  private boolean isAtSavepoint;
  private boolean spanWrote;

  CopyTransaction(
      SqlConnection connection,
      PostgresCatalog catalog,
      Consumer<List<OffsetAdvance>> storePositions) {
    this.connection = connection;
    this.catalog = catalog;
    this.refusals = new Refusals(catalog);
    this.foreignKeys = ReplicaRole.newSwitch(connection);
    this.storePositions = storePositions;
  }

  @Override
  public boolean hasSavepoints() {
    return true;
  }

  @Override
  public void send(Packet packet) {
    CopyPacket rows = (CopyPacket) packet;
    if (spanTargets.isEmpty() && !isAtSavepoint) {
      connection.execute((savepointExists ? "RELEASE span; " : "") + "SAVEPOINT span");
      savepointExists = true;
    }
    isAtSavepoint = false;
    spanTargets.add(rows.target());
    try {
      if (rows.target().change() != null) {
        changes.add(rows);
        return;
      }
      if (stream == null && failure == null) {
        stream = openStream(rows.target());
      }
      if (stream != null && stream.takes(rows)) {
        stream.write(rows);
      } else {
        waiting.computeIfAbsent(rows.target().identity(), key -> new ArrayList<>()).add(rows);
      }
    } catch (SQLException e) {
      if (PostgresErrors.isOutage(e)) {
        throw PostgresErrors.classify(e);
      }
      failure = e;
    }
  }

  @Override
  public void settle() {
    spanWrote = !spanTargets.isEmpty();
    try {
      if (failure != null) {
        throw failure;
      }
      if (stream != null) {
        stream.finish();
      }
      copyEach(waiting.values());
      // Each switch empties the server's plan cache, so the changes are applied in two groups.
      applyChanges(false);
      applyChanges(true);
      foreignKeys.restore();
    } catch (SQLException e) {
      throw verdict(e);
    } finally {
      spanTargets.clear();
      waiting.clear();
      changes.clear();
      stream = null;
      failure = null;
    }
  }

  @Override
  public void run(String sql) {
    isAtSavepoint = false;
    connection.execute(sql);
  }

  @Override
  public void discard() {
    if (spanWrote) {
      connection.execute("ROLLBACK TO span");
      foreignKeys.rolledBack();
      isAtSavepoint = true;
      spanWrote = false;
    }
  }

  @Override
  public void commit(List<OffsetAdvance> advances) {
    if (!advances.isEmpty()) {
      storePositions.accept(advances);
    }
    connection.commit();
  }

  private CopyStream openStream(CopyTarget target) throws SQLException {
    foreignKeys.setFor(target.table());
    return new CopyStream(connection, target);
  }

  private void applyChanges(boolean withKeysSuspended) throws SQLException {
    List<CopyPacket> group =
        changes.stream()
            .filter(
                packet -> packet.target().table().foreignKeys().areSuspended() == withKeysSuspended)
            .toList();
    if (!group.isEmpty()) {
      ChangeProgram program = new ChangeProgram(group);
      copyEach(program.packetsByTarget());
      connection.executeUnclassified(program.block());
    }
  }

  private void copyEach(Collection<List<CopyPacket>> packetsByTarget) throws SQLException {
    for (List<CopyPacket> packets : packetsByTarget) {
      CopyStream next = openStream(packets.get(0).target());
      for (CopyPacket packet : packets) {
        next.write(packet);
      }
      next.finish();
    }
  }

  private RuntimeException verdict(SQLException e) {
    if (PostgresErrors.isOutage(e)) {
      return PostgresErrors.classify(e);
    }
    discard();
    if (PostgresErrors.isBadRow(e)) {
      return refusals.of(e, spanTargets);
    }
    List<PostgresTable> tables = spanTargets.stream().map(CopyTarget::table).distinct().toList();
    for (PostgresTable table : tables) {
      if (!table.equals(catalog.describe(table.name()))) {
        return new BadRowException(
            Reason.plain("table " + table.name() + " changed while it was being loaded"));
      }
    }
    String names =
        tables.stream().map(t -> t.name().toString()).collect(Collectors.joining(" or "));
    return new FatalException(
        PostgresErrors.explain(e).map(why -> "Cannot load table " + names + ". " + why), e);
  }
}
