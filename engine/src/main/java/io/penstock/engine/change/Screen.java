package io.penstock.engine.change;

import io.penstock.engine.change.ChangeKind.Bearing;
import io.penstock.spi.failure.BadRowException;
import io.penstock.spi.store.Change.Action;
import io.penstock.spi.store.KeyedTable;
import io.penstock.spi.store.TableName;
import io.penstock.spi.store.Transaction;
import io.penstock.spi.store.screen.Constraint;
import io.penstock.spi.store.screen.Probe;
import io.penstock.spi.store.screen.Question;
import io.penstock.spi.store.screen.TableConstraints;
import io.penstock.spi.store.screen.TableConstraints.OnDelete;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the changes of a span that must keep their order, and those that the store would refuse. It
 * asks the store once, and then walks through the span with a {@link Guard} for each constraint. A
 * table that this cannot be done for keeps the order of all its changes.
 */
final class Screen {
  private final Collection<TableChanges> tables;
  private final SpanChanges span;
  private final Predicate<TableName> isSuspect;

  /** By the store's name for the table. */
  private final Map<String, ChangeProbe> probes = new LinkedHashMap<>();

  private final List<ChangeProbe> parentsFirst = new ArrayList<>();

  /** Those of each table's own constraints, and those of foreign keys that point at it. */
  private final Map<TableChanges, List<Guard>> guards = new HashMap<>();

  /** Steps that use the store's answers before the guards do. */
  private final List<Runnable> followUps = new ArrayList<>();

  Screen(Collection<TableChanges> tables, SpanChanges span, Predicate<TableName> isSuspect) {
    this.tables = tables;
    this.span = span;
    this.isSuspect = isSuspect;
  }

  void ask(Transaction store) {
    tables.forEach(this::admit);
    for (ChangeProbe probe : probes.values()) {
      probe.changes.isOrdered |= !canFollow(probe);
    }
    spreadOrder();
    Set<ChangeProbe> visited = new HashSet<>();
    probes.values().forEach(probe -> placeAfterParents(probe, visited));
    parentsFirst.forEach(this::prepare);
    List<Probe> needed =
        parentsFirst.stream().filter(ChangeProbe::isNeeded).map(Probe.class::cast).toList();
    if (!needed.isEmpty()) {
      store.screen(needed);
    }
    parentsFirst.forEach(ChangeProbe::shareAnswers);
    followUps.forEach(Runnable::run);
    spreadOrder();
  }

  /** All the tables, in the order in which their sets must be applied. */
  List<TableChanges> parentsFirst() {
    return Stream.concat(parentsFirst.stream().map(probe -> probe.changes), tables.stream())
        .distinct()
        .toList();
  }

  /** Marks the changes that keep their order, and withdraws those that would be refused. */
  List<Refusal> judge(BitSet partlySent, boolean awaitsParents) {
    List<Refusal> refusals = new ArrayList<>();
    guards.values().stream().flatMap(List::stream).distinct().forEach(Guard::start);
    for (int at = 0; at < span.size() && !guards.isEmpty(); at++) {
      BufferedChange row = span.get(at);
      List<Guard> own = guards.get(row.table());
      if (own == null || row.isRefused()) {
        continue;
      }
      Constraint broken = brokenBy(row, own);
      // The rows before it in its message have been counted on, and could not be taken back.
      boolean isRefused =
          broken != null
              && row.kind().isUnconditional
              && !partlySent.get(row.block())
              && !(at > 0 && shareMessage(span.get(at - 1), row))
              && !(awaitsParents && broken instanceof Constraint.Reference);
      if (isRefused) {
        refusals.add(refuse(at, Objects.requireNonNull(broken)));
      } else {
        for (Guard guard : own) {
          guard.pass(row);
        }
      }
    }
    return refusals;
  }

  private void admit(TableChanges changes) {
    List<Integer> key = changes.key();
    TableConstraints known = changes.table.knownConstraints();
    boolean hasProbe =
        key != null
            && known != null
            && changes.kinds().stream().allMatch(kind -> kind.change.nullKey().isEmpty())
            && !changes.has(Action.TRUNCATE);
    changes.isOrdered = !hasProbe && !changes.hasIndependentKeys();
    if (hasProbe) {
      ChangeProbe probe = new ChangeProbe(changes, Objects.requireNonNull(key));
      ChangeProbe alias = probes.put(Objects.requireNonNull(known).table(), probe);
      if (alias != null) {
        // Two names of one table.
        alias.changes.isOrdered = true;
        changes.isOrdered = true;
      }
    }
  }

