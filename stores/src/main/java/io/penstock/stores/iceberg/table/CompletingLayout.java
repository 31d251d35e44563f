package io.penstock.stores.iceberg.table;

import io.penstock.spi.row.Value;
import io.penstock.spi.store.Layout;
import io.penstock.spi.store.Packet;
import io.penstock.spi.store.PacketEncoder;
import java.util.List;
import java.util.stream.IntStream;

/** Gives rows the defaults of the columns that they lack, since a file has all columns. */
final class CompletingLayout implements Layout {
  private final IcebergTable table;
  private final Layout whole;
  private final int[] given;
  private final int[] unwritable;
  private final Value[] row;

  CompletingLayout(IcebergTable table, List<Integer> columns, Layout whole) {
    this.table = table;
    this.whole = whole;
    this.given = columns.stream().mapToInt(Integer::intValue).toArray();
    this.unwritable = IntStream.of(given).filter(column -> !table.isWritten(column)).toArray();
    this.row =
        IntStream.range(0, table.columns().size()).mapToObj(table::defaultOf).toArray(Value[]::new);
  }

  @Override
  public PacketEncoder newPacket(int expectedRows) {
    PacketEncoder encoder = whole.newPacket(expectedRows);
    return new PacketEncoder() {
      @Override
      public void add(Value[] values) {
        encoder.add(complete(values));
      }

      @Override
      public void mark() {
        encoder.mark();
      }

      @Override
      public void rollBack() {
        encoder.rollBack();
      }

      @Override
      public Packet finish() {
        return encoder.finish();
      }
    };
  }

  private Value[] complete(Value[] values) {
    for (int i = 0; i < given.length; i++) {
      row[given[i]] = values[i];
    }
    for (int column : unwritable) {
      table.requireNull(column, row[column]);
    }
    return row;
  }
}
