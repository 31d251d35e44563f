package io.penstock.storage.parquet;

import io.penstock.spi.bytes.Words;
import io.penstock.spi.type.Field;
import java.io.IOException;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.function.Function;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.hadoop.ParquetFileWriter;
import org.apache.parquet.schema.MessageType;

/**
 * The rows of a file that are still in memory. All its columns end their pages at the same rows.
 */
final class RowGroup {
  private static final int PAGE_ROWS = 20_000;
  private static final int COLUMN_PAGE_BYTES = 1 << 20;

  /** Rows are dealt out a column at a time, in batches that stay in the processor's cache. */
  private static final int BATCH_BYTES = 1 << 15;

  private static final int BATCH_ROWS = 256;

  private final PageBuffer buffer;
  private final List<ColumnChunk> chunks;
  private final Shredder[] fields;
  private final long maxPageBytes;
  private final int[] cursors = new int[BATCH_ROWS];
  private long rows;
  private int pageRows;
  private long pageBytes;
  private long packedBytes;

  RowGroup(
      List<Field> rowFields,
      MessageType schema,
      FileWriter.Options options,
      Function<ColumnDescriptor, FloatSummary> floats) {
    this.buffer = new PageBuffer(options.codec(), options.zstdLevel());
    this.chunks =
        schema.getColumns().stream()
            .map(column -> new ColumnChunk(column, buffer, floats))
            .toList();
    this.maxPageBytes = options.pageBytes();
    Iterator<ColumnPage> pages = chunks.stream().map(chunk -> chunk.open).iterator();
    this.fields = new Shredder[rowFields.size()];
    Arrays.setAll(fields, i -> new Shredder(rowFields.get(i), 0, pages));
  }

  void add(byte[] packedRows, int length) throws IOException {
    for (int at = 0; at < length; ) {
      int start = at;
      int mostRows = Math.min(BATCH_ROWS, PAGE_ROWS - pageRows);
      long limit = Math.min(length, start + Math.min(BATCH_BYTES, maxPageBytes - pageBytes));
      int count = 0;
      do {
        cursors[count++] = at + Integer.BYTES;
        at += Words.intAt(packedRows, at);
      } while (at < limit && count < mostRows);
      for (Shredder field : fields) {
        field.shredEach(packedRows, cursors, count);
      }
      pageRows += count;
      pageBytes += at - start;
      if (pageRows == PAGE_ROWS || pageBytes >= maxPageBytes || hasFullColumn()) {
        endPages();
      }
    }
  }

  long packedBytes() {
    return packedBytes;
  }

  long heldBytes() {
    long held = buffer.heldBytes();
    for (ColumnChunk chunk : chunks) {
      held += chunk.heldBytes();
    }
    return held;
  }

  void writeTo(ParquetFileWriter file) throws IOException {
    if (pageRows > 0) {
      endPages();
    }
    file.startBlock(rows);
    for (ColumnChunk chunk : chunks) {
      chunk.writeTo(file);
    }
    file.endBlock();
  }

  private boolean hasFullColumn() {
    if (pageBytes >= COLUMN_PAGE_BYTES) {
      for (ColumnChunk chunk : chunks) {
        if (chunk.open.values.size() >= COLUMN_PAGE_BYTES) {
          return true;
        }
      }
    }
    return false;
  }

  private void endPages() throws IOException {
    packedBytes = 0;
    for (ColumnChunk chunk : chunks) {
      chunk.endPage(pageRows);
      packedBytes += chunk.packedBytes();
    }
    rows += pageRows;
    pageRows = 0;
    pageBytes = 0;
  }
}
