package io.penstock.testing.memory;

import io.penstock.spi.failure.BadRowException;
import io.penstock.spi.failure.Reason;
import io.penstock.spi.store.Change;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** Applies one kind of change to a copy of a table's rows, and keeps its unique keys unique. */
final class RowEditor {
  private final Definition definition;
  private final Change change;

  /** A deleted row leaves a null, so that the positions of the others stay valid. */
  private final List<List<Cell>> rows = new ArrayList<>();

  private final Map<List<Cell>, List<Integer>> positionsByKey = new HashMap<>();
  private final Map<Definition.UniqueKey, Set<List<Cell>>> uniqueValues = new HashMap<>();

  RowEditor(Definition definition, List<List<Cell>> stored, Change change) {
    this.definition = definition;
    this.change = change;
    definition.uniqueKeys().forEach(key -> uniqueValues.put(key, new HashSet<>()));
    if (change.action() != Change.Action.TRUNCATE) {
      stored.forEach(this::insert);
    }
  }

  List<List<Cell>> rows() {
    return rows.stream().filter(Objects::nonNull).toList();
  }

  /** The values are those of the change's columns. */
  void apply(List<Cell> values) {
    List<Cell> key = keyOf(values, change.key().stream().map(change.columns()::indexOf).toList());
    List<Integer> found =
        positionsByKey.getOrDefault(key, List.of()).stream()
            .filter(at -> rows.get(at) != null)
            .toList();
    if (found.isEmpty()) {
      switch (change.action()) {
        case INSERT, UPSERT, IGNORE -> insert(definition.row(null, change.columns(), values));
        case AMEND -> throw new BadRowException(Change.NO_ROW_TO_AMEND);
        case DELETE_ONE -> throw new BadRowException(Change.NO_EQUAL_ROW);
        default -> {}
      }
    } else if (change.action() == Change.Action.DELETE_ONE) {
      replace(found.get(0), null);
    } else if (change.action() != Change.Action.IGNORE) {
      for (int at : found) {
        if (supersedes(values, rows.get(at))) {
          replace(
              at,
              change.action() == Change.Action.DELETE
                  ? null
                  : definition.row(rows.get(at), change.columns(), values));
        }
      }
    }
  }

  private boolean supersedes(List<Cell> values, List<Cell> stored) {
    Integer version = change.version();
    if (version == null || stored.get(version) == null) {
      return true;
    }
    Cell offered = values.get(change.columns().indexOf(version));
    if (offered == null) {
      return false;
    }
    int order =
        Cell.order(definition.columns().get(version).type())
            .compare(offered.text(), stored.get(version).text());
    return order > 0 || (order == 0 && change.isDelete());
  }

  private void insert(List<Cell> row) {
    rows.add(null);
    replace(rows.size() - 1, row);
    if (!change.key().isEmpty()) {
      positionsByKey
          .computeIfAbsent(keyOf(row, change.key()), key -> new ArrayList<>())
          .add(rows.size() - 1);
    }
  }

  private void replace(int at, List<Cell> row) {
    List<Cell> old = rows.set(at, row);
    uniqueValues.forEach(
        (key, taken) -> {
          if (old != null) {
            taken.remove(keyOf(old, key.columns()));
          }
          List<Cell> value = row == null ? null : keyOf(row, key.columns());
          if (value != null
              && (key.nullsAreEqual() || !value.contains(null))
              && !taken.add(value)) {
            throw new BadRowException(
                null, Reason.plain("duplicate key"), BadRowException.Conflict.KEY);
          }
        });
  }

  private static List<Cell> keyOf(List<Cell> row, List<Integer> columns) {
    return columns.stream().map(row::get).map(cell -> cell == null ? null : cell.asKey()).toList();
  }
}
