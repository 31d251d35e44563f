package io.penstock.stores.iceberg.keys;

import io.penstock.spi.failure.BadRowException;
import io.penstock.spi.failure.FatalException;
import io.penstock.spi.failure.Reason;
import io.penstock.spi.row.Value;
import io.penstock.spi.store.Layout;
import io.penstock.spi.store.PacketEncoder;
import io.penstock.stores.iceberg.write.DataFileWriter;
import java.io.IOException;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Encodes the rows that a batch's changes leave, and hands them to a writer of data files. */
final class NewRows {
  private static final int PACKET_BYTES = 1 << 18;

  private final ChangeableTable table;
  private final DataFileWriter files;
  private final Layout layout;
  private final Value[] defaults;
  private final Value[] row;
  private PacketEncoder packet;
  private int rows;
  private long bytes;

  NewRows(ChangeableTable table, DataFileWriter files) {
    int columns = table.columns().size();
    this.table = table;
    this.files = files;
    this.layout = table.fileLayout(IntStream.range(0, columns).boxed().toList());
    this.defaults = IntStream.range(0, columns).mapToObj(table::defaultOf).toArray(Value[]::new);
    this.row = new Value[columns];
    this.packet = layout.newPacket(0);
  }

  /** Adds a change as a new row. */
  void add(ChangeKind kind, Value[] values, int size) throws IOException {
    List<Integer> columns = kind.change().columns();
    if (columns.size() == row.length) {
      encode(values, size);
      return;
    }
    System.arraycopy(defaults, 0, row, 0, row.length);
    for (int i = 0; i < columns.size(); i++) {
      row[columns.get(i)] = values[i];
    }
    encode(row, size);
  }

  /** Adds a row that has null where it needs the column's default. */
  void add(@Nullable Value[] values) throws IOException {
    long size = 0;
    for (int column = 0; column < row.length; column++) {
      row[column] = Objects.requireNonNullElse(values[column], defaults[column]);
      size += Long.BYTES + row[column].dataBytes();
    }
    encode(row, size);
  }

  void flush() throws IOException {
    if (rows > 0) {
      packet.mark();
      files.add(List.of(packet.finish()));
      packet = layout.newPacket(rows);
      rows = 0;
      bytes = 0;
    }
  }

  private void encode(Value[] values, long size) throws IOException {
    try {
      packet.add(values);
    } catch (BadRowException e) {
      // The records' own values have been checked.
      throw new FatalException(
          Reason.of(
              "A stored row of table %s cannot be written again: %s. Correct the row with another engine.",
              Reason.plain(table.name().toString()), e.explanation()));
    }
    rows++;
    bytes += size;
    if (bytes >= PACKET_BYTES) {
      flush();
    }
  }
}