  /** Whether the guards can tell all that the table's changes do. */
  private boolean canFollow(ChangeProbe probe) {
    for (Constraint constraint : probe.constraints().constraints()) {
      // Inserts only ever take values, so their order cannot hide a collision from the store.
      if (constraint instanceof Constraint.Unique unique
          && isSecond(unique, probe)
          && !probe.key().isEmpty()) {
        if (!probe.table().isUnique(probe.key())
            || unique.nullsEqual()
            || !probe.kinds(unique, Bearing.MIXED).isEmpty()
            || !probe.kinds(unique, Bearing.DEFAULTED).isEmpty()) {
          return false;
        }
      } else if (constraint instanceof Constraint.Reference reference) {
        ChangeProbe parent = probes.get(reference.parent());
        if (parent != null && !ReferenceGuard.canMatch(probe, reference, parent)) {
          return false;
        }
      }
    }
    return !probe.changes.has(Action.DELETE)
        || probe.constraints().referrers().onDelete() != OnDelete.UNKNOWN;
  }

  /** What is not followed in a table with triggers or foreign keys may bear on any other. */
  private void spreadOrder() {
    if (tables.stream().anyMatch(changes -> changes.isOrdered && changes.reachesOtherTables())) {
      tables.forEach(changes -> changes.isOrdered |= changes.hasCrossRowDependencies());
    }
    probes.values().removeIf(probe -> probe.changes.isOrdered);
    guards.keySet().removeIf(changes -> changes.isOrdered);
  }

  private void placeAfterParents(ChangeProbe probe, Set<ChangeProbe> visited) {
    if (visited.add(probe)) {
      parentsOf(probe).forEach(parent -> placeAfterParents(parent, visited));
      parentsFirst.add(probe);
    }
  }

  private List<ChangeProbe> parentsOf(ChangeProbe probe) {
    return probe.constraints().constraints().stream()
        .map(any -> any instanceof Constraint.Reference to ? probes.get(to.parent()) : null)
        .filter(Objects::nonNull)
        .toList();
  }

  private void prepare(ChangeProbe probe) {
    TableChanges changes = probe.changes;
    changes.isScreened = true;
    boolean seeksBadRows = isSuspect.test(changes.table.name());
    // The store itself tests the rows that are sent, so only those to be folded away need a query.
    boolean vouches = seeksBadRows || changes.hasRepeatedKeys();
    boolean isCascadedTo = orderAroundDeletes(probe);
    orderReferredValues(probe);
    if (!ChangeKind.comparesBytewise(changes.table, probe.key())) {
      Map<Integer, Integer> spellings =
          probe.ask(Question.Kind.SHARED, onColumns(probe.key()), null);
      followUps.add(() -> changes.isOrdered |= !spellings.isEmpty());
    }
    Set<ChangeKind> unvouched = new HashSet<>();
    for (Constraint constraint : probe.constraints().constraints()) {
      unvouched.addAll(probe.kinds(constraint, Bearing.MIXED));
      probe.kinds(constraint, Bearing.DEFAULTED).forEach(kind -> kind.hasUntestedDefaults = true);
      Set<ChangeKind> stating = probe.kinds(constraint, Bearing.STATED);
      if (constraint instanceof Constraint.Unique unique) {
        if (isSecond(unique, probe)
            && !stating.isEmpty()
            && (seeksBadRows || !probe.key().isEmpty())) {
          guard(changes, new UniqueGuard(probe, unique, span, isCascadedTo));
        }
      } else if (constraint instanceof Constraint.Reference reference) {
        guardReference(probe, reference, vouches);
      } else if (vouches && !stating.isEmpty()) {
        guard(
            changes,
            new CheckGuard(constraint, stating, probe.ask(Question.Kind.FAILS, constraint, null)));
      }
    }
    if (probe.constraints().hasOtherChecks()) {
      unvouched.addAll(changes.kinds());
    }
    if (!unvouched.isEmpty()) {
      for (BufferedChange row : changes.rows) {
        if (unvouched.contains(row.kind())) {
          row.doubt();
        }
      }
    }
  }

