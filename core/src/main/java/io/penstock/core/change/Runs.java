package io.penstock.core.change;

import io.penstock.core.store.Change;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * Changes that must keep their order, across tables too. Only neighbours of one kind whose keys are
 * known to differ share a packet.
 */
final class Runs {
  private final Steps steps;
  private final List<KeptRow> run = new ArrayList<>();
  private Set<KeptRow> keys = new HashSet<>();
  private boolean keyless;
  private boolean exactKey;

  Runs(Steps steps) {
    this.steps = steps;
  }

  /** Adds a change, and returns false if its key is known to repeat. */
  boolean add(KeptRow row) {
    if (!run.isEmpty() && run.get(0).kind != row.kind) {
      drain();
    }
    boolean distinct = run.isEmpty() || keyless || (exactKey && keys.add(row));
    if (!distinct) {
      drain();
    }
    if (run.isEmpty()) {
      keyless = row.kind.change.key().isEmpty() || row.kind.action() == Change.Action.DELETE_ONE;
      exactKey = row.kind.hasExactKey();
      keys.add(row);
    }
    run.add(row);
    return distinct || !exactKey;
  }

  void drain() {
    if (!run.isEmpty()) {
      steps.send(run);
      run.clear();
      // Clearing a set costs as much as its largest size ever, and most runs are short.
      keys = new HashSet<>();
    }
  }
}
