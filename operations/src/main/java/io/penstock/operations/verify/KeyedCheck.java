package io.penstock.operations.verify;

import static java.util.Objects.requireNonNull;

import io.penstock.operations.sink.Cells;
import io.penstock.spi.bytes.ByteSink;
import io.penstock.spi.store.Change;
import io.penstock.spi.store.Column;
import io.penstock.spi.store.KeyedTable;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Applies one key's changes, and compares the result with its row. Where it is not known whether a
 * change was applied, or what the row was before the first, it follows every possibility.
 */
final class KeyedCheck implements RowCheck {
  /** Each dead letter can double them. With more than this, any row passes. */
  private static final int MOST_STATES = 64;

  private static final int LONGEST_SHOWN = 60;

  /**
   * A row that the key may have. An absent cell may hold anything.
   *
   * @param cells null if the store keeps nothing for the key, not even the version of its delete
   */
  private record State(boolean exists, @Nullable ByteBuffer cells) {}

  private static final State NO_ROW = new State(false, null);
  private static final State ANY_ROW = new State(true, ByteBuffer.allocate(0));
  private static final List<State> EMPTY = List.of(NO_ROW);
  private static final List<State> UNKNOWN = List.of(NO_ROW, ANY_ROW);

  private final VerifiedTable table;
  private final byte[] example;
  private byte @Nullable [] row;
  private int rows;
  private List<State> states;
  private boolean agreedEarlier;
  private int partition = -1;
  private long offset;
  private boolean isUnordered;
  private boolean hasDelete;
  private boolean hasSpellings;

  KeyedCheck(VerifiedTable table, byte[] example) {
    this.table = table;
    this.example = example;
    states = mayHaveEarlierRow() ? UNKNOWN : EMPTY;
  }

  @Override
  public void found(byte[] cells) {
    row = cells;
    rows++;
    // Two rows under a unique key differ, if only in the padding that their cells have lost.
    hasSpellings |=
        table.differInSpelling(example, cells)
            || (rows > 1 && table.hasLooseKey() && table.relation().hasOwnUniqueKey());
  }

  @Override
  public void changed(Change change, byte[] cells, Buckets.Entry entry, Certainty certainty) {
    isUnordered |= partition >= 0 && partition != entry.partition;
    hasDelete |= change.isDelete();
    hasSpellings |= table.differInSpelling(example, cells);
    partition = entry.partition;
    offset = entry.offset;
    // The table may have been read just before this change.
    agreedEarlier = agreedEarlier || (certainty == Certainty.IN_FLIGHT && agrees());
    List<State> next = new ArrayList<>(certainty == Certainty.DEAD_LETTER ? states : List.of());
    for (State state : states) {
      State after = apply(change, cells, state);
      if (!next.contains(after)) {
        next.add(after);
      }
    }
    states = next.size() > MOST_STATES ? UNKNOWN : next;
  }

  @Override
  public void conclude() {
    if (hasSpellings && partition >= 0 && (row != null || hasDelete)) {
      report(Findings.Kind.AMBIGUOUS, Math.max(1, rows), "its key has several spellings");
    } else if (rows > 1 && !hasSpellings) {
      report(Findings.Kind.REPEATED, rows - 1, rows + " rows have this key");
    } else if (partition < 0) {
      report(
          mayHaveEarlierRow() ? Findings.Kind.UNEXPLAINED : Findings.Kind.EXTRA,
          rows,
          "no record has this key");
    } else if (!agreedEarlier && !agrees()) {
      reportDisagreement();
    }
  }

  private boolean mayHaveEarlierRow() {
    return table.lacksHistory || table.isFilledByOthers();
  }

  private void reportDisagreement() {
    String last = "its last record is " + table.partition(partition) + "@" + offset;
    Optional<State> expected = states.stream().filter(State::exists).findFirst();
    // Without a delete, no order of the records takes the row away.
    if (isUnordered && (row != null || hasDelete)) {
      report(Findings.Kind.UNORDERED, 1, last);
    } else if (row == null) {
      report(Findings.Kind.MISSING, 1, last);
    } else if (expected.isEmpty()) {
      report(Findings.Kind.EXTRA, 1, last);
    } else {
      report(
          Findings.Kind.DIFFERENT,
          1,
          String.join("; ", differences(expected.get(), row)) + "; " + last);
    }
  }