  private void guardReference(ChangeProbe probe, Constraint.Reference reference, boolean vouches) {
    ChangeProbe parent = probes.get(reference.parent());
    if (parent == null && !vouches) {
      return;
    }
    boolean isParentFirst = parentsFirst.indexOf(parent) < parentsFirst.indexOf(probe);
    Guard guard = new ReferenceGuard(probe, reference, parent, isParentFirst, span);
    guard(probe.changes, guard);
    if (parent != null && parent != probe) {
      guard(parent.changes, guard);
    }
  }

  /** Returns whether the span's deletes may cascade to the table. */
  private boolean orderAroundDeletes(ChangeProbe probe) {
    boolean isReferred = !probe.constraints().referrers().columns().isEmpty();
    // The rows between it and a deleted one need not be in the span, so no query finds the link.
    boolean isFarFromCascade =
        probes.values().stream()
            .filter(Screen::cascades)
            .anyMatch(
                other ->
                    other
                        .constraints()
                        .referrers()
                        .indirect()
                        .contains(probe.constraints().table()));
    if (isFarFromCascade || (isReferred && probe.changes.has(Action.DELETE))) {
      for (BufferedChange row : probe.changes.rows) {
        if (isFarFromCascade || row.kind().action() == Action.DELETE) {
          row.key().order();
        }
      }
    }
    return isFarFromCascade || parentsOf(probe).stream().anyMatch(Screen::cascades);
  }

  /** A new value in a column that other rows refer to may be refused, or may cascade. */
  private void orderReferredValues(ChangeProbe probe) {
    List<Integer> referred =
        probe.constraints().referrers().columns().stream()
            .filter(column -> !probe.key().contains(column))
            .sorted()
            .toList();
    Set<ChangeKind> writing =
        probe.changes.kinds().stream()
            .filter(kind -> kind.writesAnyOf(referred))
            .collect(Collectors.toSet());
    if (probe.key().isEmpty() || writing.isEmpty()) {
      return;
    }
    Map<Integer, Integer> altering = probe.ask(Question.Kind.ALTERS, onColumns(referred), null);
    boolean isAlone = tables.stream().filter(TableChanges::reachesOtherTables).count() <= 1;
    followUps.add(
        () -> {
          for (int number : altering.keySet()) {
            if (writing.contains(span.get(number).kind())) {
              span.get(number).key().order();
              probe.changes.isOrdered |= !isAlone;
            }
          }
        });
  }

  private void guard(TableChanges changes, Guard guard) {
    guards.computeIfAbsent(changes, none -> new ArrayList<>()).add(guard);
  }

  private static @Nullable Constraint brokenBy(BufferedChange row, List<Guard> guards) {
    for (Guard guard : guards) {
      if (guard.isBrokenBy(row)) {
        return guard.constraint();
      }
    }
    return null;
  }

  private Refusal refuse(int first, Constraint broken) {
    BufferedChange row = span.get(first);
    int end = first;
    for (; end < span.size() && shareMessage(row, span.get(end)); end++) {
      span.get(end).refuse();
    }
    KeyedTable table = row.kind().table;
    ChangeProbe probe = probes.get(Objects.requireNonNull(table.knownConstraints()).table());
    BadRowException fault = Objects.requireNonNull(probe).faultOf(row, broken);
    return new Refusal(row.block(), row.message(), end - first, table.name(), fault);
  }

  private static boolean shareMessage(BufferedChange a, BufferedChange b) {
    return a.block() == b.block() && a.message() == b.message();
  }

  /** An index that includes the whole key can never refuse a row because of another. */
  private static boolean isSecond(Constraint.Unique unique, Probe probe) {
    return probe.key().isEmpty() || !unique.columns().containsAll(probe.key());
  }

  private static boolean cascades(ChangeProbe probe) {
    return probe.changes.has(Action.DELETE)
        && probe.constraints().referrers().onDelete() == OnDelete.CASCADES;
  }

  /** For a question that needs only columns. */
  private static Constraint onColumns(List<Integer> columns) {
    return new Constraint.Unique("", columns, false);
  }
}
