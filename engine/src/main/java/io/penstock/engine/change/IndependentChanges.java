package io.penstock.engine.change;

import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The changes to a table in which different keys have nothing to do with each other. They are
 * applied in rounds: each key's first change, then each key's second, and so on. Folding leaves
 * most keys with one.
 */
final class IndependentChanges {
  private final @Nullable Folding folding;

  /** Each key's last change, from which the earlier ones hang. */
  private final Map<BufferedChange, BufferedChange> lastChanges = new LinkedHashMap<>();

  IndependentChanges(@Nullable Folding folding) {
    this.folding = folding;
  }

  /** Adds a change, and returns whether it is the first to its key. */
  boolean add(BufferedChange row) {
    BufferedChange earlier = lastChanges.putIfAbsent(row, row);
    if (earlier == null) {
      return true;
    }
    BufferedChange last = row;
    while (earlier != null && folding != null) {
      BufferedChange folded = folding.fold(earlier, last);
      if (folded == null) {
        break;
      }
      last = folded;
      earlier = earlier.previous;
    }
    last.previous = earlier;
    lastChanges.put(row, last);
    return false;
  }

  /** Sends the changes added so far, and forgets them. */
  void drain(ChangePackets packets) {
    List<Map<ChangeKind, List<BufferedChange>>> rounds = new ArrayList<>();
    List<BufferedChange> history = new ArrayList<>();
    for (BufferedChange last : lastChanges.values()) {
      history.clear();
      for (BufferedChange row = last; row != null; row = row.previous) {
        history.add(row);
      }
      Collections.reverse(history);
      for (int round = 0; round < history.size(); round++) {
        if (round == rounds.size()) {
          rounds.add(new LinkedHashMap<>());
        }
        BufferedChange row = history.get(round);
        rounds.get(round).computeIfAbsent(row.kind, kind -> new ArrayList<>()).add(row);
      }
    }
    lastChanges.clear();
    rounds.forEach(round -> round.values().forEach(packets::send));
  }
}
