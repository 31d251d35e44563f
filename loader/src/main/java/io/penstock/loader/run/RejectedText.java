package io.penstock.loader.run;

import io.penstock.loader.input.LoadRecord;
import io.penstock.loader.input.RecordLayout;
import io.penstock.spi.bytes.ByteSink;
import io.penstock.spi.failure.BadRowException;
import io.penstock.spi.format.Format;
import io.penstock.spi.format.MessageBytes;
import io.penstock.spi.format.RowReader;
import io.penstock.spi.json.JsonValueWriter;
import io.penstock.spi.row.Row;
import io.penstock.spi.row.Value;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Writes a rejected record down: text as it came, and typed rows as JSON. One thread uses it. */
final class RejectedText {
  private final Format format;
  private final Value slice = new Value();
  private final JsonValueWriter json = new JsonValueWriter();
  private @Nullable RowReader reader;

  RejectedText(Format format) {
    this.format = format;
  }

  /** Appends whole lines, or nothing if the record cannot be written so that it would load. */
  void write(LoadRecord record, ByteSink out) {
    int start = out.size();
    try {
      if (record.valueBytes() == 0) {
        return;
      }
      if (record.form().verbatim()) {
        writeText(record, out);
      } else {
        reader = reader == null ? format.reader(List.of()) : reader;
        reader.read(record, row -> writeRow(row, out));
      }
    } catch (BadRowException e) {
      out.truncate(start);
    }
  }

  private void writeText(LoadRecord record, ByteSink out) {
    MessageBytes.text(record, record.form().layout().format(), slice);
    boolean isJson = record.form().layout().equals(RecordLayout.Layout.JSON);
    for (int i = slice.offset(); i < slice.offset() + slice.length(); i++) {
      byte next = slice.bytes()[i];
      // A topic's JSON may take several lines.
      out.putByte(isJson && (next == '\n' || next == '\r') ? ' ' : next);
    }
    out.putByte('\n');
  }

  private void writeRow(Row row, ByteSink out) {
    for (int i = 0; i < row.shape().size(); i++) {
      out.putByte(i == 0 ? '{' : ',');
      slice.setText(row.shape().names().get(i));
      json.write(slice, out);
      out.putByte(':');
      json.write(row.value(i), out);
    }
    out.put(new byte[] {'}', '\n'});
  }
}
