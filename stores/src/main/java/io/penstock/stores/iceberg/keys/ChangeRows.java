package io.penstock.stores.iceberg.keys;

import io.penstock.spi.bytes.ByteSink;
import io.penstock.spi.bytes.Words;
import io.penstock.spi.row.Value;
import io.penstock.spi.row.ValueCodec;
import io.penstock.spi.store.Change;
import io.penstock.spi.store.Packet;
import io.penstock.stores.sql.RowsLayout;
import java.nio.ByteBuffer;
import java.util.Arrays;

/**
 * A packet of changes. Each row is its length, then its key if the change has one, then its values.
 * They are not in Parquet's encoding yet, because an update may have to be merged with its row.
 */
final class ChangeRows implements Packet {
  final ChangeKind kind;
  final ByteSink bytes;

  private ChangeRows(ChangeKind kind, ByteSink bytes) {
    this.kind = kind;
    this.bytes = bytes;
  }

  static RowsLayout layout(ChangeableTable table, Change change) {
    ChangeKind kind = new ChangeKind(table, change);
    int[] keySlots = change.key().stream().mapToInt(change.columns()::indexOf).toArray();
    ValueCheck check = new ValueCheck(table, change.columns());
    int columns = change.columns().size();
    return new RowsLayout(
        (values, out) -> {
          check.accept(values);
          int start = out.reserve(Integer.BYTES);
          KeyBytes.write(values, keySlots, out);
          for (int i = 0; i < columns; i++) {
            ValueCodec.write(values[i], out);
          }
          Words.setInt(out.array(), start, out.size() - start);
        },
        (bytes, rows) -> new ChangeRows(kind, bytes));
  }

  /** Where the key of the row that starts here is, or rather the byte with its length. */
  static int keyAt(int row) {
    return row + Integer.BYTES;
  }

  static int lengthOf(byte[] rows, int row) {
    return Words.intAt(rows, row);
  }

  /** Reads the values of a row, which then point into the array. */
  static void read(byte[] rows, int row, Value[] values) {
    int key = keyAt(row);
    ByteBuffer in = ByteBuffer.wrap(rows).position(key + 1 + rows[key]);
    int end = row + lengthOf(rows, row);
    for (int i = 0; in.position() < end; i++) {
      ValueCodec.read(in, values[i]);
    }
  }

  static Value[] newValues(int count) {
    Value[] values = new Value[count];
    Arrays.setAll(values, i -> new Value());
    return values;
  }

  @Override
  public long heldBytes() {
    return bytes.array().length;
  }
}
