package io.penstock.engine.bind;

import io.penstock.spi.failure.BadRowException;
import io.penstock.spi.failure.Reason;
import io.penstock.spi.row.Row;
import io.penstock.spi.row.Shape;
import io.penstock.spi.row.ValueKind;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Matches the fields of one shape to the columns of one table, by name. */
final class FieldMatch {
  static final int NO_FIELD = -1;

  /** A field with no column; the problem is null if one can be made for it. */
  private record Stray(int field, @Nullable String problem) {}

  private final Shape shape;
  private final Target target;
  private final FieldRules rules;
  private final OutrankedFields outranked;
  private final List<List<Integer>> fieldsByColumn = new ArrayList<>();
  private final List<Stray> strays = new ArrayList<>();

  FieldMatch(Shape shape, Target target) {
    this.shape = shape;
    this.target = target;
    this.rules = target.rules().fields();
    this.outranked = new OutrankedFields(shape, target);
    target.columns().forEach(column -> fieldsByColumn.add(new ArrayList<>()));
    for (int field = 0; field < shape.size(); field++) {
      match(field);
    }
  }

  boolean hasStrays() {
    return !strays.isEmpty();
  }

  /** The fields that may fill a column: several if they are spellings of its name. */
  List<Integer> candidatesFor(int column) {
    return fieldsByColumn.get(column);
  }

  /** The field that fills a column in a row that lacks the given fields. */
  int fieldOf(int column, BitSet absent) {
    List<Integer> present =
        fieldsByColumn.get(column).stream().filter(field -> !absent.get(field)).toList();
    if (present.size() <= 1) {
      return present.isEmpty() ? NO_FIELD : present.get(0);
    }
    String name = target.columns().get(column).name();
    List<Integer> close = present.stream().filter(f -> nameOf(f).equalsIgnoreCase(name)).toList();
    if (close.size() == 1) {
      return close.get(0);
    }
    for (int field : present) {
      if (rules.ignoresUnknown() && nameOf(field).equals(name)) {
        return field;
      }
    }
    throw new BadRowException(
        name,
        Reason.plain(
            "it is not clear which of the fields "
                + present.stream().map(this::nameOf).toList()
                + " belongs in this column"));
  }

  /** Checks the fields with no column for a whole schema, and tells whether any must get one. */
  boolean schemaNeedsColumns() {
    for (Stray stray : strays) {
      if (stray.problem() != null && !shape.field(stray.field()).nullable()) {
        throw new BadRowException(nameOf(stray.field()), Reason.plain(stray.problem()));
      }
    }
    return strays.stream().anyMatch(stray -> stray.problem() == null);
  }

  /** The same for one row. A null loses nothing by having no column, if there is a table. */
  boolean needsColumns(Row row) {
    boolean needsColumns = false;
    for (Stray stray : strays) {
      ValueKind kind = row.value(stray.field()).kind();
      if (outranked.mayInclude(stray.field()) && !outranked.include(stray.field(), row)) {
        continue;
      }
      if (stray.problem() == null) {
        needsColumns |=
            kind != ValueKind.ABSENT && (kind != ValueKind.NULL || target.table() == null);
      } else if (kind != ValueKind.ABSENT && kind != ValueKind.NULL) {
        throw new BadRowException(nameOf(stray.field()), Reason.plain(stray.problem()));
      }
    }
    return needsColumns;
  }

  private void match(int field) {
    List<Integer> columns = target.columnsFor(nameOf(field));
    if (columns.size() > 1) {
      strays.add(new Stray(field, "several columns differ from this field only in case"));
      return;
    }
    if (columns.size() == 1 && !outranked.alwaysInclude(field)) {
      fieldsByColumn.get(columns.get(0)).add(field);
    }
    if (columns.isEmpty() || outranked.mayInclude(field)) {
      addUnknown(field);
    }
  }

  private void addUnknown(int field) {
    boolean getsColumn = target.table() == null || rules.addsColumns();
    String problem = getsColumn ? target.newColumnProblem(nameOf(field)) : FieldRules.NO_COLUMN;
    if (problem == null || !rules.ignoresUnknown()) {
      strays.add(new Stray(field, problem));
    }
  }

  private String nameOf(int field) {
    return shape.names().get(field);
  }
}
