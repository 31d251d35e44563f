package io.penstock.stores.iceberg.export;

import io.penstock.spi.export.RowStream;
import io.penstock.spi.row.Row;
import io.penstock.stores.iceberg.catalog.Warehouse;
import io.penstock.stores.iceberg.read.FilePiece;
import io.penstock.stores.iceberg.read.RecordValues;
import io.penstock.stores.iceberg.read.TableReader;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.deletes.PositionDeleteIndex;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;

/** The rows of one snapshot between two places, without the deleted ones. */
final class SnapshotRows implements RowStream, Closeable {
  private final Warehouse warehouse;
  private final TableReader reader;
  private final List<FilePiece> pieces;
  private final Place first;
  private final Place last;
  private final List<NestedField> fields = new ArrayList<>();

  /** For each slot, its index among the fields, or else -1 and its index in a place. */
  private final int[] fieldOfSlot;

  private final int[] partOfSlot;

  private int piece;
  private @Nullable FileScanTask file;
  private PositionDeleteIndex deleted = TableReader.noPositions();
  private CloseableIterable<Record> open = CloseableIterable.empty();
  private Iterator<Record> records = Collections.emptyIterator();

  /** Both places are included. */
  SnapshotRows(
      Warehouse warehouse,
      TableReader reader,
      List<FilePiece> pieces,
      IcebergRelation relation,
      List<String> columns,
      Place first,
      Place last) {
    this.warehouse = warehouse;
    this.reader = reader;
    this.pieces = pieces;
    this.first = first;
    this.last = last;
    this.piece = first.piece() - 1;
    relation.columns().stream()
        .filter(field -> columns.contains(field.name()))
        .forEach(fields::add);
    List<String> names = fields.stream().map(NestedField::name).toList();
    fieldOfSlot = columns.stream().mapToInt(names::indexOf).toArray();
    partOfSlot = columns.stream().mapToInt(IcebergRelation.PLACE::indexOf).toArray();
  }

  @Override
  public boolean next(Row row) {
    return warehouse.calling(() -> advance(row));
  }

  @Override
  public void close() throws IOException {
    records = Collections.emptyIterator();
    open.close();
  }

  private boolean advance(Row row) throws IOException {
    while (records.hasNext() || startNextPiece()) {
      Record record = records.next();
      long position = TableReader.positionOf(record);
      if (piece == last.piece() && position > last.row()) {
        close();
      } else if ((piece > first.piece() || position >= first.row())
          && !deleted.isDeleted(position)) {
        fill(row, record, new Place(first.snapshot(), piece, position));
        return true;
      }
    }
    return false;
  }

  private void fill(Row row, Record record, Place place) {
    for (int slot = 0; slot < fieldOfSlot.length; slot++) {
      int field = fieldOfSlot[slot];
      if (field < 0) {
        row.value(slot).setLong(place.part(partOfSlot[slot]));
      } else {
        RecordValues.FOR_EXPORT.set(fields.get(field).type(), record.get(field), row.value(slot));
      }
    }
  }

  /** Moves to the next piece that has rows, if the range has one. */
  private boolean startNextPiece() throws IOException {
    do {
      close();
      if (piece >= Math.min(last.piece(), pieces.size() - 1)) {
        return false;
      }
      FilePiece next = pieces.get(++piece);
      if (!next.task().equals(file)) {
        file = next.task();
        deleted = reader.deletedRows(next.task(), next.task().deletes());
      }
      open = reader.records(next, fields);
      records = open.iterator();
    } while (!records.hasNext());
    return true;
  }
}
