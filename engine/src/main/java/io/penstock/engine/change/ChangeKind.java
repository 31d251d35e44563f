package io.penstock.engine.change;

import io.penstock.spi.row.Value;
import io.penstock.spi.store.Change;
import io.penstock.spi.store.Change.Action;
import io.penstock.spi.store.Column;
import io.penstock.spi.store.KeyedTable;
import io.penstock.spi.store.screen.Constraint;
import io.penstock.spi.store.screen.TableConstraints;
import io.penstock.spi.store.screen.TableConstraints.Limits;
import io.penstock.spi.type.DataType;
import io.penstock.spi.type.TypeKind;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A change to a table, and what follows from that for all rows of the change. */
final class ChangeKind {
  /** What the rows have to do with a constraint. */
  enum Bearing {
    /** They cannot break it. */
    NONE,
    /** They have all its values. */
    STATED,
    /** They leave its values alone, or give a new row the defaults. */
    DEFAULTED,
    /** It depends on their values and on stored ones. */
    MIXED
  }

  final KeyedTable table;
  final Change change;
  final int keyColumns;

  /** The columns whose values planning needs: the key, the version, and those of constraints. */
  final int[] keptColumns;

  /** The position of each in {@code change.columns()}. */
  final int[] keptPositions;

  /** Whether the rows take effect, or else are refused, whatever the table holds. */
  final boolean isUnconditional;

  /** Whether the rows can be sent as plain inserts, since the store would refuse a taken key. */
  final boolean mayBeTriedAsInserts;

  final IndexLimits indexLimits;

  /** The columns whose values may fit no partition. */
  final Set<Integer> partitionColumns;

  /** Whether the store may refuse their defaults, as it then would for any row of this kind. */
  boolean hasUntestedDefaults;

  ChangeKind(KeyedTable table, Change change) {
    this.table = table;
    this.change = change;
    this.keyColumns = change.key().size();
    Set<Integer> kept = new LinkedHashSet<>(change.key());
    if (change.version() != null) {
      kept.add(change.version());
    }
    TableConstraints known = table.knownConstraints();
    if (known != null) {
      known.constraints().forEach(constraint -> kept.addAll(constraint.columns()));
      kept.addAll(known.referrers().columns());
    }
    kept.retainAll(change.columns());
    this.keptColumns = kept.stream().mapToInt(Integer::intValue).toArray();
    this.keptPositions = kept.stream().mapToInt(change.columns()::indexOf).toArray();
    this.isUnconditional =
        switch (action()) {
          case INSERT -> true;
          case UPSERT, AMEND, DELETE -> change.version() == null && isUpdatable();
          default -> false;
        };
    this.mayBeTriedAsInserts =
        action() == Action.INSERT || (mayInsert() && table.refusesDuplicates(change.key()));
    Limits limits = known == null ? Limits.NONE : known.limits();
    this.partitionColumns = limits.partitionColumns();
    this.indexLimits = new IndexLimits(this, limits);
  }

  Action action() {
    return change.action();
  }

  boolean mayInsert() {
    return action() == Action.INSERT || action() == Action.UPSERT || action() == Action.IGNORE;
  }

  boolean isUpdatable() {
    return change.valueColumns().stream().allMatch(table::isUpdatable);
  }

  /**
   * Folding would hide that a new row was updated, that a row changed and changed back, or that it
   * left all partitions for a while.
   */
  boolean mayBeFolded() {
    boolean updates =
        action() != Action.IGNORE && action() != Action.DELETE && !change.valueColumns().isEmpty();
    boolean leavesTrace =
        IntStream.range(0, table.columns().size())
            .anyMatch(column -> table.recordsUpdates(column) && !change.columns().contains(column));
    return isUpdatable() && !(updates && leavesTrace) && change.key().containsAll(partitionColumns);
  }

  /** Whether a sequence may number its new rows, or anything else may fill their primary key. */
  boolean drawsNumbers() {
    TableConstraints known = table.knownConstraints();
    Stream<Integer> sequences =
        known == null
            ? Stream.empty()
            : known.freshColumns().stream()
                .filter(column -> table.columns().get(column).type().kind() != TypeKind.UUID);
    return mayInsert()
        && !Stream.concat(table.primaryKey().stream(), sequences)
            .allMatch(change.columns()::contains);
  }

  boolean writesAnyOf(Collection<Integer> columns) {
    return action() != Action.DELETE && change.valueColumns().stream().anyMatch(columns::contains);
  }

  Bearing bearingOn(Constraint constraint) {
    List<Integer> lacking =
        constraint.columns().stream().filter(c -> !change.columns().contains(c)).toList();
    if (writesAnyOf(constraint.columns())) {
      return lacking.isEmpty() ? Bearing.STATED : Bearing.MIXED;
    }
    if (!mayInsert() || lacking.stream().anyMatch(column -> defaultSatisfies(column, constraint))) {
      return Bearing.NONE;
    }
    return lacking.isEmpty() ? Bearing.STATED : Bearing.DEFAULTED;
  }

  /** The columns of the key that are null in a row of this kind. */
  List<Integer> nullKeyOf(Value[] values) {
    List<Integer> nulls = List.of();
    for (int i = 0; i < keyColumns; i++) {
      if (values[keptPositions[i]].isMissing()) {
        nulls = nulls.isEmpty() ? new ArrayList<>() : nulls;
        nulls.add(keptColumns[i]);
      }
    }
    return nulls;
  }

  /** Whether keys with different bytes are sure to be different keys to the store. */
  boolean hasExactKey() {
    return comparesBytewise(table, change.key());
  }

  /** Whether an update with these columns leaves nothing of the stored row. */
  boolean replacesWholeRow() {
    return change.columns().size() == Column.writableNames(table.columns()).size();
  }

  static boolean comparesBytewise(KeyedTable table, List<Integer> columns) {
    return columns.stream().allMatch(column -> comparesBytewise(table, column));
  }

  private static boolean comparesBytewise(KeyedTable table, int column) {
    DataType type = table.columns().get(column).type();
    return switch (type.kind()) {
      case BOOLEAN, INT, UINT, BYTES, DATE, TIME, TIMESTAMP, INSTANT, UUID, ENUM -> true;
      case DECIMAL -> type.size() != DataType.UNBOUNDED;
      case TEXT -> table.comparesTextBytewise(column);
      default -> false;
    };
  }

  private boolean defaultSatisfies(int column, Constraint constraint) {
    boolean isNull = table.columns().get(column).fill() == Column.Fill.NONE;
    if (constraint instanceof Constraint.Unique unique) {
      return (isNull && !unique.nullsEqual())
          || Objects.requireNonNull(table.knownConstraints()).freshColumns().contains(column);
    }
    return isNull && constraint instanceof Constraint.Reference;
  }
}
