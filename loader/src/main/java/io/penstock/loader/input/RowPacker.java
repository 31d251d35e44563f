package io.penstock.loader.input;

import io.penstock.spi.bytes.ByteSink;
import io.penstock.spi.row.Row;
import io.penstock.spi.type.Field;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.zip.CRC32C;

/** Gathers typed rows into chunks, and makes a record of each. */
final class RowPacker {
  private static final int CHUNK_BYTES = 1 << 18;

  private final PackedRows format;
  private final Numbering records;
  private final ByteSink chunk = new ByteSink(CHUNK_BYTES);
  private final CRC32C checksum = new CRC32C();
  private int[] ends = new int[1024];
  private int rows;

  RowPacker(List<Field> fields, Numbering records) throws IOException {
    if (fields.isEmpty()) {
      throw new IOException("its schema has no fields");
    }
    this.format = new PackedRows(fields);
    this.records = records;
    records.form(format.form());
  }

  void add(Row row) throws IOException {
    format.pack(row, chunk);
    if (rows == ends.length) {
      ends = Arrays.copyOf(ends, 2 * rows);
    }
    ends[rows++] = chunk.size();
    if (chunk.size() >= CHUNK_BYTES) {
      flush();
    }
  }

  void flush() throws IOException {
    byte[] packed = chunk.drain();
    int from = 0;
    for (int i = 0; i < rows; from = ends[i++]) {
      checksum.reset();
      checksum.update(packed, from, ends[i] - from);
      records.add(packed, from, ends[i], (int) checksum.getValue(), records.records() + 1, null);
    }
    rows = 0;
    records.flush();
  }
}