  private void report(Findings.Kind kind, long count, String detail) {
    table.findings.add(kind, count, () -> table.describe(example), detail);
  }

  private boolean agrees() {
    for (State state : states) {
      if (row == null ? !state.exists() : state.exists() && differences(state, row).isEmpty()) {
        return true;
      }
    }
    return false;
  }

  private List<String> differences(State expected, byte[] found) {
    byte[] cells = requireNonNull(expected.cells()).array();
    if (Arrays.equals(cells, found)) {
      return List.of();
    }
    List<String> differences = new ArrayList<>(0);
    Cells wanted = new Cells(cells);
    for (Cells stored = new Cells(found); stored.next() && wanted.next(); ) {
      if (!wanted.isAbsent() && !stored.isAbsent() && !wanted.isSameAs(stored)) {
        String column = table.table.columns().get(stored.column()).name();
        differences.add(column + " is " + shown(stored) + " instead of " + shown(wanted));
      }
    }
    return differences;
  }

  private State apply(Change change, byte[] cells, State state) {
    if (!passesVersion(change, cells, state)) {
      return state;
    }
    boolean replaces = !(table.table instanceof KeyedTable);
    return switch (change.action()) {
      // An insert that was not rejected shows that no earlier row was in its way.
      case INSERT ->
          state.exists() && !replaces && !state.equals(ANY_ROW) ? state : written(cells, NO_ROW);
      case IGNORE -> state.exists() ? state : written(cells, NO_ROW);
      case UPSERT -> written(cells, replaces ? NO_ROW : state);
      case UPDATE, AMEND, SOFT_DELETE -> state.exists() ? written(cells, state) : state;
      case DELETE, DELETE_ONE, TRUNCATE ->
          replaces && change.version() != null ? new State(false, ByteBuffer.wrap(cells)) : NO_ROW;
    };
  }

  /** The row after a write. A column that a new row lacks is null, unless the server fills it. */
  private State written(byte[] cells, State before) {
    if (Cells.isComplete(cells)) {
      return new State(true, ByteBuffer.wrap(cells));
    }
    List<Column> columns = table.table.columns();
    ByteSink merged = new ByteSink(cells.length);
    Cells old = new Cells(before.cells() == null ? new byte[0] : before.cells().array());
    for (Cells sent = new Cells(cells); sent.next() && sent.column() < columns.size(); ) {
      old.next();
      if (!sent.isAbsent()) {
        sent.copyTo(merged);
      } else if (!old.isAbsent()) {
        old.copyTo(merged);
      } else if (!before.exists() && columns.get(sent.column()).fill() == Column.Fill.NONE) {
        Cells.putNull(merged);
      } else {
        Cells.putAbsent(merged);
      }
    }
    return new State(
        true, ByteBuffer.wrap(merged.size() == cells.length ? merged.array() : merged.drain()));
  }

  private boolean passesVersion(Change change, byte[] cells, State state) {
    Integer column = change.version();
    if (column == null || state.cells() == null) {
      return true;
    }
    Cells stored = Cells.at(state.cells().array(), column);
    if (stored.isAbsent() && row != null) {
      // A row from before the oldest record can have had no higher version than it has now.
      return compareVersions(column, cells, Cells.at(row, column)) >= 0;
    }
    return compareVersions(column, cells, stored) >= (change.isDelete() ? 0 : 1);
  }

  private int compareVersions(int column, byte[] cells, Cells stored) {
    return Cells.at(cells, column)
        .compareAsVersion(stored, table.table.columns().get(column).type());
  }

  private static String shown(Cells cell) {
    String text = cell.text();
    if (text == null) {
      return "null";
    }
    return '"'
        + (text.length() <= LONGEST_SHOWN ? text : text.substring(0, LONGEST_SHOWN) + "...")
        + '"';
  }
}
