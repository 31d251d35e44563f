package io.penstock.loader.heading;

import io.penstock.spi.store.Column;
import io.penstock.spi.type.NameMatcher;
import io.penstock.spi.type.TypeKind;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The columns of the target table, found by their names as people write them. */
public final class ColumnNames {
  /** For a table that is yet to be made. */
  public static final ColumnNames NONE = new ColumnNames(List.of());

  private static final Set<TypeKind> NUMBERS =
      EnumSet.of(TypeKind.INT, TypeKind.UINT, TypeKind.FLOAT32, TypeKind.FLOAT64, TypeKind.DECIMAL);

  private final List<Column> columns;
  private final NameMatcher names;

  public ColumnNames(List<Column> columns) {
    this.columns = columns;
    this.names = new NameMatcher(columns.stream().map(Column::name).toList());
  }

  public boolean isEmpty() {
    return columns.isEmpty();
  }

  public List<String> writable() {
    return Column.writableNames(columns);
  }

  /** The column of exactly this name, or else the only one that is like it. */
  public @Nullable Column find(String name) {
    int index = names.indexOf(name);
    return index == NameMatcher.NONE ? null : columns.get(index);
  }

  /** The positions of those fields that may be numbers. */
  public List<Integer> numbersAmong(List<String> fields) {
    return IntStream.range(0, fields.size())
        .filter(i -> mayBeNumber(fields.get(i)))
        .boxed()
        .toList();
  }

  public boolean mayBeNumber(String field) {
    return !field.isEmpty() && mayBe(field, NUMBERS);
  }

  /** Whether the field's column is known to be of one of these kinds, or is yet to be made. */
  boolean mayBe(String name, Set<TypeKind> kinds) {
    Column column = find(name);
    return column == null ? isEmpty() : kinds.contains(column.type().kind());
  }
}
