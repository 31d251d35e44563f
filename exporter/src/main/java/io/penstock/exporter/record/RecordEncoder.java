package io.penstock.exporter.record;

import io.penstock.exporter.ExportJob;
import io.penstock.exporter.ExportedTable;
import io.penstock.spi.bytes.ByteSink;
import io.penstock.spi.export.Relation;
import io.penstock.spi.format.Output;
import io.penstock.spi.format.RowWriter;
import io.penstock.spi.json.JsonValueWriter;
import io.penstock.spi.row.Row;
import io.penstock.spi.row.Value;
import io.penstock.spi.row.ValueKind;
import io.penstock.spi.type.Field;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Makes the key and the value of each row. One thread uses it. */
public final class RecordEncoder implements RowEncoder {
  /** A row that passes the limit on size. */
  public static final class TooLargeException extends RuntimeException {
    TooLargeException(String reason) {
      super(reason);
    }
  }

  private final RowWriter values;
  private final @Nullable RowWriter keys;
  private final int[] textSlots;
  private final int columns;
  private final SizeLimit limit;
  private final JsonValueWriter spelling = new JsonValueWriter();

  public RecordEncoder(
      ExportJob job, ExportedTable feed, Relation relation, Projection projection) {
    values = job.valueFormat.writer(output(feed, false, relation, projection));
    keys =
        job.keyFormat == null || projection.key().isEmpty()
            ? null
            : job.keyFormat.writer(output(feed, true, relation, projection));
    textSlots = projection.slotArray(projection.asText());
    columns = projection.read().size();
    limit = new SizeLimit(job);
  }

  @Override
  public void encode(Row row, RecordBatch batch) {
    // Before it is copied, and perhaps grows several times.
    limit.require(row.dataBytes(columns));
    for (int slot : textSlots) {
      makeText(row.value(slot));
    }
    Object key = keys == null ? null : keys.write(row);
    Object value = values.write(row);
    int weight = key instanceof byte[] bytes ? bytes.length : 0;
    if (value instanceof byte[] bytes) {
      weight += bytes.length;
      limit.require(weight);
    } else {
      weight += RowWeight.of(row, columns);
    }
    batch.add(key, value, weight);
  }

  private void makeText(Value value) {
    if (!value.isMissing()) {
      ByteSink text = new ByteSink(32);
      spelling.writeBare(value, text);
      value.setSlice(ValueKind.TEXT, text.array(), 0, text.size());
    }
  }

  private static Output output(
      ExportedTable feed, boolean isKey, Relation relation, Projection projection) {
    List<String> names = isKey ? projection.key() : projection.value();
    List<Field> fields = projection.fields(relation, names);
    return new Output(feed.topic(), isKey, fields, projection.slots(names));
  }
}
