package io.penstock.engine.change;

import io.penstock.spi.store.Change;
import java.util.HashSet;
import java.util.Set;

/**
 * Changes that must keep their order, across tables too. Only neighbours of one kind share a packet
 * and, in most stores, only if their keys are known to differ.
 */
final class OrderedChanges {
  private final ChangePackets packets;
  private final ChangeList run;
  private Set<KeyHistory> keys = new HashSet<>();
  private boolean keysMayRepeat;
  private boolean exactKey;

  OrderedChanges(SpanChanges span, ChangePackets packets) {
    this.run = new ChangeList(span);
    this.packets = packets;
  }

  void add(BufferedChange row) {
    if (!run.isEmpty()
        && (run.get(0).kind() != row.kind()
            || !(keysMayRepeat || (exactKey && keys.add(row.key()))))) {
      drain();
    }
    if (run.isEmpty()) {
      keysMayRepeat =
          row.kind().keyColumns == 0
              || row.kind().action() == Change.Action.DELETE_ONE
              || row.kind().table.appliesRowsInTurn();
      exactKey = row.kind().hasExactKey();
      keys.add(row.key());
    }
    run.add(row);
  }

  void drain() {
    if (!run.isEmpty()) {
      packets.sendInOrder(run);
      run.clear();
      // Clearing a set costs as much as its largest size ever, and most runs are short.
      keys = new HashSet<>();
    }
  }
}
