package io.penstock.stores.postgres;

import io.penstock.spi.failure.FatalException;
import io.penstock.spi.store.Change;
import io.penstock.spi.store.Column;
import io.penstock.spi.store.ForeignKeys;
import io.penstock.spi.store.KeyedTable;
import io.penstock.spi.store.Layout;
import io.penstock.spi.store.TableName;
import io.penstock.spi.store.TableTraits;
import io.penstock.spi.store.TableTraits.Trait;
import io.penstock.spi.store.screen.TableConstraints;
import io.penstock.spi.type.DataType;
import io.penstock.stores.sql.RowsLayout;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A table or view.
 *
 * @param qualifiedName its quoted schema and name, which no temporary table can hide
 * @param needsInsert whether COPY is refused or would bypass something: row-level security, a rule
 *     or a view
 * @param hasChecks domains, generated columns and values that the server casts count too
 * @param hasTriggers foreign keys, in both directions, count too unless they are suspended
 * @param hasSelfOrSecondKeyReferrers whether an active foreign key points at it from its own rows,
 *     or at a second unique key, whose values can pass from row to row
 */
record PostgresTable(
    TableName name,
    int oid,
    String qualifiedName,
    List<Column> columns,
    List<Attribute> attributes,
    List<UniqueIndex> uniqueIndexes,
    boolean isView,
    boolean needsInsert,
    boolean hasTriggers,
    ForeignKeys foreignKeys,
    boolean hasSelfOrSecondKeyReferrers,
    boolean acceptsLaterParents,
    boolean hasChecks,
    @Nullable TableConstraints knownConstraints)
    implements KeyedTable {

  private static final TableTraits TRAITS =
      new TableTraits(DataType.UNBOUNDED, Set.of(Trait.DECIMALS_HOLD_NAN, Trait.RECHECKS_OWN_ROWS));
  private static final TableTraits HIDING_TRAITS =
      new TableTraits(
          DataType.UNBOUNDED,
          Set.of(Trait.DECIMALS_HOLD_NAN, Trait.RECHECKS_OWN_ROWS, Trait.MAY_HIDE_ROWS));

  /**
   * What only this store knows of a column.
   *
   * @param plain whether it can take a wider built-in type and lose nothing: no domain or collation
   *     is on it, and no view, policy or partition depends on it
   * @param alwaysIdentity such a column can be inserted but never updated
   */
  record Attribute(PostgresType type, boolean plain, boolean bytewise, boolean alwaysIdentity) {}

  /**
   * A unique or exclusion index of the table or of a partition.
   *
   * @param columns empty unless it makes just these columns unique, in all rows
   * @param arbiter whether it covers the whole table and is checked at once
   */
  record UniqueIndex(
      Set<Integer> columns,
      boolean primary,
      boolean arbiter,
      boolean nullsEqual,
      boolean deferrable) {}

  @Override
  public TableTraits traits() {
    return needsInsert ? HIDING_TRAITS : TRAITS;
  }

  @Override
  public Layout layout(List<Integer> columnIndexes) {
    return new CopyLayout(new CopyTarget(this, columnIndexes, null)).layout();
  }

  @Override
  public RowsLayout layout(Change change) {
    if (isView && change.action() == Change.Action.DELETE_ONE) {
      throw new FatalException(
          "The source of view "
              + name
              + " has no key, and a view cannot tell equal rows apart. Load its table instead.");
    }
    return new CopyLayout(new CopyTarget(this, change.columns(), change)).layout();
  }

  @Override
  public boolean mayWiden(int column) {
    return attributes.get(column).plain();
  }

  @Override
  public boolean isUpdatable(int column) {
    return !attributes.get(column).alwaysIdentity();
  }

  @Override
  public List<Integer> primaryKey() {
    return uniqueIndexes.stream()
        .filter(UniqueIndex::primary)
        .flatMap(index -> index.columns().stream())
        .sorted()
        .toList();
  }

  @Override
  public boolean refusesDuplicates(List<Integer> key) {
    Set<Integer> columns = Set.copyOf(key);
    return !needsInsert
        && uniqueIndexes.stream()
            .anyMatch(index -> index.arbiter() && index.columns().equals(columns));
  }

  @Override
  public boolean isUnique(List<Integer> key) {
    return uniqueIndexes.stream()
        .anyMatch(
            index ->
                index.arbiter() && !index.columns().isEmpty() && key.containsAll(index.columns()));
  }

  @Override
  public boolean matchesNulls(List<Integer> key) {
    return uniqueIndexes.stream()
        .anyMatch(index -> index.nullsEqual() && index.columns().equals(Set.copyOf(key)));
  }

  @Override
  public boolean hasCrossRowDependencies(List<Integer> key) {
    // An index that includes the whole key can never refuse a row because of another.
    return needsInsert
        || hasTriggers
        || (!key.isEmpty()
            && uniqueIndexes.stream().anyMatch(index -> !index.columns().containsAll(key)));
  }

  @Override
  public boolean checksValues() {
    return hasChecks || knownConstraints == null;
  }

  /**
   * Whether rows of one statement could satisfy a constraint together that one alone would break.
   */
  boolean checksAfterStatement() {
    return hasSelfOrSecondKeyReferrers || uniqueIndexes.stream().anyMatch(UniqueIndex::deferrable);
  }

  @Override
  public boolean comparesTextBytewise(int column) {
    return attributes.get(column).bytewise();
  }
}
