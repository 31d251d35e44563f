package io.penstock.formats.csv;

import io.penstock.spi.bytes.ByteSink;
import io.penstock.spi.failure.BadRowException;
import io.penstock.spi.format.Output;
import io.penstock.spi.format.RowWriter;
import io.penstock.spi.format.schema.NullMarkers;
import io.penstock.spi.json.JsonValueWriter;
import io.penstock.spi.row.Row;
import io.penstock.spi.row.Value;
import java.nio.charset.StandardCharsets;

/** Writes a line with no line end. A field is quoted only where it could be misread. */
final class CsvWriter implements RowWriter {
  private final JsonValueWriter values = new JsonValueWriter();
  private final ByteSink out = new ByteSink(256);
  private final ByteSink unquoted = new ByteSink(64);
  private final boolean[] needsQuotes = new boolean[256];
  private final Output output;
  private final int[] slots;
  private final byte[] delimiter;
  private final NullMarkers nulls;
  private final int quote;
  private final int escape;

  CsvWriter(CsvSyntax syntax, Output output) {
    this.output = output;
    slots = output.slotArray();
    delimiter = syntax.delimiter().getBytes(StandardCharsets.UTF_8);
    nulls = syntax.nulls();
    quote = syntax.quote();
    escape = syntax.escape();
    for (int special :
        new int[] {'\n', '\r', delimiter[0], quote == CsvSyntax.NONE ? '\n' : quote}) {
      needsQuotes[special & 0xFF] = true;
    }
  }

  @Override
  public byte[] write(Row row) {
    out.truncate(0);
    int field = 0;
    try {
      for (; field < slots.length; field++) {
        if (field > 0) {
          out.put(delimiter);
        }
        writeField(row.value(slots[field]));
      }
    } catch (BadRowException e) {
      throw e.inColumn(output.fields().get(field).name());
    }
    return out.drain();
  }

  private void writeField(Value value) {
    if (value.isMissing()) {
      out.put(nulls.first());
      return;
    }
    int from = out.size();
    values.writeBare(value, out);
    if (!couldBeMisread(out.array(), from, out.size())) {
      return;
    }
    if (quote == CsvSyntax.NONE) {
      throw new BadRowException("the value needs quotes, and csv.quote is empty");
    }
    unquoted.truncate(0);
    unquoted.put(out.array(), from, out.size() - from);
    out.truncate(from);
    out.putByte(quote);
    for (int i = 0; i < unquoted.size(); i++) {
      byte next = unquoted.array()[i];
      if (next == quote || next == escape) {
        out.putByte(escape == CsvSyntax.NONE ? quote : escape);
      }
      out.putByte(next);
    }
    out.putByte(quote);
  }

  private boolean couldBeMisread(byte[] text, int from, int to) {
    for (int i = from; i < to; i++) {
      if (needsQuotes[text[i] & 0xFF]) {
        return true;
      }
    }
    // Readers drop a byte order mark from the start of a message.
    boolean mayStartWithMark = from == 0 && to > 0 && text[0] == (byte) 0xEF;
    boolean isCopyNull =
        quote != CsvSyntax.NONE && to - from == 2 && text[from] == '\\' && text[from + 1] == 'N';
    return mayStartWithMark || isCopyNull || nulls.matches(text, from, to);
  }
}
