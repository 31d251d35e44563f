package io.penstock.engine.bind;

import io.penstock.spi.row.Shape;
import io.penstock.spi.store.Column;
import io.penstock.spi.store.KeyedTable;
import io.penstock.spi.store.Table;
import io.penstock.spi.store.TableName;
import io.penstock.spi.type.NameMatcher;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A table as last described, or a name that has no table yet, and how to write it. Immutable. */
public final class Target {
  /** How rows reach the table. */
  public enum Path {
    /** Only inserts ever come, and their order among other tables' changes does not matter. */
    INSERTS,
    /** Rows are kept as changes until their span ends. */
    CHANGES,
    /** Keys have been turning out new, so rows are tried as plain inserts. */
    TRIAL_INSERTS
  }

  private final TableName name;
  private final @Nullable Table table;
  private final TableRules rules;
  private final Path path;
  private final List<Column> columns;
  private final List<String> primaryKey;
  private final NameMatcher columnNames;

  public Target(TableName name, @Nullable Table table, TableRules rules, Path path) {
    this.name = name;
    this.table = table;
    this.rules = rules;
    this.path = path;
    this.columns = table == null ? List.of() : table.columns();
    this.primaryKey =
        table == null
            ? List.of()
            : table.primaryKey().stream().map(index -> columns.get(index).name()).toList();
    this.columnNames = new NameMatcher(columns.stream().map(Column::name).toList());
  }

  public Target by(Path otherPath) {
    return new Target(name, table, rules, otherPath);
  }

  public TableName name() {
    return name;
  }

  public @Nullable Table table() {
    return table;
  }

  public TableRules rules() {
    return rules;
  }

  public Path path() {
    return path;
  }

  public List<String> primaryKey() {
    return primaryKey;
  }

  /**
   * Whether rows of this shape are meant to fill its primary key, unlike one that the store
   * generates.
   */
  public boolean hasPrimaryKeyIn(Shape shape) {
    List<Integer> key = table == null ? List.of() : table.primaryKey();
    return !key.isEmpty()
        && key.stream()
            .allMatch(
                column ->
                    columns.get(column).fill() == Column.Fill.NONE
                        || shape.names().stream()
                            .anyMatch(field -> columnsFor(field).contains(column)));
  }

  /** Whether its rows have to do with those of other tables. */
  public boolean hasCrossRowDependencies() {
    return table instanceof KeyedTable keyed && keyed.hasCrossRowDependencies(List.of());
  }

  public List<Column> columns() {
    return columns;
  }

  public List<String> writableColumnNames() {
    return Column.writableNames(columns);
  }

  /** The columns that match a field best: several only if they differ from it just in case. */
  public List<Integer> columnsFor(String field) {
    List<Integer> best = columnNames.bestMatches(field);
    return best.isEmpty() && rules.fields().renamesColumns()
        ? columnNames.bestMatches(rules.fields().newColumnName(field))
        : best;
  }

  /** Why the field cannot get a column of its own, or null if it can. */
  @Nullable String newColumnProblem(String field) {
    String column = rules.fields().newColumnName(field);
    return columnNames.bestMatches(column).stream()
            .anyMatch(index -> columns.get(index).name().equalsIgnoreCase(column))
        ? "another field of the record fills the column \"" + column + "\"; rename one of them"
        : rules.fields().columnNameProblem(column);
  }
}
