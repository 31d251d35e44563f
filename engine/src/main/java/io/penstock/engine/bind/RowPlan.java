package io.penstock.engine.bind;

import io.penstock.engine.convert.Conversion;
import io.penstock.spi.failure.BadRowException;
import io.penstock.spi.failure.Reason;
import io.penstock.spi.row.Row;
import io.penstock.spi.row.Value;
import io.penstock.spi.row.ValueKind;
import io.penstock.spi.store.Column;
import io.penstock.spi.type.DataType;
import io.penstock.spi.type.TypeKind;
import io.penstock.spi.type.Widening;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The row loop: takes each column's value from its field, converts it, and encodes the row. */
final class RowPlan {
  /** Altering a column can rewrite its table, so it waits until a value really needs it. */
  interface Remedy {
    /** What would hold a value that was just refused or rounded, or null if nothing may. */
    @Nullable Widening widening();
  }

  /**
   * Where a column's value comes from.
   *
   * @param identifies whether it is part of the key, or the version
   */
  record Slot(int field, boolean identifies, Conversion conversion, Remedy remedy) {}

  private final ColumnSet columns;
  private final Slot[] slots;
  private final Conversion[] conversions;
  private final boolean[] takesNull;
  private final Value[] values;
  private @Nullable Row boundRow;

  RowPlan(ColumnSet columns, List<Slot> slots) {
    this.columns = columns;
    this.slots = slots.toArray(Slot[]::new);
    this.conversions = slots.stream().map(Slot::conversion).toArray(Conversion[]::new);
    takesNull = new boolean[conversions.length];
    for (int i = 0; i < conversions.length; i++) {
      takesNull[i] = !this.slots[i].identifies() && columns.column(i).nullable();
    }
    this.values = new Value[slots.size()];
  }

  ColumnSet columns() {
    return columns;
  }

  /**
   * Writes the row, and passes on each column whose value was rounded or cleaned.
   *
   * @return null, or else how a column must be widened before the row can be written
   */
  @Nullable Widening write(Row row, Consumer<Column> changed) {
    if (row != boundRow) {
      bind(row);
    }

    int index = 0;
    try {
      for (; index < values.length; index++) {
        Value value = values[index];
        if (value.isNullUnlessText() && !holdsText(columns.column(index).type(), value)) {
          value.setNull();
        }
        if (value.isMissing()) {
          requireNullable(index, value);
        } else if (conversions[index].apply(value)) {
          Widening widening = slots[index].remedy().widening();
          if (widening != null) {
            return widening;
          }
          changed.accept(columns.column(index));
        }
      }
    } catch (BadRowException e) {
      Widening widening = values[index].isMissing() ? null : slots[index].remedy().widening();
      if (widening != null) {
        return widening;
      }
      throw e.inColumn(columns.column(index).name());
    }
    columns.add(values);
    return null;
  }

  private static boolean holdsText(DataType type, Value text) {
    return type.kind() == TypeKind.TEXT
        || type.kind() == TypeKind.BYTES
        || (type.kind() == TypeKind.ENUM && type.symbols().contains(text.asString()));
  }

  /** A row keeps its slots for life, so they are looked up once. */
  private void bind(Row row) {
    for (int i = 0; i < values.length; i++) {
      int field = slots[i].field();
      values[i] = field == FieldMatch.NO_FIELD ? new Value() : row.value(field);
    }
    boundRow = row;
  }

  private void requireNullable(int index, Value value) {
    if (!takesNull[index]) {
      boolean identifies = slots[index].identifies();
      throw new BadRowException(
          Reason.plain(
              (value.kind() == ValueKind.NULL
                      ? "the value is null"
                      : "the record has no such field")
                  + (identifies
                      ? ", and the column is needed to find the row"
                      : ", and the column is NOT NULL")));
    }
  }
}
