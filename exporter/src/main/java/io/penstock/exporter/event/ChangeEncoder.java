package io.penstock.exporter.event;

import io.penstock.exporter.ExportJob;
import io.penstock.spi.export.Relation;
import io.penstock.spi.export.Selection;
import io.penstock.spi.log.LogChange;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Makes the records of each change. One thread uses it. */
public final class ChangeEncoder {
  /** Takes records in order. A change always gives the same number of them. */
  public interface Records {
    /**
     * Takes one record.
     *
     * @param value null for a tombstone
     * @param bytes those of the key and the value; for Structs, roughly their memory
     */
    void add(
        String topic,
        @Nullable Object key,
        @Nullable Object value,
        @Nullable KeyHeader header,
        int bytes);
  }

  private final ExportJob job;
  private final Map<Selection, TableEncoder> tables = new HashMap<>();
  private @Nullable TableEncoder last;

  public ChangeEncoder(ExportJob job) {
    this.job = job;
  }

  /**
   * Hands over the records of a change to a chosen table. It may ask a schema registry, and throws
   * before it hands over any.
   *
   * @throws io.penstock.spi.failure.BadRowException if the format cannot hold a value
   * @throws io.penstock.exporter.record.RecordEncoder.TooLargeException if a record is too large
   */
  public void encode(LogChange change, Records out) {
    Relation relation = change.table();
    if (last == null || !last.isFor(relation)) {
      last = tables.get(relation.selection());
      if (last == null || !last.isFor(relation)) {
        last = new TableEncoder(job, relation, change.database());
        tables.put(relation.selection(), last);
      }
    }
    last.encode(change, out);
  }
}
