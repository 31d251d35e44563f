package io.penstock.stores.iceberg.keys;

import io.penstock.spi.bytes.ByteSink;
import io.penstock.spi.failure.FatalException;
import io.penstock.spi.row.Value;
import io.penstock.stores.iceberg.read.FilePiece;
import io.penstock.stores.iceberg.read.RecordValues;
import io.penstock.stores.iceberg.read.TableReader;
import java.io.IOException;
import java.util.List;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.deletes.PositionDeleteIndex;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.types.Types.NestedField;

/** A data file whose keys are in the index, and which of its rows have been deleted since. */
final class IndexedFile {
  /** What entries know it by. A number is never used again. */
  final int number;

  /** The pieces that have rows, by the position of their first. */
  private final NavigableMap<Long, Integer> pieceStarts = new ConcurrentSkipListMap<>();

  /** Its rows may be read outside the turn in which they were found. */
  private volatile FileScanTask task;

  private PositionDeleteIndex deleted;

  IndexedFile(int number, FileScanTask task, TableReader reader) throws IOException {
    if (task.file().recordCount() > Integer.MAX_VALUE) {
      throw new FatalException(
          "A data file has more than 2^31 rows, so its keys cannot be indexed. Rewrite it as smaller files.");
    }
    this.number = number;
    this.task = task;
    this.deleted = reader.deletedRows(task, task.deletes());
  }

  static int numberIn(long location) {
    return (int) (location >>> Integer.SIZE);
  }

  static int positionIn(long location) {
    return (int) location;
  }

  FileScanTask task() {
    return task;
  }

  String location() {
    return task.file().location();
  }

  long liveRows() {
    return task.file().recordCount() - deleted.cardinality();
  }

  /** Whether none of these rows is deleted. */
  boolean hasLive(PositionDeleteIndex rows) {
    return TableReader.union(deleted, rows).cardinality()
        == deleted.cardinality() + rows.cardinality();
  }

  PositionDeleteIndex deleted() {
    return deleted;
  }

  /**
   * Takes the file's state in another snapshot.
   *
   * @return false if a deleted row is back, as after a rollback; its entry may be gone
   */
  boolean follow(FileScanTask now, TableReader reader) throws IOException {
    // A file has one vector at most, so the location of the Puffin file identifies it.
    Set<String> known =
        task.deletes().stream().map(DeleteFile::location).collect(Collectors.toSet());
    List<DeleteFile> added =
        now.deletes().stream().filter(file -> !known.contains(file.location())).toList();
    if (now.deletes().size() - added.size() < known.size()) {
      // A vector or a compaction has replaced some of the delete files.
      PositionDeleteIndex all = reader.deletedRows(now, now.deletes());
      if (TableReader.union(all, deleted).cardinality() > all.cardinality()) {
        return false;
      }
      deleted = all;
    } else if (!added.isEmpty()) {
      deleted.merge(reader.deletedRows(now, added));
    }
    task = now;
    return true;
  }

  /** Gives the key of each row that is not deleted. Returns false if it was told to stop. */
  boolean scan(TableReader reader, List<NestedField> key, Keys keys) throws IOException {
    Value[] values = ChangeRows.newValues(key.size());
    int[] slots = IntStream.range(0, key.size()).toArray();
    ByteSink bytes = new ByteSink(2 * KeyBytes.MAX_LENGTH);
    List<FilePiece> pieces = FilePiece.allOf(task);
    for (int piece = 0; piece < pieces.size(); piece++) {
      try (CloseableIterable<Record> records = reader.records(pieces.get(piece), key)) {
        boolean isFirst = true;
        for (Record record : records) {
          long position = TableReader.positionOf(record);
          if (isFirst) {
            pieceStarts.put(position, piece);
            isFirst = false;
          }
          if (!deleted.isDeleted(position)) {
            for (int i = 0; i < values.length; i++) {
              RecordValues.FOR_WRITING.set(key.get(i).type(), record.get(i), values[i]);
            }
            bytes.truncate(0);
            KeyBytes.write(values, slots, bytes);
            if (!keys.take(bytes, ((long) number << Integer.SIZE) | position)) {
              return false;
            }
          }
        }
      }
    }
    return true;
  }

  /** The number, among {@link FilePiece#allOf}, of the piece that holds a row. */
  int pieceOf(long position) {
    return Objects.requireNonNull(pieceStarts.floorEntry(position)).getValue();
  }

  interface Keys {
    /** Takes a key after its length, which it may change, and returns whether to go on. */
    boolean take(ByteSink key, long location);
  }
}
