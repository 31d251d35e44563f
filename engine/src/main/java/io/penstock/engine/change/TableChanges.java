package io.penstock.engine.change;

import io.penstock.spi.row.Value;
import io.penstock.spi.store.Change;
import io.penstock.spi.store.Change.Action;
import io.penstock.spi.store.KeyedTable;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A span's changes to one table. */
final class TableChanges {
  final KeyedTable table;

  /** Empty until the span ends. */
  ChangeList rows = new ChangeList(SpanChanges.empty());

  /** How many of its changes screening has withdrawn. */
  int refused;

  /** Whether all its changes keep their order, among those of other such tables too. */
  boolean isOrdered;

  /** Whether its checks have been run, so that a change which is vouched for can be folded away. */
  boolean isScreened;

  private final Map<Change, ChangeKind> kinds = new LinkedHashMap<>();
  private int size;
  private int keys;
  private boolean mayAllBeNew = true;

  TableChanges(KeyedTable table) {
    this.table = table;
  }

  ChangeKind kindOf(Change change) {
    return kinds.computeIfAbsent(change, key -> new ChangeKind(table, change));
  }

  Collection<ChangeKind> kinds() {
    return kinds.values();
  }

  /** Notes changes that {@link #rows} will get when the span ends. */
  void expect(ChangePacket packet) {
    packet.distinctKinds().forEach(kind -> kindOf(kind.change));
    size += packet.rows();
  }

  /** Joins its {@link #rows} into the histories of their keys. */
  void groupByKey() {
    boolean hasKeys = kinds().stream().anyMatch(kind -> kind.keyColumns > 0);
    ValueIndex firstOfKey = new ValueIndex(hasKeys ? size : 0);
    for (BufferedChange row : rows) {
      if (!row.joinKey(firstOfKey)) {
        keys++;
      }
      mayAllBeNew &= row.kind().mayBeTriedAsInserts;
    }
  }

  /** Lets go of its changes, and keeps their counts. */
  void release() {
    rows = new ChangeList(SpanChanges.empty());
  }

  int size() {
    return size;
  }

  boolean hasRepeatedKeys() {
    return keys < size;
  }

  /** Whether all its changes might as well have been plain inserts. */
  boolean mayAllBeNew() {
    return mayAllBeNew && !hasRepeatedKeys();
  }

  boolean has(Action action) {
    return kinds().stream().anyMatch(kind -> kind.action() == action);
  }

  /**
   * The key of all its changes but truncations, which is empty for inserts; null if they differ.
   */
  @Nullable List<Integer> key() {
    List<List<Integer>> keys =
        kinds.keySet().stream()
            .filter(change -> change.action() != Action.TRUNCATE)
            .map(Change::key)
            .distinct()
            .toList();
    return keys.size() == 1 && !has(Action.DELETE_ONE) ? keys.get(0) : null;
  }

  boolean hasCrossRowDependencies() {
    return kinds.keySet().stream().anyMatch(change -> table.hasCrossRowDependencies(change.key()));
  }

  /** Whether it has triggers or foreign keys. */
  boolean reachesOtherTables() {
    return table.hasCrossRowDependencies(List.of());
  }

  /** Whether changes to different keys are known, with no query, to be unrelated. */
  boolean hasIndependentKeys() {
    return key() != null
        && !hasCrossRowDependencies()
        && kinds().stream().allMatch(ChangeKind::hasExactKey);
  }

  /** An array to read its changes' values into. */
  Value[] newValues() {
    return table.columns().stream().map(column -> new Value()).toArray(Value[]::new);
  }

  /** Folds and sends the changes that need not keep their order. */
  void sendSets(SpanChanges span, ChangePackets packets) {
    boolean mayFold =
        (isScreened || !table.checksValues()) && kinds().stream().allMatch(ChangeKind::mayBeFolded);
    Folding folding = new Folding(this);
    ChangeList changed = new ChangeList(span);
    for (BufferedChange row : rows) {
      KeyHistory history = row.key();
      if (row.kind().action() == Action.TRUNCATE) {
        sendRounds(span, changed, packets);
        ChangeList truncation = new ChangeList(span);
        truncation.add(row);
        packets.sendInOrder(truncation);
      } else if (!row.isRefused() && !history.isOrdered()) {
        row.follow(history.last());
        if (row.previous() == null) {
          changed.add(row);
        }
        history.endWith(mayFold ? folding.fold(row) : row);
      }
    }
    sendRounds(span, changed, packets);
  }

  /**
   * Sends each key's first change, then each key's second, and so on. Most have just one.
   *
   * @param changed one change of each key
   */
  private void sendRounds(SpanChanges span, ChangeList changed, ChangePackets packets) {
    if (maySort()) {
      changed.sortByKey();
    }
    List<Map<ChangeKind, ChangeList>> rounds = new ArrayList<>();
    Deque<BufferedChange> chain = new ArrayDeque<>();
    for (BufferedChange any : changed) {
      KeyHistory history = any.key();
      for (BufferedChange row = history.last(); row != null; row = row.previous()) {
        chain.push(row);
      }
      history.endWith(null);
      for (int round = 0; !chain.isEmpty(); round++) {
        if (round == rounds.size()) {
          rounds.add(new LinkedHashMap<>());
        }
        BufferedChange row = chain.pop();
        rounds.get(round).computeIfAbsent(row.kind(), kind -> new ChangeList(span)).add(row);
      }
    }
    changed.clear();
    rounds.forEach(round -> round.values().forEach(packets::sendSet));
  }

  /**
   * Writers that lock rows in the order of their keys do not deadlock, and read each page of the
   * index once. But a sequence should number rows as they came.
   */
  private boolean maySort() {
    return !has(Action.INSERT) && kinds().stream().noneMatch(ChangeKind::drawsNumbers);
  }
}
