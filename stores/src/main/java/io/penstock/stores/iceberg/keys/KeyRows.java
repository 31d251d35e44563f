package io.penstock.stores.iceberg.keys;

import io.penstock.spi.failure.FatalException;
import io.penstock.spi.row.Value;
import io.penstock.spi.store.Change;
import io.penstock.spi.store.Change.Action;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** The rows of one key, while its changes are applied one by one. */
final class KeyRows {
  /** A row. Its values are null where they were neither read nor set. */
  static final class Row {
    final @Nullable Value[] values;

    /** Where it is stored, or null if it is new. */
    final @Nullable IndexedFile file;

    final int position;
    boolean isChanged;

    Row(int columns, @Nullable IndexedFile file, int position) {
      this.values = new Value[columns];
      this.file = file;
      this.position = position;
    }
  }

  private final List<Row> rows = new ArrayList<>(1);
  private final List<Row> stored = new ArrayList<>(1);

  /** Other writers may have left several rows of a key. */
  void addStored(Row row) {
    rows.add(row);
    stored.add(row);
  }

  int storedCount() {
    return stored.size();
  }

  /** Returns false if the change needs a row and there is none. */
  boolean apply(ChangeKind kind, Value[] values) {
    if (kind.overwrites()) {
      clear();
    }
    if (rows.isEmpty() || kind.action() == Action.INSERT) {
      if (kind.mayInsert()) {
        Row row = new Row(kind.table().columns().size(), null, 0);
        set(row, kind.change(), values);
        rows.add(row);
      }
      return !kind.needsRow();
    }
    switch (kind.action()) {
      case IGNORE -> {}
      case DELETE_ONE -> rows.remove(rows.size() - 1).isChanged = true;
      default -> {
        for (Iterator<Row> each = rows.iterator(); each.hasNext(); ) {
          Row row = each.next();
          if (supersedes(kind, values, row)) {
            set(row, kind.change(), values);
            if (kind.action() == Action.DELETE) {
              each.remove();
            }
          }
        }
      }
    }
    return true;
  }

  /** The stored rows that were deleted or updated. */
  List<Row> outdated() {
    return stored.stream().filter(row -> row.isChanged).toList();
  }

  /** The new and the updated rows. */
  List<Row> toWrite() {
    return rows.stream().filter(row -> row.isChanged).toList();
  }

  private void clear() {
    rows.forEach(row -> row.isChanged = true);
    rows.clear();
  }

  private static void set(Row row, Change change, Value[] values) {
    for (int i = 0; i < values.length; i++) {
      row.values[change.columns().get(i)] = values[i];
    }
    row.isChanged = true;
  }

  private static boolean supersedes(ChangeKind kind, Value[] values, Row row) {
    Change change = kind.change();
    Integer version = change.version();
    if (version == null) {
      return true;
    }
    Value current = row.values[version];
    if (current == null) {
      current = kind.table().defaultOf(version);
    }
    Value offered = values[change.columns().indexOf(version)];
    if (current.isMissing() || offered.isMissing()) {
      return current.isMissing();
    }
    int order = compare(offered, current);
    return order > 0 || (order == 0 && change.isDelete());
  }

  private static int compare(Value a, Value b) {
    return switch (a.kind()) {
      case BOOLEAN, LONG, DATE, TIME -> Long.compare(a.asLong(), b.asLong());
      case DECIMAL, BIG_DECIMAL -> a.asBigDecimal().compareTo(b.asBigDecimal());
      case FLOAT, DOUBLE -> Double.compare(a.asDouble() + 0.0, b.asDouble() + 0.0);
      case TIMESTAMP, INSTANT ->
          a.asLong() == b.asLong()
              ? Integer.compare(a.nanos(), b.nanos())
              : Long.compare(a.asLong(), b.asLong());
      case UUID ->
          a.high() == b.high()
              ? Long.compareUnsigned(a.asLong(), b.asLong())
              : Long.compareUnsigned(a.high(), b.high());
      case TEXT, BYTES ->
          Arrays.compareUnsigned(
              a.bytes(),
              a.offset(),
              a.offset() + a.length(),
              b.bytes(),
              b.offset(),
              b.offset() + b.length());
      default ->
          throw FatalException.ofSetting(
              "version.column",
              "A list, map or struct has no order. Choose a number, a time or a text as the version.");
    };
  }
}
