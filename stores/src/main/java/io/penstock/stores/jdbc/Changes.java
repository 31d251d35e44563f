package io.penstock.stores.jdbc;

import io.penstock.spi.bytes.ByteSink;
import io.penstock.spi.failure.BadRowException;
import io.penstock.spi.failure.BadRowException.Conflict;
import io.penstock.spi.failure.Reason;
import io.penstock.spi.row.Value;
import io.penstock.spi.row.ValueCodec;
import io.penstock.spi.store.Change;
import io.penstock.spi.store.Change.Action;
import io.penstock.spi.type.TypeKind;
import io.penstock.stores.jdbc.JdbcDialect.Trait;
import io.penstock.stores.jdbc.type.JdbcType;
import io.penstock.stores.sql.RowSql;
import io.penstock.stores.sql.SpanTransaction;
import java.nio.ByteBuffer;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Applies changes by key. Where the statement depends on whether a row exists, keys are looked up a
 * group at a time.
 */
final class Changes implements Applier {
  private static final Set<Action> LOOKS_UP = Set.of(Action.UPSERT, Action.IGNORE, Action.AMEND);

  /** Values of these kinds may be equal to the database though their bytes differ. */
  private static final Set<TypeKind> INEXACT =
      Set.of(
          TypeKind.TEXT,
          TypeKind.JSON,
          TypeKind.LIST,
          TypeKind.FLOAT32,
          TypeKind.FLOAT64,
          TypeKind.DECIMAL);

  /** A statement, and the position among the row's values of each parameter. */
  private record Step(String sql, List<Integer> positions) {}

  private final Statements statements;
  private final Change change;
  private final JdbcType[] types;
  private final Step insert;

  /** For a row that exists; null if nothing is to be done to it. */
  private final @Nullable Step apply;

  private final KeyLookup lookup;
  private final boolean exactKey;
  private final boolean checksUpdates;
  private final boolean batchesUpdates;
  private final int groupSize;
  private final List<Value[]> group = new ArrayList<>();
  private final ByteSink scratch = new ByteSink(64);

  Changes(JdbcTable table, Change change, Statements statements, JdbcSession session) {
    if (change.excludesWriters()) {
      new Constraints(session).excludeWriters(table, change.key());
    }
    this.statements = statements;
    this.change = change;
    this.types = table.typesOf(change);
    this.insert =
        new Step(table.insert(change, 1), IntStream.range(0, types.length).boxed().toList());
    this.apply = stepFor(table.sql(change));
    this.lookup = new KeyLookup(table, change, statements);
    this.exactKey =
        change.key().stream()
            .noneMatch(column -> INEXACT.contains(table.columns().get(column).type().kind()));
    // With one writer at a time, no row changes between a look-up and its update.
    this.checksUpdates =
        apply != null
            && change.action() != Action.DELETE
            && change.action() != Action.TRUNCATE
            && !table.dialect().has(Trait.ONE_WRITER);
    this.batchesUpdates = !checksUpdates || session.countsBatches(table.idleUpdate(change));
    this.groupSize =
        exactKey || session.undo() != SpanTransaction.Undo.NONE ? lookup.capacity() : 1;
  }

  @Override
  public void add(JdbcTable.Rows rows) throws SQLException {
    for (Value[] row : rows.values()) {
      if (!LOOKS_UP.contains(change.action()) && !checksUpdates) {
        run(apply, row);
      } else if (group.add(row) && group.size() == groupSize) {
        drain();
      }
    }
  }

  @Override
  public void drain() throws SQLException {
    if (group.isEmpty()) {
      return;
    }
    int[] counts = LOOKS_UP.contains(change.action()) ? lookup.count(group) : null;
    Set<ByteBuffer> newKeys = new HashSet<>();
    List<Value[]> inserted = new ArrayList<>();
    List<Integer> missed = new ArrayList<>();
    for (int i = 0; i < group.size(); i++) {
      Value[] row = group.get(i);
      if (counts == null || counts[i] > 0 || !newKeys.add(keyOf(row))) {
        update(i, missed);
      } else if (change.action() == Action.AMEND) {
        throw new BadRowException(Change.NO_ROW_TO_AMEND);
      } else {
        inserted.add(row);
        run(insert, row);
      }
    }
    if (checksUpdates && inserted.size() < group.size()) {
      statements.flush();
      repeat(missed);
    }
    group.clear();
    // The refusal rejects nothing: the span comes again in smaller parts, until the two are apart.
    if (!exactKey
        && inserted.size() > 1
        && IntStream.of(lookup.count(inserted)).anyMatch(count -> count > 1)) {
      throw new BadRowException("two new rows have keys that the database takes for the same");
    }
  }

  /** Applies a row of the group, and notes its index if it turns out to change nothing. */
  private void update(int index, List<Integer> missed) throws SQLException {
    if (apply == null) {
      return;
    }
    PreparedStatement statement = statements.open(apply.sql());
    statements.bind(statement, apply.positions(), types, group.get(index));
    if (batchesUpdates) {
      statements.add(statement, apply.positions().size(), () -> missed.add(index));
    } else if (statements.runAlone(statement) == 0) {
      missed.add(index);
    }
  }

  /**
   * Rows are not locked ahead of their update, which may wait for a transaction that removes the
   * row, or replaces it. Run again, the update sees the replacement.
   */
  private void repeat(List<Integer> missed) throws SQLException {
    List<Value[]> rows =
        missed.stream().filter(index -> !isSuperseded(index)).map(group::get).toList();
    if (rows.isEmpty()) {
      return;
    }
    int[] counts = lookup.count(rows);
    for (int i = 0; i < rows.size(); i++) {
      if (counts[i] > 0) {
        run(apply, rows.get(i));
      } else if (LOOKS_UP.contains(change.action())) {
        throw new BadRowException(
            null, Reason.plain("its row was removed while it was being updated"), Conflict.KEY);
      }
    }
  }

  /**
   * The rows of a group have the same columns, so a key's last one counts, unless versions decide.
   */
  private boolean isSuperseded(int index) {
    ByteBuffer key = keyOf(group.get(index));
    return change.version() == null
        && group.subList(index + 1, group.size()).stream()
            .anyMatch(later -> keyOf(later).equals(key));
  }

  private void run(@Nullable Step step, Value[] row) throws SQLException {
    if (step != null) {
      PreparedStatement statement = statements.open(step.sql());
      statements.bind(statement, step.positions(), types, row);
      statements.add(statement, step.positions().size());
    }
  }

  private ByteBuffer keyOf(Value[] row) {
    change
        .key()
        .forEach(column -> ValueCodec.write(row[change.columns().indexOf(column)], scratch));
    return ByteBuffer.wrap(scratch.drain());
  }

  private static @Nullable Step stepFor(RowSql sql) {
    String statement =
        switch (sql.change().action()) {
          case INSERT, IGNORE -> null;
          case UPSERT, UPDATE, AMEND -> sql.change().valueColumns().isEmpty() ? null : sql.update();
          case DELETE, SOFT_DELETE -> sql.delete();
          case DELETE_ONE -> throw new IllegalStateException("These rows have no key");
          case TRUNCATE -> sql.deleteAll();
        };
    if (statement == null) {
      return null;
    }
    RowSql.Template template = RowSql.Template.of(statement);
    return new Step(template.withParameters(), template.values());
  }
}
