package io.penstock.stores.iceberg.keys;

import io.penstock.spi.bytes.ByteSink;
import io.penstock.spi.row.Value;
import io.penstock.spi.store.Change;
import io.penstock.spi.store.Change.Action;
import io.penstock.storage.filesystem.Scratch;
import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * A batch's changes to one table, in a temporary file. They are known by their numbers, from 0 in
 * the order in which they were sent. All that have key columns have the same ones.
 */
final class ChangeSpool implements Closeable {
  /** A change's kind, and what it takes at the commit to sort its key and to note its rows. */
  private static final int BYTES_PER_CHANGE = 24;

  /** A kind holds lists of columns, and each span brings its own. */
  private static final int BYTES_PER_KIND = 256;

  private static final int READ_BYTES = 1 << 18;

  /** Takes changes. The values last until the next call. */
  interface Rows {
    void take(ChangeKind kind, Value[] values, int bytes) throws IOException;
  }

  /** A state to go back to. */
  record Mark(int size, int first, List<Integer> key) {}

  final ChangeableTable table;
  private final Scratch file;
  private final Map<Change, Integer> kindNumbers = new HashMap<>();
  private final List<ChangeKind> kinds = new ArrayList<>();

  /** Where each change begins in the file. */
  private long[] offsets = new long[16];

  /** Numbers, because the collector would scan an array of references again and again. */
  private int[] kindOfChange = new int[16];

  private int size;

  /** Both are empty while there are only inserts. */
  private List<Integer> key = List.of();

  private Histories histories = new Histories();
  private int first;

  ChangeSpool(ChangeableTable table, Path folder) throws IOException {
    this.table = table;
    this.file = new Scratch(folder);
  }

  void add(ChangeRows packet) throws IOException {
    ChangeKind kind = packet.kind;
    int kindNumber = kindNumbers.computeIfAbsent(kind.change(), unused -> kinds.size());
    if (kindNumber == kinds.size()) {
      kinds.add(kind);
    }
    if (key.isEmpty() && !kind.change().key().isEmpty()) {
      key = kind.change().key();
      BitSet all = new BitSet();
      all.set(0, size());
      forEach(all, (earlier, values, bytes) -> addToHistories(earlier, values));
    }
    byte[] rows = packet.bytes.array();
    Value[] values = ChangeRows.newValues(kind.change().columns().size());
    for (int at = 0; at < packet.bytes.size(); at += ChangeRows.lengthOf(rows, at)) {
      if (size() == offsets.length) {
        offsets = Arrays.copyOf(offsets, size() + size() / 2);
        kindOfChange = Arrays.copyOf(kindOfChange, offsets.length);
      }
      offsets[size()] = file.size() + at;
      kindOfChange[size++] = kindNumber;
      if (!kind.change().key().isEmpty()) {
        histories.add(rows, ChangeRows.keyAt(at));
      } else if (!key.isEmpty()) {
        ChangeRows.read(rows, at, values);
        addToHistories(kind, values);
      }
    }
    file.append(rows, 0, packet.bytes.size());
    if (kind.action() == Action.TRUNCATE) {
      first = size();
    }
  }

  Mark mark() {
    return new Mark(size(), first, key);
  }

  void rollBack(Mark mark) {
    size = mark.size();
    first = mark.first();
    key = mark.key();
    if (key.isEmpty()) {
      histories = new Histories();
    }
    histories.truncate(mark.size());
  }

  int size() {
    return size;
  }

  /** The number of the first change after the last truncation of the table. */
  int first() {
    return first;
  }

  boolean truncates() {
    return first > 0;
  }

  List<Integer> key() {
    return key;
  }

  Histories histories() {
    return histories;
  }

  long diskBytes() {
    return file.size();
  }

  long heldBytes() {
    return histories.heldBytes()
        + (long) Long.BYTES * offsets.length
        + (long) BYTES_PER_CHANGE * size()
        + (long) BYTES_PER_KIND * kinds.size();
  }

  ChangeKind kindOf(int change) {
    return kinds.get(kindOfChange[change]);
  }

  /**
   * A key's changes in their order. It leaves out those that a later one overwrites, unless they
   * come at or after this number.
   */
  int[] historyOf(int keyNumber, int keptFrom) {
    int length = 0;
    int change = histories.lastOf(keyNumber);
    for (; change >= first; change = histories.previousOf(change)) {
      length++;
      if (change <= keptFrom && kindOf(change).overwrites()) {
        break;
      }
    }
    int[] history = new int[length];
    for (change = histories.lastOf(keyNumber); length > 0; change = histories.previousOf(change)) {
      history[--length] = change;
    }
    return history;
  }

  /** The change's values, which are its caller's to keep. */
  Value[] valuesOf(int change) throws IOException {
    Value[] values = ChangeRows.newValues(kindOf(change).change().columns().size());
    ChangeRows.read(read(change, 0, new byte[0]), 0, values);
    return values;
  }

  /** Gives the chosen changes in their order. */
  void forEach(BitSet chosen, Rows rows) throws IOException {
    Value[] values = ChangeRows.newValues(table.columns().size());
    byte[] window = {};
    long start = 0;
    for (int change = chosen.nextSetBit(0); change >= 0; change = chosen.nextSetBit(change + 1)) {
      if (endOf(change) > start + window.length) {
        window = read(change, READ_BYTES, window);
        start = offsets[change];
      }
      int at = (int) (offsets[change] - start);
      ChangeRows.read(window, at, values);
      rows.take(kindOf(change), values, ChangeRows.lengthOf(window, at));
    }
  }

  @Override
  public void close() throws IOException {
    file.close();
  }

  /** An insert has no key of its own, and gets that of the other changes. */
  private void addToHistories(ChangeKind insert, Value[] values) {
    Value[] keyValues = new Value[key.size()];
    for (int i = 0; i < keyValues.length; i++) {
      int slot = insert.change().columns().indexOf(key.get(i));
      keyValues[i] = slot < 0 ? table.defaultOf(key.get(i)) : values[slot];
    }
    ByteSink bytes = new ByteSink(KeyBytes.MAX_LENGTH);
    KeyBytes.write(keyValues, IntStream.range(0, keyValues.length).toArray(), bytes);
    histories.add(bytes.array(), 0);
  }

  /** It may be too far, as changes that were rolled back stay in the file. */
  private long endOf(int change) {
    return change + 1 < size() ? offsets[change + 1] : file.size();
  }

  /** Reads from a change's start to its end or beyond. It may use the spare array. */
  private byte[] read(int change, int wanted, byte[] spare) throws IOException {
    long start = offsets[change];
    int length =
        Math.toIntExact(Math.max(endOf(change) - start, Math.min(wanted, file.size() - start)));
    byte[] bytes = spare.length == length ? spare : new byte[length];
    if (file.from(start).readNBytes(bytes, 0, length) < length) {
      throw new EOFException("The temporary file of a batch is cut short");
    }
    return bytes;
  }
}
