package io.penstock.stores.iceberg.keys;

import io.penstock.spi.bytes.ByteSink;
import io.penstock.spi.failure.OutageException;
import io.penstock.spi.store.Change.Action;
import io.penstock.stores.iceberg.read.TableReader;
import java.io.IOException;
import java.util.BitSet;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;

/** What a batch's changes come to in one snapshot: stored rows to remove, and new rows to add. */
final class Resolution {
  private final ChangeSpool spool;
  private final Replay replay;

  /** The changes whose rows are written just as they came. */
  private final BitSet copied = new BitSet();

  /** The keys whose stored rows matter, and of these the ones whose rows go whatever they hold. */
  private final BitSet sought = new BitSet();

  private final BitSet overwritten = new BitSet();

  /** The keys with a single change, of which the outcome is plain if the key has no row. */
  private final BitSet single = new BitSet();

  private final RowSet removed = new RowSet();

  /** The rows that were found and are not overwritten. */
  private final RowSet consulted = new RowSet();

  private Set<IndexedFile> searchedFiles = Set.of();

  Resolution(ChangeSpool spool) {
    this.spool = spool;
    this.replay = new Replay(spool, spool.size());
    if (spool.key().isEmpty()) {
      copied.set(spool.first(), spool.size());
    }
    for (int key = 0; key < spool.histories().keys().size(); key++) {
      classify(key);
    }
  }

  /** Whether no stored row can bear on it. */
  boolean needsNoIndex() {
    return spool.truncates() || sought.isEmpty();
  }

  /** Whether its new rows are the same in every snapshot. */
  boolean hasFixedRows() {
    return spool.truncates() || sought.equals(overwritten);
  }

  RowSet removed() {
    return removed;
  }

  void lookUp(KeyIndex index) {
    KeyList keys = spool.histories().keys();
    int[] probes = keys.sorted(sought);
    index.find(keys, probes, (probe, file, position) -> found(probes[probe], file, position));
    searchedFiles = Set.copyOf(index.files());
  }

  /** Reads what it must of the stored rows, which completes {@link #removed}. */
  void writeRows(TableReader reader, NewRows out, Runnable progress) throws IOException {
    for (int key = single.nextSetBit(0); key >= 0; key = single.nextSetBit(key + 1)) {
      int change = spool.histories().lastOf(key);
      if (spool.kindOf(change).needsRow()) {
        throw rowIsGone(spool);
      }
      copied.set(change, spool.kindOf(change).mayInsert());
    }
    spool.forEach(copied, out::add);
    replay.run(
        reader,
        ChangeKind::columnsRead,
        progress,
        new Replay.Outcomes() {
          @Override
          public void take(KeyRows rows) throws IOException {
            for (KeyRows.Row row : rows.outdated()) {
              removed.add(Objects.requireNonNull(row.file), row.position);
            }
            for (KeyRows.Row row : rows.toWrite()) {
              out.add(row.values);
            }
          }

          @Override
          public void refused(int change) {
            throw rowIsGone(spool);
          }
        });
  }

  /**
   * Whether it is also right for the snapshot that the index is at now: its rows are still where
   * they were found, and no new file has one of its keys. That is far less work than starting over.
   */
  boolean holdsIn(KeyIndex index, TableReader reader, Runnable progress) throws IOException {
    if (!removed.isLiveIn(index) || !consulted.isLiveIn(index)) {
      return false;
    }
    for (IndexedFile file : index.files()) {
      if (!searchedFiles.contains(file)) {
        progress.run();
        if (index.anyKeyOf(file, reader, this::isSought)) {
          return false;
        }
      }
    }
    searchedFiles = Set.copyOf(index.files());
    return true;
  }

  /** The change was accepted with its span, and can only be rejected if it is read again. */
  static OutageException rowIsGone(ChangeSpool spool) {
    return new OutageException(
        "Another writer has removed a row of table "
            + spool.table.name()
            + " that a record changes");
  }

  private boolean isSought(ByteSink keyBytes) {
    int key = spool.histories().find(keyBytes.array(), 0);
    return key != Histories.NONE && sought.get(key);
  }

  private void classify(int key) {
    int last = spool.histories().lastOf(key);
    if (last < spool.first()) {
      return;
    }
    if (spool.kindOf(last).overwrites()) {
      sought.set(key);
      overwritten.set(key);
      copied.set(last, spool.kindOf(last).mayInsert());
      return;
    }
    int[] history = spool.historyOf(key, spool.size());
    if (IntStream.of(history).allMatch(change -> spool.kindOf(change).action() == Action.INSERT)) {
      IntStream.of(history).forEach(copied::set);
      return;
    }
    sought.set(key);
    overwritten.set(key, spool.kindOf(history[0]).overwrites());
    if (history.length == 1) {
      single.set(key);
    } else {
      replay.add(key);
    }
  }

  private void found(int key, IndexedFile file, int position) {
    if (overwritten.get(key)) {
      removed.add(file, position);
    } else {
      consulted.add(file, position);
      single.clear(key);
      replay.addStored(key, file, position);
    }
  }
}
