package io.penstock.exporter.record;

import io.penstock.exporter.ExportJob;
import io.penstock.exporter.ExportedTable;
import io.penstock.spi.export.Relation;
import io.penstock.spi.row.Row;

/** Makes one record of each row that is read. One thread uses it. */
public interface RowEncoder {
  /** Makes the encoder for one read of a table. Any thread may call it. */
  interface Factory {
    RowEncoder open(ExportJob job, ExportedTable feed, Relation relation, Projection projection);
  }

  /**
   * Appends the record of a row whose slots are {@link Projection#read}. It may rewrite the row.
   */
  void encode(Row row, RecordBatch batch);
}
