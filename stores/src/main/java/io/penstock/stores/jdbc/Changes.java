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
import io.penstock.stores.jdbc.Statements.Step;
import io.penstock.stores.jdbc.type.JdbcType;
import io.penstock.stores.sql.RowSql;
import io.penstock.stores.sql.SpanTransaction;
import io.penstock.stores.sql.rules.Rule;
import java.nio.ByteBuffer;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Updates rows by key, and upserts them where the database has no statement for that. Their keys
 * are then looked up a group at a time, to choose between an UPDATE and an INSERT.
 */
final class Changes implements Applier {
  private static final int REGROUPED_ROWS = 4096;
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

  private final Statements statements;
  private final Change change;

  private final Step insert;

  /** For a row that exists; null if nothing is to be done to it. */
  private final @Nullable Step update;

  private final KeyLookup lookup;

  /** Locks a group's rows, if an update that misses its row must not be run again. */
  private final @Nullable KeyLookup locker;

  private final boolean repeatsUpdates;
  private final boolean exactKey;

  /** Whether only the changes to one key need their order, so a group's inserts can go first. */
  private final boolean regroups;

  private final boolean checksUpdates;
  private final boolean updatesAlone;
  private final int groupSize;
  private final List<Value[]> group = new ArrayList<>();
  private final ByteSink scratch = new ByteSink(64);

  Changes(JdbcTable table, Change change, Statements statements, JdbcSession session) {
    RowSql sql = table.sql(change);
    JdbcType[] types = table.typesOf(change);
    this.statements = statements;
    this.change = change;
    this.insert = Step.of(table.insertInto(change) + " VALUES (" + sql.values() + ")", types);
    this.update = JdbcTable.updates(change) ? Step.of(sql.update(), types) : null;
    this.lookup = new KeyLookup(table, change, statements, "");
    String lock = update == null ? "" : table.dialect().lockBeforeUpdate(table);
    this.locker = lock.isEmpty() ? null : new KeyLookup(table, change, statements, lock);
    this.repeatsUpdates = locker == null && !table.has(Rule.Kind.INSTEAD_OF);
    this.exactKey =
        change.key().stream()
            .noneMatch(column -> INEXACT.contains(table.columns().get(column).type().kind()));
    this.regroups = change.isSet() || !table.hasCrossRowDependencies(change.key());
    // With one writer at a time, only the group's own rows can outdate a look-up, as through a
    // trigger. Such a database is embedded, so it can be asked anew for each row.
    boolean oneWriter = table.dialect().has(Trait.ONE_WRITER);
    this.checksUpdates = !oneWriter && (update != null || !regroups);
    // An update that is not counted is run again, which a trigger would see.
    this.updatesAlone =
        checksUpdates && update != null && !regroups && !session.countsBatches(table, change);
    this.groupSize =
        (oneWriter && !regroups) || (!exactKey && session.undo() == SpanTransaction.Undo.NONE)
            ? 1
            : regroups ? REGROUPED_ROWS : lookup.capacity();
  }

  @Override
  public void add(JdbcTable.Rows rows) throws SQLException {
    for (Value[] row : rows.values()) {
      if (group.add(row) && group.size() == groupSize) {
        drain();
      }
    }
  }

  @Override
  public void drain() throws SQLException {
    if (locker != null) {
      locker.count(group);
    }
    int[] counts = LOOKS_UP.contains(change.action()) ? lookup.count(group) : null;
    Set<ByteBuffer> newKeys = new HashSet<>();
    List<Value[]> inserted = new ArrayList<>();
    List<Integer> postponed = new ArrayList<>();
    List<Integer> missed = new ArrayList<>();
    for (int i = 0; i < group.size(); i++) {
      Value[] row = group.get(i);
      if (counts != null && counts[i] == 0 && newKeys.add(keyOf(row))) {
        if (change.action() == Action.AMEND) {
          throw new BadRowException(Change.NO_ROW_TO_AMEND);
        }
        inserted.add(row);
        statements.add(insert, row);
      } else if (regroups) {
        postponed.add(i);
      } else {
        update(i, missed);
      }
    }
    for (int index : postponed) {
      update(index, missed);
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
      throw new BadRowException("two new rows have keys that the database treats as equal");
    }
  }

  /** Applies a row of the group, and notes its index unless it is known to have changed a row. */
  private void update(int index, List<Integer> missed) throws SQLException {
    if (update == null) {
      missed.add(index);
    } else {
      statements.count(
          update,
          group.get(index),
          updatesAlone,
          changed -> {
            if (changed <= 0) {
              missed.add(index);
            }
          });
    }
  }

  /**
   * Unless rows are locked ahead of their update, it may wait for a transaction that removes the
   * row, or replaces it. Run again, the update sees the replacement. The rows of a group have the
   * same columns, so a key's last one counts, unless versions decide. A row that was ignored must
   * have a stored row too, which a trigger may have removed or kept out.
   */
  private void repeat(List<Integer> missed) throws SQLException {
    if (missed.isEmpty()) {
      return;
    }
    Map<ByteBuffer, Integer> last = new HashMap<>();
    IntStream.range(0, group.size()).forEach(index -> last.put(keyOf(group.get(index)), index));
    List<Value[]> rows =
        missed.stream()
            .filter(
                index ->
                    change.version() != null || index.equals(last.get(keyOf(group.get(index)))))
            .map(group::get)
            .toList();
    int[] counts = lookup.count(rows);
    for (int i = 0; i < rows.size(); i++) {
      if (counts[i] > 0 && update != null && repeatsUpdates) {
        statements.add(update, rows.get(i));
      } else if (counts[i] == 0 && LOOKS_UP.contains(change.action())) {
        throw new BadRowException(
            null, Reason.plain("its row was removed while it was being updated"), Conflict.KEY);
      }
    }
  }

  private ByteBuffer keyOf(Value[] row) {
    change
        .key()
        .forEach(column -> ValueCodec.write(row[change.columns().indexOf(column)], scratch));
    return ByteBuffer.wrap(scratch.drain());
  }
}
