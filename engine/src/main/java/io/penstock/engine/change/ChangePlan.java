package io.penstock.engine.change;

import io.penstock.spi.store.Change;
import io.penstock.spi.store.Change.Action;
import io.penstock.spi.store.KeyedTable;
import io.penstock.spi.store.Packet;
import io.penstock.spi.store.TableName;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Turns the changes of one span into as few packets as give the result of applying them one by one.
 * Every store that changes rows by key gets its packets from here.
 */
public final class ChangePlan {
  /** Fewer changes say little about a stream, and gain little from any shortcut. */
  private static final int MIN_ROWS_TO_JUDGE = 500;

  private static final int MAX_KINDS = 500;

  private static final class TableChanges {
    final KeyedTable table;
    final Map<Change, ChangeKind> kinds = new HashMap<>();
    @Nullable IndependentChanges independent;
    int rows;
    boolean couldAllBeNew = true;

    TableChanges(KeyedTable table) {
      this.table = table;
    }

    ChangeKind kindOf(Change change) {
      return kinds.computeIfAbsent(change, key -> new ChangeKind(table, change));
    }

    boolean hasCrossRowDependencies() {
      return kinds.keySet().stream()
          .anyMatch(change -> table.hasCrossRowDependencies(change.key()));
    }

    boolean mayFold() {
      return !table.checksValues()
          && kinds.keySet().stream()
              .allMatch(
                  change ->
                      change.columns().stream()
                          .allMatch(c -> change.key().contains(c) || table.isUpdatable(c)));
    }

    /** Whether all changes have one key, which we can compare, and touch nothing but its row. */
    boolean hasIndependentKeys() {
      List<ChangeKind> keyed =
          kinds.values().stream().filter(kind -> kind.action() != Action.TRUNCATE).toList();
      return keyed.stream().map(kind -> kind.change.key()).distinct().count() == 1
          && keyed.stream()
              .allMatch(
                  kind ->
                      kind.action() != Action.INSERT
                          && kind.action() != Action.DELETE_ONE
                          && kind.hasExactKey()
                          && !table.hasCrossRowDependencies(kind.change.key()));
    }
  }

  private final Map<TableName, TableChanges> tables = new LinkedHashMap<>();
  private final List<BufferedChange> rows = new ArrayList<>();

  /** Takes the changes among a block's packets, and passes the other packets on. */
  public void add(List<Packet> packets, Consumer<Packet> others) {
    int blockStart = rows.size();
    for (Packet packet : packets) {
      if (packet instanceof ChangePacket changes) {
        KeyedTable table = changes.kind().table;
        TableChanges ofTable =
            tables.computeIfAbsent(table.name(), name -> new TableChanges(table));
        ChangeKind kind = ofTable.kindOf(changes.kind().change);
        for (BufferedChange row : changes.rows()) {
          row.kind = row.kind == changes.kind() ? kind : ofTable.kindOf(row.kind.change);
        }
        rows.addAll(changes.rows());
      } else {
        others.accept(packet);
      }
    }
    rows.subList(blockStart, rows.size()).sort(Comparator.comparingLong(row -> row.number));
  }

  /**
   * Whether it has so many sets of columns, each needing statements of its own, that it should end.
   */
  public boolean isCrowded() {
    return tables.values().stream().mapToInt(table -> table.kinds.size()).sum() > MAX_KINDS;
  }

  public boolean changes(TableName table) {
    return tables.containsKey(table);
  }

  public boolean changesDependentRows() {
    return tables.values().stream().anyMatch(TableChanges::hasCrossRowDependencies);
  }

  /**
   * Sends the packets, in the order in which the store must apply them.
   *
   * @return the tables that got many rows, all of which might have been plain inserts
   */
  public Set<TableName> send(Consumer<Packet> store) {
    ChangePackets packets = new ChangePackets(store);
    OrderedChanges ordered = new OrderedChanges(packets);
    for (TableChanges changes : tables.values()) {
      if (changes.hasIndependentKeys()) {
        changes.independent =
            new IndependentChanges(changes.mayFold() ? new Folding(changes::kindOf) : null);
      }
    }
    TableChanges changes = null;
    for (BufferedChange row : rows) {
      if (changes == null || changes.table != row.kind.table) {
        changes = Objects.requireNonNull(tables.get(row.kind.table.name()));
      }
      Action action = row.kind.action();
      changes.rows++;
      changes.couldAllBeNew &=
          action == Action.UPSERT || action == Action.IGNORE || action == Action.INSERT;
      changes.couldAllBeNew &= place(row, changes.independent, ordered, packets);
    }
    ordered.drain();
    Set<TableName> mostlyNew = new HashSet<>();
    tables.forEach(
        (name, table) -> {
          if (table.independent != null) {
            table.independent.drain(packets);
          }
          if (table.couldAllBeNew && table.rows >= MIN_ROWS_TO_JUDGE) {
            mostlyNew.add(name);
          }
        });
    return mostlyNew;
  }

  /** Returns false if the row's key is known to repeat. */
  private static boolean place(
      BufferedChange row,
      @Nullable IndependentChanges independent,
      OrderedChanges ordered,
      ChangePackets packets) {
    if (independent == null) {
      return ordered.add(row);
    }
    if (row.kind.action() != Action.TRUNCATE) {
      return independent.add(row);
    }
    independent.drain(packets);
    packets.send(List.of(row));
    return true;
  }
}
