package io.penstock.exporter.log;

import io.penstock.exporter.ExportJob;
import io.penstock.exporter.ExportedTable;
import io.penstock.exporter.event.ChangeEncoder;
import io.penstock.exporter.record.Projection;
import io.penstock.exporter.record.RecordBatch;
import io.penstock.exporter.record.RowEncoder;
import io.penstock.spi.export.Relation;
import io.penstock.spi.log.LogChange;
import io.penstock.spi.log.LogSnapshot;
import io.penstock.spi.row.Row;
import java.util.Objects;

/** Encodes the rows of one read of a snapshot as the log's events. */
final class ReadEvents implements RowEncoder {
  private final ChangeEncoder encoder;
  private final LogChange change = new LogChange();

  /** For each column of the change, its slot in a row that is read, or -1. */
  private final int[] slots;

  ReadEvents(ExportJob job, LogSnapshot snapshot, ExportedTable feed, Projection projection) {
    encoder = new ChangeEncoder(job);
    Relation table = snapshot.table(Objects.requireNonNull(feed.selection().table()));
    slots = projection.slotArray(table.names());
    snapshot.describe(change);
    change.start(table, LogChange.Kind.READ, LogChange.Before.NONE, snapshot.address());
  }

  @Override
  public void encode(Row row, RecordBatch batch) {
    for (int i = 0; i < slots.length; i++) {
      if (slots[i] >= 0) {
        change.after().value(i).copyFrom(row.value(slots[i]));
      }
    }
    encoder.encode(change, (topic, key, value, header, bytes) -> batch.add(key, value, bytes));
  }
}
