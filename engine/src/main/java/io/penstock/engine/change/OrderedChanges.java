package io.penstock.engine.change;

import io.penstock.spi.store.Change;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * Changes that must keep their order, across tables too. Only neighbours of one kind whose keys are
 * known to differ share a packet.
 */
final class OrderedChanges {
  private final ChangePackets packets;
  private final List<BufferedChange> run = new ArrayList<>();
  private Set<BufferedChange> keys = new HashSet<>();
  private boolean keyless;
  private boolean exactKey;

  OrderedChanges(ChangePackets packets) {
    this.packets = packets;
  }

  /** Adds a change, and returns false if its key is known to repeat. */
  boolean add(BufferedChange row) {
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
      packets.send(run);
      run.clear();
      // Clearing a set costs as much as its largest size ever, and most runs are short.
      keys = new HashSet<>();
    }
  }
}
