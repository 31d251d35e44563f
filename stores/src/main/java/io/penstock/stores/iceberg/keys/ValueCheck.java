package io.penstock.stores.iceberg.keys;

import io.penstock.spi.bytes.ByteSink;
import io.penstock.spi.row.Value;
import io.penstock.spi.store.Column;
import io.penstock.spi.type.Field;
import io.penstock.spi.type.TypeKind;
import io.penstock.storage.parquet.RowEncoder;
import io.penstock.stores.iceberg.table.Partitioner;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * Refuses a row, on its parser's thread, if a data file could not hold it. A change reaches its
 * file only at the commit, when it is too late to reject it.
 */
final class ValueCheck {
  /** Every converted value of these kinds can be written. */
  private static final Set<TypeKind> SAFE =
      EnumSet.of(
          TypeKind.BOOLEAN,
          TypeKind.INT,
          TypeKind.FLOAT32,
          TypeKind.FLOAT64,
          TypeKind.DECIMAL,
          TypeKind.TIME,
          TypeKind.TEXT,
          TypeKind.UUID);

  private final ChangeableTable table;
  private final int[] columns;
  private final int[] unwritable;
  private final RowEncoder encoder;
  private final ByteSink discarded = new ByteSink(64);
  private final Partitioner partitioner;
  private final boolean needsWholeRow;
  private final Value[] row;

  ValueCheck(ChangeableTable table, List<Integer> given) {
    this.table = table;
    columns = given.stream().mapToInt(Integer::intValue).toArray();
    List<Column> sent = given.stream().map(table.columns()::get).toList();
    unwritable = IntStream.of(columns).filter(column -> !table.isWritten(column)).toArray();
    int[] risky =
        IntStream.range(0, sent.size())
            .filter(i -> !SAFE.contains(sent.get(i).type().kind()))
            .toArray();
    encoder =
        new RowEncoder(
            IntStream.of(risky)
                .mapToObj(sent::get)
                .map(column -> new Field(column.name(), column.type(), column.nullable()))
                .toList(),
            risky);
    partitioner = new Partitioner(table.spec());
    needsWholeRow = unwritable.length > 0 || table.spec().isPartitioned();
    row = ChangeRows.newValues(table.columns().size());
  }

  void accept(Value[] values) {
    discarded.truncate(0);
    encoder.encode(values, discarded);
    if (needsWholeRow) {
      for (int i = 0; i < columns.length; i++) {
        row[columns[i]] = values[i];
      }
      for (int column : unwritable) {
        table.requireNull(column, row[column]);
      }
      partitioner.partitionOf(row);
    }
  }
}
