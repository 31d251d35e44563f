package io.penstock.engine.pipeline;

import io.penstock.engine.bind.Target;
import io.penstock.engine.change.ChangePlan;
import io.penstock.spi.failure.BadRowException;
import io.penstock.spi.store.KeyedTable;
import io.penstock.spi.store.TableName;
import io.penstock.spi.store.screen.Constraint;
import io.penstock.spi.store.screen.TableConstraints;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Decides when a table's upserts are tried as plain inserts, which are twice as fast while the keys
 * are new. A trial that fails costs one span and rejects nothing; each failure lengthens the wait.
 * Plain inserts that the store refuses go the other way: they become changes, among which a query
 * finds the bad rows, until they are clean again.
 */
final class InsertTrials {
  private static final int LONGEST_WAIT_SPANS = 64;

  /** A failed trial may also make the sources be read again, so it is soon given up. */
  private static final int WAIT_GROWTH = 8;

  private static final class History {
    int promisingSpans;
    int spansNeeded = 1;

    /** How many more spans are searched for bad rows. */
    int suspectSpans;
  }

  private final Catalog catalog;
  private final Map<TableName, History> histories = new HashMap<>();

  InsertTrials(Catalog catalog) {
    this.catalog = catalog;
  }

  /** Ends the trials whose inserts, being sent first, may have overtaken a change in the plan. */
  boolean endOvertaking(List<ParsedBlock> span, ChangePlan plan) {
    return end(
        onTrial(span)
            .filter(
                t ->
                    plan.changes(t.name())
                        || (t.hasCrossRowDependencies() && plan.changesDependentRows())));
  }

  /** Notes a refused span, and returns whether any of its plain inserts now go as changes. */
  boolean refused(List<ParsedBlock> span, BadRowException refusal, boolean isWorthScreening) {
    List<Target> all = targets(span).toList();
    all.forEach(target -> suspect(target.name()));
    // Related tables go together, or the inserts into one would overtake the changes to another.
    boolean screens =
        isWorthScreening
            && all.stream().anyMatch(target -> couldFind(refusal, target))
            && all.stream().allMatch(t -> !t.hasCrossRowDependencies() || constraintsOf(t) != null);
    return end(
        all.stream()
            .filter(
                t ->
                    t.path() == Target.Path.TRIAL_INSERTS
                        || (screens
                            && t.path() == Target.Path.INSERTS
                            && constraintsOf(t) != null)));
  }

  void suspect(TableName table) {
    historyOf(table).suspectSpans = LONGEST_WAIT_SPANS;
  }

  boolean isSuspect(TableName table) {
    return historyOf(table).suspectSpans > 0;
  }

  /** Notes a span that passed, in which these tables got only rows that might have been new. */
  void passed(List<ParsedBlock> span, Set<TableName> promising) {
    for (Target target : targets(span).toList()) {
      History history = historyOf(target.name());
      history.suspectSpans = Math.max(0, history.suspectSpans - 1);
      if (target.path() == Target.Path.TRIAL_INSERTS) {
        history.spansNeeded = Math.max(1, history.spansNeeded - 1);
      } else if (!promising.contains(target.name())
          || (target.table() instanceof KeyedTable keyed && keyed.acceptsLaterParents())) {
        history.promisingSpans = 0;
      } else if (++history.promisingSpans >= history.spansNeeded) {
        catalog.reroute(target.name(), Target.Path.TRIAL_INSERTS);
      }
    }
  }

  private boolean end(Stream<Target> targets) {
    List<Target> ended = targets.toList();
    for (Target target : ended) {
      History history = historyOf(target.name());
      history.promisingSpans = 0;
      history.spansNeeded = Math.min(WAIT_GROWTH * history.spansNeeded, LONGEST_WAIT_SPANS);
      catalog.reroute(target.name(), Target.Path.CHANGES);
    }
    return !ended.isEmpty();
  }

  private History historyOf(TableName table) {
    return histories.computeIfAbsent(table, name -> new History());
  }

  private static boolean couldFind(BadRowException refusal, Target target) {
    TableConstraints known = constraintsOf(target);
    return known != null
        && (refusal.conflict() != BadRowException.Conflict.NONE
            || known.constraints().stream().anyMatch(Constraint.Check.class::isInstance));
  }

  private static @Nullable TableConstraints constraintsOf(Target target) {
    return target.table() instanceof KeyedTable keyed ? keyed.knownConstraints() : null;
  }

  private static Stream<Target> onTrial(List<ParsedBlock> span) {
    return targets(span).filter(target -> target.path() == Target.Path.TRIAL_INSERTS);
  }

  private static Stream<Target> targets(List<ParsedBlock> span) {
    return span.stream().flatMap(block -> block.targets.stream()).distinct();
  }
}
