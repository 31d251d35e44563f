package io.penstock.engine.pipeline;

import io.penstock.engine.bind.Target;
import io.penstock.engine.change.ChangePlan;
import io.penstock.spi.store.TableName;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Decides when a table's upserts are tried as plain inserts, which are twice as fast while the keys
 * are new. A trial that fails costs one span and rejects nothing; each failure doubles the wait.
 */
final class InsertTrials {
  private static final int LONGEST_WAIT_SPANS = 64;

  private static final class History {
    int promisingSpans;
    int spansNeeded = 1;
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

  /** Ends all trials in a refused span, and returns whether there were any. */
  boolean endAll(List<ParsedBlock> span) {
    return end(onTrial(span));
  }

  /** Notes a span that passed, in which these tables got only rows that might have been new. */
  void passed(List<ParsedBlock> span, Set<TableName> promising) {
    for (Target target : targets(span).toList()) {
      History history = historyOf(target);
      if (target.path() == Target.Path.TRIAL_INSERTS) {
        history.spansNeeded = Math.max(1, history.spansNeeded - 1);
      } else if (!promising.contains(target.name())) {
        history.promisingSpans = 0;
      } else if (++history.promisingSpans >= history.spansNeeded) {
        catalog.reroute(target.name(), Target.Path.TRIAL_INSERTS);
      }
    }
  }

  private boolean end(Stream<Target> targets) {
    List<Target> ended = targets.toList();
    for (Target target : ended) {
      History history = historyOf(target);
      history.promisingSpans = 0;
      history.spansNeeded = Math.min(2 * history.spansNeeded, LONGEST_WAIT_SPANS);
      catalog.reroute(target.name(), Target.Path.CHANGES);
    }
    return !ended.isEmpty();
  }

  private History historyOf(Target target) {
    return histories.computeIfAbsent(target.name(), name -> new History());
  }

  private static Stream<Target> onTrial(List<ParsedBlock> span) {
    return targets(span).filter(target -> target.path() == Target.Path.TRIAL_INSERTS);
  }

  private static Stream<Target> targets(List<ParsedBlock> span) {
    return span.stream().flatMap(block -> block.targets.stream()).distinct();
  }
}
