package io.penstock.engine.record.debezium;

import io.penstock.engine.bind.Target;
import io.penstock.spi.metrics.Rename;
import io.penstock.spi.row.Operation;
import io.penstock.spi.row.Row;
import io.penstock.spi.row.Shape;
import io.penstock.spi.row.ValueKind;
import io.penstock.spi.store.Column;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Notices a table that is about to gain a column while its rows have lost one, which is all that a
 * rename at the source shows. It belongs to one thread.
 */
public final class RenameDetector {
  private final Consumer<Rename> renames;
  private @Nullable Shape lastShape;

  public RenameDetector(Consumer<Rename> renames) {
    this.renames = renames;
  }

  /** With {@code isWholeRow}, even a row with no schema has all of its source's fields. */
  public void check(Row row, Target target, boolean isWholeRow) {
    if (row.shape() == lastShape || row.operation() == Operation.DELETE) {
      return;
    }
    lastShape = row.shape();
    if (target.rules().fields().addsColumns() && (isWholeRow || row.shape().isDeclared())) {
      compare(row, target);
    }
  }

  private void compare(Row row, Target target) {
    List<String> gained = new ArrayList<>();
    BitSet filled = new BitSet();
    for (int field = 0; field < row.shape().size(); field++) {
      String name = row.shape().names().get(field);
      if (row.value(field).kind() != ValueKind.ABSENT || row.operation().isIncomplete()) {
        List<Integer> columns = target.columnsFor(name);
        columns.forEach(filled::set);
        if (columns.isEmpty()) {
          gained.add(name);
        }
      }
    }
    List<String> lost = new ArrayList<>();
    for (int index = 0; index < target.columns().size(); index++) {
      Column column = target.columns().get(index);
      if (!filled.get(index) && column.fill() != Column.Fill.GENERATED) {
        lost.add(column.name());
      }
    }
    if (!gained.isEmpty() && !lost.isEmpty()) {
      renames.accept(new Rename(target.name(), lost, gained));
    }
  }
}
