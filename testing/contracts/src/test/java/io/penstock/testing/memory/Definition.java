package io.penstock.testing.memory;

import io.penstock.spi.failure.BadRowException;
import io.penstock.spi.store.Column;
import io.penstock.spi.store.TableName;
import io.penstock.spi.type.Field;
import io.penstock.testing.fixture.ColumnSpec;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * A table's columns and constraints. Columns are given by their index.
 *
 * @param rules the checks, defaults and computed values of those columns that have one
 * @param uniqueKeys all of them, with the primary key
 */
record Definition(
    List<Column> columns,
    Map<Integer, ColumnSpec.Rule> rules,
    List<Integer> primaryKey,
    List<UniqueKey> uniqueKeys,
    List<ForeignKey> foreignKeys) {
  record UniqueKey(List<Integer> columns, boolean nullsAreEqual) {}

  /** A reference to the parent's primary key. An action is only reported, and never carried out. */
  record ForeignKey(int column, TableName parent, boolean hasAction) {}

  static Definition of(List<Field> fields, List<String> key) {
    List<Column> columns =
        fields.stream().map(field -> column(field, !key.contains(field.name()))).toList();
    return new Definition(columns, Map.of(), List.of(), List.of(), List.of()).withPrimaryKey(key);
  }

  static Column column(Field field, boolean nullable) {
    return new Column(field.name(), field.type(), nullable, Column.Fill.NONE, field.inferred());
  }

  List<String> names() {
    return columns.stream().map(Column::name).toList();
  }

  List<Integer> indexes(List<String> names) {
    return names.stream().map(names()::indexOf).toList();
  }

  /** Replaces a column, or adds one if the index is the number of columns. */
  Definition withColumn(int index, Column column) {
    List<Column> changed = new ArrayList<>(columns);
    if (index == changed.size()) {
      changed.add(column);
    } else {
      changed.set(index, column);
    }
    return new Definition(changed, rules, primaryKey, uniqueKeys, foreignKeys);
  }

  /** Adds those fields that it lacks, as nullable columns. */
  Definition withMissing(List<Field> fields) {
    Definition wider = this;
    for (Field field : fields) {
      if (!names().contains(field.name())) {
        wider = wider.withColumn(wider.columns.size(), column(field, true));
      }
    }
    return wider;
  }

  Definition withRule(int column, ColumnSpec.Rule rule) {
    Map<Integer, ColumnSpec.Rule> changed = new HashMap<>(rules);
    changed.put(column, rule);
    return new Definition(columns, changed, primaryKey, uniqueKeys, foreignKeys);
  }

  Definition withPrimaryKey(List<String> names) {
    List<Integer> key = indexes(names);
    return key.isEmpty()
        ? this
        : new Definition(columns, rules, key, uniqueKeys, foreignKeys)
            .with(new UniqueKey(key, false));
  }

  Definition with(UniqueKey key) {
    return new Definition(
        columns,
        rules,
        primaryKey,
        Stream.concat(uniqueKeys.stream(), Stream.of(key)).toList(),
        foreignKeys);
  }

  Definition with(ForeignKey key) {
    return new Definition(
        columns,
        rules,
        primaryKey,
        uniqueKeys,
        Stream.concat(foreignKeys.stream(), Stream.of(key)).toList());
  }

  /** Makes the row that storing these values leaves. The old row is null for an insert. */
  List<Cell> row(List<Cell> old, List<Integer> given, List<Cell> values) {
    Cell[] row = old == null ? new Cell[columns.size()] : old.toArray(Cell[]::new);
    for (int i = 0; i < given.size(); i++) {
      row[given.get(i)] = values.get(i);
    }
    for (int i = 0; i < row.length; i++) {
      Column column = columns.get(i);
      ColumnSpec.Rule rule = rules.get(i);
      if (rule == ColumnSpec.Rule.DEFAULT_5 && old == null && !given.contains(i)) {
        row[i] = Cell.of(5);
      } else if (rule == ColumnSpec.Rule.TWICE_ID) {
        Cell id = row[names().indexOf("id")];
        row[i] = id == null ? null : Cell.of(2 * id.value().asLong());
      } else if (rule == ColumnSpec.Rule.NOT_NEGATIVE
          && row[i] != null
          && row[i].value().asLong() < 0) {
        throw new BadRowException(column.name(), "the value is negative");
      } else if (row[i] == null && !column.nullable()) {
        throw new BadRowException(column.name(), "the value is null");
      }
    }
    return Arrays.asList(row);
  }
}
