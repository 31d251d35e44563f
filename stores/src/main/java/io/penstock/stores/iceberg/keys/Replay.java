package io.penstock.stores.iceberg.keys;

import io.penstock.spi.failure.FatalException;
import io.penstock.spi.row.Value;
import io.penstock.stores.iceberg.read.FilePiece;
import io.penstock.stores.iceberg.read.RecordValues;
import io.penstock.stores.iceberg.read.TableReader;
import java.io.IOException;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;

/**
 * Applies the changes of some keys, one by one, to their stored rows. Those are read file by file,
 * and each key is finished as soon as its last row is read, so few rows are held at once.
 */
final class Replay {
  /** Takes what became of each key. */
  interface Outcomes {
    void take(KeyRows rows) throws IOException;

    /** This change needed a row and found none. */
    void refused(int change);
  }

  private final ChangeSpool spool;
  private final int keptFrom;
  private final BitSet keys = new BitSet();

  /** For each file, positions in the high half and keys in the low half. */
  private final Map<IndexedFile, LongStream.Builder> wanted = new LinkedHashMap<>();

  private final BitSet withStored = new BitSet();

  /** The few keys that have several stored rows, and how many beyond the first. */
  private final Map<Integer, Integer> duplicates = new HashMap<>();

  private final Map<Integer, KeyRows> partlyRead = new HashMap<>();

  /** The changes from this number on are applied even if later ones overwrite them. */
  Replay(ChangeSpool spool, int keptFrom) {
    this.spool = spool;
    this.keptFrom = keptFrom;
  }

  void add(int key) {
    keys.set(key);
  }

  void addStored(int key, IndexedFile file, int position) {
    keys.set(key);
    if (withStored.get(key)) {
      duplicates.merge(key, 1, Integer::sum);
    }
    withStored.set(key);
    wanted
        .computeIfAbsent(file, first -> LongStream.builder())
        .add(((long) position << Integer.SIZE) | key);
  }

  /**
   * It can be run once.
   *
   * @param reads gives the columns of a stored row that a change needs
   */
  void run(
      TableReader reader, Function<ChangeKind, BitSet> reads, Runnable progress, Outcomes outcomes)
      throws IOException {
    for (int key = keys.nextSetBit(0); key >= 0; key = keys.nextSetBit(key + 1)) {
      if (!withStored.get(key)) {
        finish(key, new KeyRows(), outcomes);
      }
    }
    for (Map.Entry<IndexedFile, LongStream.Builder> entry : wanted.entrySet()) {
      IndexedFile file = entry.getKey();
      long[] hits = entry.getValue().build().sorted().toArray();
      int[] columns = columnsFor(hits, reads);
      for (int next = 0; next < hits.length; ) {
        if (columns.length == 0) {
          take(hits[next], rowAt(file, hits[next]), outcomes);
          next++;
        } else {
          progress.run();
          next = readPiece(reader, file, columns, hits, next, outcomes);
        }
      }
    }
    wanted.clear();
  }

  private int[] columnsFor(long[] hits, Function<ChangeKind, BitSet> reads) {
    Set<ChangeKind> kinds = Collections.newSetFromMap(new IdentityHashMap<>());
    for (long hit : hits) {
      for (int change : spool.historyOf((int) hit, keptFrom)) {
        kinds.add(spool.kindOf(change));
      }
    }
    return kinds.stream().map(reads).flatMapToInt(BitSet::stream).distinct().sorted().toArray();
  }

  /** Takes the hits in one piece of a file, and returns the first that lies beyond it. */
  private int readPiece(
      TableReader reader,
      IndexedFile file,
      int[] columns,
      long[] hits,
      int first,
      Outcomes outcomes)
      throws IOException {
    int piece = file.pieceOf(positionIn(hits[first]));
    List<NestedField> fields = IntStream.of(columns).mapToObj(spool.table::fieldOf).toList();
    int next = first;
    try (CloseableIterable<Record> records =
        reader.records(FilePiece.allOf(file.task()).get(piece), fields)) {
      for (Record record : records) {
        if (TableReader.positionOf(record) == positionIn(hits[next])) {
          KeyRows.Row row = rowAt(file, hits[next]);
          for (int i = 0; i < columns.length; i++) {
            row.values[columns[i]] = valueOf(columns[i], record.get(i));
          }
          take(hits[next++], row, outcomes);
          if (next == hits.length || file.pieceOf(positionIn(hits[next])) != piece) {
            return next;
          }
        }
      }
    }
    throw new IOException("A data file no longer has a row that it had when it was indexed");
  }

  private Value valueOf(int column, @Nullable Object stored) {
    NestedField field = spool.table.fieldOf(column);
    if (stored != null && !spool.table.isWritten(column)) {
      throw new FatalException(
          "An update must keep column %s of table %s, but Penstock cannot write its type %s. Set partial.updates=false to store null instead."
              .formatted(field.name(), spool.table.name(), field.type()));
    }
    Value value = new Value();
    RecordValues.FOR_WRITING.set(field.type(), stored, value);
    return value;
  }

  private KeyRows.Row rowAt(IndexedFile file, long hit) {
    return new KeyRows.Row(spool.table.columns().size(), file, positionIn(hit));
  }

  private void take(long hit, KeyRows.Row row, Outcomes outcomes) throws IOException {
    int key = (int) hit;
    KeyRows rows = Objects.requireNonNullElseGet(partlyRead.remove(key), KeyRows::new);
    rows.addStored(row);
    if (rows.storedCount() > duplicates.getOrDefault(key, 0)) {
      finish(key, rows, outcomes);
    } else {
      partlyRead.put(key, rows);
    }
  }

  private void finish(int key, KeyRows rows, Outcomes outcomes) throws IOException {
    for (int change : spool.historyOf(key, keptFrom)) {
      if (!rows.apply(spool.kindOf(change), spool.valuesOf(change))) {
        outcomes.refused(change);
      }
    }
    outcomes.take(rows);
  }

  private static int positionIn(long hit) {
    return (int) (hit >>> Integer.SIZE);
  }
}
