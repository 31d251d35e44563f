package io.penstock.stores.iceberg.keys;

import io.penstock.spi.failure.BadRowException;
import io.penstock.spi.store.Change;
import io.penstock.spi.store.Change.Action;
import io.penstock.stores.iceberg.read.TableReader;
import java.io.IOException;
import java.util.BitSet;

/** Finds out whether the latest changes that need a row will find one. */
final class RowsNeeded implements Replay.Outcomes {
  private final ChangeSpool spool;
  private final int from;
  private final BitSet doubtfulKeys = new BitSet();
  private final Replay replay;

  /** The changes from this number on are checked. */
  RowsNeeded(ChangeSpool spool, int from) {
    this.spool = spool;
    this.from = from;
    this.replay = new Replay(spool, from);
    Histories histories = spool.histories();
    for (int change = from; change < spool.size(); change++) {
      if (spool.kindOf(change).needsRow()) {
        int previous = histories.previousOf(change);
        if (previous < spool.first() || !spool.kindOf(previous).leavesRow()) {
          doubtfulKeys.set(histories.keyOf(change));
        }
      }
    }
  }

  /** Whether the batch's earlier changes are enough to show it. */
  boolean areSure() {
    return doubtfulKeys.isEmpty();
  }

  void lookUp(KeyIndex index) {
    KeyList keys = spool.histories().keys();
    int[] probes = keys.sorted(doubtfulKeys);
    index.find(
        keys, probes, (probe, file, position) -> replay.addStored(probes[probe], file, position));
  }

  /**
   * @throws BadRowException if one finds no row
   */
  void require(TableReader reader, Runnable progress) throws IOException {
    doubtfulKeys.stream().forEach(replay::add);
    replay.run(reader, ChangeKind::columnsGuardingDelete, progress, this);
  }

  @Override
  public void take(KeyRows rows) {}

  @Override
  public void refused(int change) {
    if (change < from) {
      throw Resolution.rowIsGone(spool);
    }
    throw spool.kindOf(change).action() == Action.AMEND
        ? new BadRowException(Change.NO_ROW_TO_AMEND)
        : new BadRowException(Change.NO_EQUAL_ROW);
  }
}
