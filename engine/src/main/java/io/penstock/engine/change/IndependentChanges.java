package io.penstock.engine.change;

import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The changes to a table in which different keys have nothing to do with each other. They are
 * applied in waves: each key's first change, then each key's second, and so on. Folding leaves most
 * keys with one.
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
  void drain(ChangePackets steps) {
    List<Map<ChangeKind, List<BufferedChange>>> waves = new ArrayList<>();
    List<BufferedChange> history = new ArrayList<>();
    for (BufferedChange last : lastChanges.values()) {
      history.clear();
      for (BufferedChange row = last; row != null; row = row.previous) {
        history.add(row);
      }
      Collections.reverse(history);
      for (int wave = 0; wave < history.size(); wave++) {
        if (wave == waves.size()) {
          waves.add(new LinkedHashMap<>());
        }
        BufferedChange row = history.get(wave);
        waves.get(wave).computeIfAbsent(row.kind, kind -> new ArrayList<>()).add(row);
      }
    }
    lastChanges.clear();
    waves.forEach(wave -> wave.values().forEach(steps::send));
  }
}
