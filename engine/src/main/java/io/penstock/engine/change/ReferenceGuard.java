package io.penstock.engine.change;

import io.penstock.spi.store.Change.Action;
import io.penstock.spi.store.Column;
import io.penstock.spi.store.KeyedTable;
import io.penstock.spi.store.screen.Constraint;
import io.penstock.spi.store.screen.Question;
import io.penstock.spi.type.DataType;
import io.penstock.spi.type.TypeKind;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A foreign key. A child with no parent is refused. If the span changes the parent's table too, a
 * child keeps its order with a parent that is deleted, or that sets would not add before it.
 */
final class ReferenceGuard implements Guard {
  private enum Presence {
    AS_STORED,
    PRESENT,
    ABSENT,
    UNKNOWN
  }

  /** A referenced value. Ordering it orders all the changes that mention it. */
  private static final class Parent extends OrderMark {
    Presence presence = Presence.AS_STORED;
    boolean isDeleted;

    /** The key whose change has made sure of its row. */
    @Nullable KeyHistory creator;
  }

  private final ChangeProbe child;
  private final @Nullable ChangeProbe parent;
  private final Constraint.Reference reference;
  private final List<Integer> parentColumns;
  private final SpanChanges span;
  private final Set<ChangeKind> stating;
  private final boolean isParentFirst;
  private final Map<Integer, Integer> orphans;
  private final Map<Integer, Integer> storedParents;
  private final List<Parent> parents = new ArrayList<>();
  private final ValueIndex placesOfParents;

  /**
   * Asks its questions.
   *
   * @param parent null if the span does not change that table
   * @param isParentFirst whether that table's sets are applied before the child's
   */
  ReferenceGuard(
      ChangeProbe child,
      Constraint.Reference reference,
      @Nullable ChangeProbe parent,
      boolean isParentFirst,
      SpanChanges span) {
    this.child = child;
    this.reference = reference;
    this.parent = parent;
    this.isParentFirst = isParentFirst;
    this.span = span;
    this.placesOfParents =
        new ValueIndex(parent == null ? 0 : parent.changes.size() + child.changes.size());
    this.parentColumns = parent == null ? List.of() : columnsIn(parent.table(), reference);
    this.stating = child.kinds(reference, ChangeKind.Bearing.STATED);
    this.orphans = stating.isEmpty() ? Map.of() : child.ask(Question.Kind.ORPHAN, reference, null);
    this.storedParents =
        parent != null && parent.changes.has(Action.DELETE) && !child.key().isEmpty()
            ? child.ask(Question.Kind.STORED_PARENT, reference, parent)
            : Map.of();
  }

  /** Whether the bytes of a span's changes tell which children belong to which parents. */
  static boolean canMatch(ChangeProbe child, Constraint.Reference reference, ChangeProbe parent) {
    List<Integer> referenced = columnsIn(parent.table(), reference);
    boolean isFound =
        parent.key().isEmpty()
            ? parent.changes.kinds().stream()
                .allMatch(k -> k.change.columns().containsAll(referenced))
            : Set.copyOf(parent.key()).equals(Set.copyOf(referenced));
    // The store names one stored parent for each key.
    boolean hasOneRow = child.key().isEmpty() || child.table().isUnique(child.key());
    return isFound
        && (hasOneRow || !parent.changes.has(Action.DELETE))
        && child.kinds(reference, ChangeKind.Bearing.MIXED).isEmpty()
        && child.kinds(reference, ChangeKind.Bearing.DEFAULTED).isEmpty()
        && ChangeKind.comparesBytewise(parent.table(), referenced)
        && ChangeKind.comparesBytewise(child.table(), reference.columns())
        && IntStream.range(0, referenced.size())
            .allMatch(
                i ->
                    haveSameBytes(
                        parent.table().columns().get(referenced.get(i)).type(),
                        child.table().columns().get(reference.columns().get(i)).type()));
  }

  @Override
  public Constraint constraint() {
    return reference;
  }

  @Override
  public void start() {
    if (parent == null) {
      return;
    }
    for (BufferedChange row : parent.changes.rows) {
      Parent deleted = row.kind().action() == Action.DELETE ? parentIn(row) : null;
      if (deleted != null) {
        deleted.isDeleted = true;
        deleted.order();
      }
    }
    storedParents.forEach(
        (row, key) -> {
          Parent stored = parentIn(span.get(key));
          if (stored != null && stored.isDeleted) {
            span.get(row).key().order();
          }
        });
  }

  @Override
  public boolean isBrokenBy(BufferedChange row) {
    if (!stating.contains(row.kind()) || (parent == null && orphans.isEmpty())) {
      return false;
    }
    // An update that keeps a reference is not checked, so a stored orphan may stay one.
    return presenceFor(row, parentOf(row)) == Presence.ABSENT
        && orphans.getOrDefault(row.number(), 0) == 0;
  }

  @Override
  public void pass(BufferedChange row) {
    if (parent == null && orphans.isEmpty()) {
      return;
    }
    if (stating.contains(row.kind())) {
      passChild(row);
    }
    Parent own = parent != null && row.table() == parent.changes ? parentIn(row) : null;
    if (own == null) {
      return;
    }
    own.passOnTo(row.key().mark());
    if (row.kind().mayInsert()) {
      own.presence = Presence.PRESENT;
      own.creator = row.key();
    } else if (row.kind().action() == Action.DELETE) {
      own.presence = row.kind().isUnconditional ? Presence.ABSENT : Presence.UNKNOWN;
    }
  }

  private void passChild(BufferedChange row) {
    Parent wanted = parentOf(row);
    boolean isPresent = presenceFor(row, wanted) == Presence.PRESENT;
    if (!isPresent) {
      row.key().order();
    }
    if (wanted == null) {
      return;
    }
    wanted.passOnTo(row.key().mark());
    boolean isNew = orphans.containsKey(row.number());
    if (!isPresent || (isNew && !isParentFirst)) {
      wanted.order();
    } else if (isNew && wanted.creator != null) {
      wanted.creator.mark().passOnTo(row.key().mark());
    }
  }

  private Presence presenceFor(BufferedChange row, @Nullable Parent wanted) {
    if (wanted != null && parent == child && row.kind().mayInsert() && wanted == parentIn(row)) {
      return Presence.PRESENT;
    }
    if (wanted != null && wanted.presence != Presence.AS_STORED) {
      return wanted.presence;
    }
    return orphans.containsKey(row.number()) ? Presence.ABSENT : Presence.PRESENT;
  }

  private @Nullable Parent parentOf(BufferedChange childRow) {
    return parent == null ? null : named(child, childRow, reference.columns());
  }

  private @Nullable Parent parentIn(BufferedChange parentRow) {
    return named(Objects.requireNonNull(parent), parentRow, parentColumns);
  }

  private @Nullable Parent named(ChangeProbe probe, BufferedChange row, List<Integer> columns) {
    int place = probe.putValues(row, columns, placesOfParents, parents.size());
    if (place == parents.size()) {
      parents.add(new Parent());
    }
    return place == SpanChanges.NONE ? null : parents.get(place);
  }

  private static List<Integer> columnsIn(KeyedTable parent, Constraint.Reference reference) {
    List<String> names = parent.columns().stream().map(Column::name).toList();
    return reference.parentColumns().stream().map(names::indexOf).toList();
  }

  private static boolean haveSameBytes(DataType a, DataType b) {
    return a.equals(b)
        || (a.kind() == b.kind() && (a.kind() == TypeKind.INT || a.kind() == TypeKind.TEXT));
  }
}
