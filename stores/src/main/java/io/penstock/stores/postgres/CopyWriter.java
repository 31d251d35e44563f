package io.penstock.stores.postgres;

import io.penstock.spi.store.Change;
import io.penstock.spi.store.screen.Probe;
import io.penstock.stores.sql.ForeignKeySwitch;
import io.penstock.stores.sql.PostgresStage;
import io.penstock.stores.sql.ReplicaRole;
import io.penstock.stores.sql.Screening;
import io.penstock.stores.sql.SpanWriter;
import io.penstock.stores.sql.SqlConnection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Writes one span. A connection runs one COPY at a time, so packets for the span's first target
 * stream at once, and those for others wait for the end of the span, as changes do.
 */
final class CopyWriter implements SpanWriter, Screening.Stage {
  private final SqlConnection connection;
  private final Refusals refusals;
  private final Stages stages;
  private final Runnable progress;
  private final ForeignKeySwitch foreignKeys;
  private final Map<String, List<CopyPacket>> waiting = new LinkedHashMap<>();
  private final Set<CopyTarget> targets = new LinkedHashSet<>();
  private final List<CopyPacket> changes = new ArrayList<>();
  private @Nullable CopyStream stream;

  CopyWriter(SqlConnection connection, Refusals refusals, Stages stages, Runnable progress) {
    this.progress = progress;
    this.connection = connection;
    this.refusals = refusals;
    this.stages = stages;
    stages.startSpan();
    // Each span starts with them active: the one before has restored them, or was rolled back.
    this.foreignKeys = ReplicaRole.newSwitch(connection);
  }

  @Override
  public void send(TablePacket packet) throws SQLException {
    CopyPacket rows = (CopyPacket) packet;
    targets.add(rows.target());
    Change change = rows.target().change();
    // Inserts that no change must come before are as good as plain ones.
    if (change != null
        && !(change.isSet() && change.action() == Change.Action.INSERT && changes.isEmpty())) {
      changes.add(rows);
      return;
    }
    if (stream == null) {
      stream = openInserts(rows.target());
    }
    if (stream.takes(rows)) {
      stream.write(rows);
    } else {
      waiting.computeIfAbsent(rows.target().identity(), key -> new ArrayList<>()).add(rows);
    }
  }

  @Override
  public void screen(List<Probe> probes) throws SQLException {
    finishInserts();
    probes.forEach(probe -> stages.of(CopyTarget.of(probe)));
    stages.prepare();
    new Screening(connection, new PostgresStage(this)).answer(probes);
  }

  @Override
  public void finish() throws SQLException {
    finishInserts();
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

  private CopyStream openInserts(CopyTarget target) throws SQLException {
    foreignKeys.setFor(target.table());
    Stages.Stage stage = target.needsStage() ? stages.of(target) : null;
    stages.prepare();
    return new CopyStream(connection, target, stage, progress);
  }

  private void finishInserts() throws SQLException {
    if (stream != null) {
      stream.finishInserts();
      stream = null;
    }
    for (List<CopyPacket> packets : waiting.values()) {
      CopyStream next = openInserts(packets.get(0).target());
      for (CopyPacket packet : packets) {
        next.write(packet);
      }
      next.finishInserts();
    }
    waiting.clear();
  }

  @Override
  public String load(Probe probe) throws SQLException {
    CopyTarget target = CopyTarget.of(probe);
    Stages.Stage stage = stages.of(target);
    CopyPacket rows = new CopyLayout(target).pack(probe);
    int first = stage.number(rows.rows());
    CopyStream copy = new CopyStream(connection, target, stage, progress);
    copy.writeNumbered(rows, first);
    copy.finish();
    // The planner takes a range for few rows, and so looks each up instead of scanning the table.
    return "(SELECT %s probed AS n, k FROM %s s WHERE s.n BETWEEN %s AND %s)"
        .formatted(
            target.columns().stream()
                .map(column -> target.stagedValue(column) + " AS c" + column + ", ")
                .collect(Collectors.joining()),
            stage.name,
            first,
            first + rows.rows());
  }

  private void applyChanges(boolean withKeysSuspended) throws SQLException {
    List<CopyPacket> group =
        changes.stream()
            .filter(
                packet -> packet.target().table().foreignKeys().areSuspended() == withKeysSuspended)
            .toList();
    if (group.isEmpty()) {
      return;
    }
    foreignKeys.setFor(group.get(0).target().table());
    ChangeProgram program = new ChangeProgram(group, stages);
    stages.prepare();
    for (List<ChangeProgram.Placed> packets : program.packetsByColumns()) {
      CopyTarget target = packets.get(0).packet().target();
      CopyStream copy = new CopyStream(connection, target, stages.of(target), progress);
      for (ChangeProgram.Placed placed : packets) {
        copy.writeNumbered(placed.packet(), placed.first());
      }
      copy.finish();
    }
    connection.executeUnclassified(program.block());
  }
}
