package io.penstock.connector.source;

import io.penstock.exporter.Export;
import io.penstock.exporter.ExportJob;
import io.penstock.exporter.ExportedTable;
import io.penstock.exporter.KeyRange;
import io.penstock.exporter.RangePosition;
import io.penstock.exporter.RunOptions;
import io.penstock.exporter.StoredJson;
import io.penstock.exporter.record.RecordBatch;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.kafka.connect.source.SourceRecord;

/** The records of a task that reads ranges of tables. */
final class RangeRecords implements TaskExport<RecordBatch> {
  private final Map<ExportedTable, String> plans = new HashMap<>();

  /** Connect looks up each record's partition, which is quick only if it is the same object. */
  private final Map<KeyRange, Map<String, String>> partitions = new HashMap<>();

  private final Export export;

  RangeRecords(ExportJob job, RunOptions options, Map<KeyRange, RangePosition> ranges) {
    ranges.keySet().forEach(range -> plans.put(range.feed(), StoredJson.write(range.plan())));
    export = new Export(job, options, ranges);
  }

  @Override
  public Export batches() {
    return export;
  }

  @Override
  public void addRecords(RecordBatch batch, List<SourceRecord> records) {
    ExportedTable feed = batch.range().feed();
    Map<String, String> partition =
        partitions.computeIfAbsent(
            batch.range(), range -> SourceOffsets.partition(feed, range.number()));
    String plan = Objects.requireNonNull(plans.get(feed));
    for (int i = 0; i < batch.size(); i++) {
      Map<String, Object> offset = SourceOffsets.offset(plan, batch, i);
      records.add(
          new ExportRecord(partition, offset, feed.topic(), batch.key(i), batch.value(i), null));
    }
  }
}
