package io.penstock.stores.postgres;

import io.penstock.stores.sql.ForeignKeySwitch;
import io.penstock.stores.sql.ReplicaRole;
import io.penstock.stores.sql.SpanWriter;
import io.penstock.stores.sql.SqlConnection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Writes one span. A connection runs one COPY at a time, so packets for the span's first target
 * stream at once, and those for others wait for the end of the span, as changes do.
 */
final class CopyWriter implements SpanWriter {
  private final SqlConnection connection;
  private final Refusals refusals;
  private final ForeignKeySwitch foreignKeys;
  private final Map<String, List<CopyPacket>> waiting = new LinkedHashMap<>();
  private final Set<CopyTarget> targets = new LinkedHashSet<>();
  private final List<CopyPacket> changes = new ArrayList<>();
  private @Nullable CopyStream stream;

  CopyWriter(SqlConnection connection, Refusals refusals) {
    this.connection = connection;
    this.refusals = refusals;
    // Each span starts with them active: the one before has restored them, or was rolled back.
    this.foreignKeys = ReplicaRole.newSwitch(connection);
  }

  @Override
  public void send(TablePacket packet) throws SQLException {
    CopyPacket rows = (CopyPacket) packet;
    targets.add(rows.target());
    if (rows.target().change() != null) {
      changes.add(rows);
      return;
    }
    if (stream == null) {
      stream = openStream(rows.target());
    }
    if (stream.takes(rows)) {
      stream.write(rows);
    } else {
      waiting.computeIfAbsent(rows.target().identity(), key -> new ArrayList<>()).add(rows);
    }
  }

  @Override
  public void finish() throws SQLException {
    if (stream != null) {
      stream.finish();
    }
    copyEach(waiting.values());
    // Each switch empties the server's plan cache, so the changes are applied in two groups.
    applyChanges(false);
    applyChanges(true);
    foreignKeys.restore();
  }

  @Override
  public RuntimeException blame(SQLException refusal) {
    return refusals.of(refusal, targets);
  }

  /** A COPY that has failed is already over. */
  @Override
  public void close() {}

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
}
