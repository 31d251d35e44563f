package io.penstock.loader.input;

import io.penstock.spi.bytes.ByteSink;
import io.penstock.spi.format.ByteRange;
import io.penstock.spi.format.Format;
import io.penstock.spi.format.RowReader;
import io.penstock.spi.row.Row;
import io.penstock.spi.row.Shape;
import io.penstock.spi.row.ValueCodec;
import io.penstock.spi.type.Field;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Objects;

/**
 * The format in which typed rows go from a reader to the parsers. Equal fields make equal formats.
 */
record PackedRows(List<Field> fields) implements Format {
  RecordLayout form() {
    return new RecordLayout(this, RecordLayout.Layout.JSON, false);
  }

  /** Appends the row's first slots. */
  void pack(Row row, ByteSink out) {
    for (int i = 0; i < fields.size(); i++) {
      ValueCodec.write(row.value(i), out);
    }
  }

  @Override
  public RowReader reader(List<String> columns) {
    Row row = new Row();
    row.shape(Shape.declared(fields));
    return (payload, rows) -> {
      ByteRange range = (ByteRange) Objects.requireNonNull(payload.value());
      ByteBuffer in = ByteBuffer.wrap(range.array(), range.from(), range.length());
      for (int i = 0; i < fields.size(); i++) {
        ValueCodec.read(in, row.value(i));
      }
      rows.accept(row);
    };
  }
}
