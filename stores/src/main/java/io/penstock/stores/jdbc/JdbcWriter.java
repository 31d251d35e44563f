package io.penstock.stores.jdbc;

import io.penstock.spi.failure.BadRowException;
import io.penstock.spi.failure.BadRowException.Doubt;
import io.penstock.spi.failure.FatalException;
import io.penstock.spi.row.Value;
import io.penstock.spi.store.Change;
import io.penstock.spi.store.TableName;
import io.penstock.spi.store.screen.Probe;
import io.penstock.stores.jdbc.JdbcDialect.Trait;
import io.penstock.stores.jdbc.Statements.Step;
import io.penstock.stores.jdbc.type.JdbcType;
import io.penstock.stores.sql.ForeignKeySwitch;
import io.penstock.stores.sql.ReplicaRole;
import io.penstock.stores.sql.Screening;
import io.penstock.stores.sql.SpanTransaction;
import io.penstock.stores.sql.SpanWriter;
import io.penstock.stores.sql.rules.Rule;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Writes a span's packets in the order in which they come. */
final class JdbcWriter implements SpanWriter {
  private record Target(TableName table, Change change) {}

  private final JdbcSession session;
  private final BadRowLocator badRows;
  private final Statements statements;
  private final int statementRows;
  private final ForeignKeySwitch foreignKeys;
  private final Map<Target, Applier> appliers = new HashMap<>();
  private final Map<TableName, JdbcTable> tables = new HashMap<>();
  private @Nullable Applier current;

  JdbcWriter(JdbcSession session, BadRowLocator badRows, int statementRows, Runnable progress) {
    // The rollback of a failed span ends the suspension.
    this.foreignKeys = ReplicaRole.newSwitch(session.connection());
    this.badRows = badRows;
    this.session = session;
    this.statements = new Statements(session, progress);
    this.statementRows = statementRows;
  }

  @Override
  public void send(TablePacket packet) throws SQLException {
    JdbcTable.Rows rows = (JdbcTable.Rows) packet;
    Applier applier =
        appliers.computeIfAbsent(
            new Target(rows.table().name(), rows.change()),
            target -> applierOf(rows.table(), rows.change()));
    if (current != null && current != applier) {
      current.drain();
    }
    current = applier;
    if (session.dialect().has(Trait.FOREIGN_KEY_SWITCH) && !foreignKeys.isSetFor(rows.table())) {
      statements.flush();
      foreignKeys.setFor(rows.table());
    }
    applier.add(rows);
  }

  @Override
  public void screen(List<Probe> probes) throws SQLException {
    finish();
    new Screening(
            session.connection(),
            session.dialect().stage(new ProbeStage(session, statements, statementRows)))
        .answer(probes);
  }

  @Override
  public void finish() throws SQLException {
    if (current != null) {
      current.drain();
    }
    statements.flush();
    foreignKeys.restore();
  }

  @Override
  public RuntimeException blame(SQLException refusal) {
    // A statement that has failed may be spoilt.
    statements.close();
    JdbcErrors errors = session.errors();
    String column =
        tables.size() == 1
            ? badRows.columnIn(JdbcErrors.message(refusal), tables.values().iterator().next())
            : null;
    Doubt doubt = Objects.requireNonNull(errors.doubtOf(refusal));
    // Other rows cannot be tried where nothing can be undone.
    boolean canProbe = session.undo() != SpanTransaction.Undo.NONE;
    if (!canProbe && doubt != Doubt.NONE && doubt != Doubt.LIKELY_ROW) {
      return errors.classify(refusal);
    }
    return new BadRowException(column, errors.explain(refusal), errors.conflictOf(refusal))
        .with(canProbe ? doubt : Doubt.NONE);
  }

  @Override
  public void close() {
    statements.close();
  }

  private Applier applierOf(JdbcTable table, Change change) {
    tables.put(table.name(), table);
    if (change.excludesWriters()) {
      excludeWriters(table, change);
    }
    JdbcType[] types = table.typesOf(change);
    return switch (change.action()) {
      case INSERT ->
          new Inserts(
              statements,
              types,
              table.insertInto(change),
              "",
              table.acceptsLaterParents() && !change.isSet() ? 1 : statementRows);
      case UPSERT, IGNORE -> upserts(table, change, types);
      case UPDATE, AMEND, SOFT_DELETE -> new Changes(table, change, statements, session);
      case DELETE -> each(Step.of(table.sql(change).delete(), types));
      case TRUNCATE -> each(Step.of(table.sql(change).deleteAll(), types));
      case DELETE_ONE -> oldRowDeletes(table, change, types);
    };
  }

  private Applier upserts(JdbcTable table, Change change, JdbcType[] types) {
    if (table.takesOnConflict(change)) {
      // A statement checks its foreign keys only at its end, when a later row may satisfy them.
      return new Inserts(
          statements,
          types,
          "INSERT INTO " + table.quotedName() + " AS t" + table.insertedColumns(change),
          table.onConflict(change),
          change.isSet() ? statementRows : 1);
    }
    boolean merges =
        !table.has(Rule.Kind.INDIRECT)
            && session.dialect().merges(session.serverVersion(), table, change);
    return merges
        ? each(Step.of(session.dialect().merge(table, change), types))
        : new Changes(table, change, statements, session);
  }

  private Applier each(Step step) {
    return rows -> {
      for (Value[] row : rows.values()) {
        statements.add(step, row);
      }
    };
  }

  /** Removes one stored row for each old row of a table with no key. */
  private Applier oldRowDeletes(JdbcTable table, Change change, JdbcType[] types) {
    Step delete =
        Step.of(session.dialect().deleteOne(table, table.sql(change).keyConditions()), types);
    boolean alone = !session.countsBatches(table, change);
    return rows -> {
      for (Value[] row : rows.values()) {
        statements.count(delete, row, alone, JdbcWriter::requireOldRow);
      }
    };
  }

  private static void requireOldRow(int deleted) {
    if (deleted == 0) {
      throw new BadRowException(Change.NO_EQUAL_ROW);
    }
  }

  /** Admits one writer at a time to a table in which no unique index guards the key. */
  private void excludeWriters(JdbcTable table, Change change) {
    String exclusion = session.dialect().excludeWritersQuery();
    if (exclusion != null) {
      session.connection().query(exclusion, row -> true, table.quotedName());
    } else if (!session.dialect().has(Trait.ONE_WRITER) && !session.hasOneTask()) {
      throw new FatalException(
          "Table %s has no unique index on %s, so two tasks could both add one key. Create one, or set tasks.max=1."
              .formatted(
                  table.name(),
                  change.key().stream()
                      .map(column -> table.columns().get(column).name())
                      .toList()));
    }
  }
}
