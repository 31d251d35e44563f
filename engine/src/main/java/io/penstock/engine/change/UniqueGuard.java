package io.penstock.engine.change;

import io.penstock.spi.store.Change;
import io.penstock.spi.store.screen.Constraint;
import io.penstock.spi.store.screen.Question;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A unique key. Only a value that two keys want, in the span or in the table, needs any thought:
 * the second is refused while the first has it, and both keep their order if it changes hands.
 */
final class UniqueGuard implements Guard {
  /** A value that several keys want. */
  private static final class Contest {
    /**
     * The key that has it, or had it last; null for none, or for a row that the span leaves alone.
     */
    @Nullable KeyHistory owner;

    boolean isHeld;

    /** False once it depends on a change that may be void, or on a cascade. */
    boolean isSure;
  }

  private final ChangeProbe probe;
  private final Constraint.Unique unique;
  private final Set<ChangeKind> stating;
  private final SpanChanges span;
  private final boolean isCascadedTo;
  private final Map<Integer, Integer> shared;
  private final Map<Integer, Integer> taken;
  private final Map<Integer, Contest> contests = new HashMap<>();

  /** The keys of {@link #contests}. Few changes are among them, and a bit is quick to test. */
  private final BitSet hasContest = new BitSet();

  private final Map<KeyHistory, List<Contest>> holdings = new HashMap<>();

  UniqueGuard(ChangeProbe probe, Constraint.Unique unique, SpanChanges span, boolean isCascadedTo) {
    this.probe = probe;
    this.unique = unique;
    this.span = span;
    this.isCascadedTo = isCascadedTo;
    this.stating = probe.kinds(unique, ChangeKind.Bearing.STATED);
    this.taken = probe.ask(Question.Kind.TAKEN, unique, null);
    this.shared =
        ChangeKind.comparesBytewise(probe.table(), unique.columns())
            ? findShared()
            : probe.ask(Question.Kind.SHARED, unique, null);
  }

  @Override
  public Constraint constraint() {
    return unique;
  }

  @Override
  public void start() {
    shared.forEach((row, first) -> contests.put(row, contestOf(first)));
    taken.forEach(
        (row, key) -> {
          Contest contest = contestOf(row);
          if (!contest.isHeld) {
            hold(contest, key == Question.NONE ? null : span.get(key).key());
          }
        });
    contests.keySet().forEach(hasContest::set);
  }

  @Override
  public boolean isBrokenBy(BufferedChange row) {
    Contest wanted = wantedBy(row);
    return wanted != null && wanted.isSure && wanted.isHeld && !row.key().equals(wanted.owner);
  }

  @Override
  public void pass(BufferedChange row) {
    if (contests.isEmpty()) {
      return;
    }
    KeyHistory key = row.key();
    Contest wanted = wantedBy(row);
    if (stating.contains(row.kind()) || row.kind().action() == Change.Action.DELETE) {
      release(row, wanted);
    }
    if (wanted == null || (wanted.isHeld && key.equals(wanted.owner))) {
      return;
    }
    if (wanted.isHeld || (wanted.owner != null && !key.equals(wanted.owner))) {
      key.order();
      if (wanted.owner != null) {
        wanted.owner.order();
      }
    }
    if (!isBrokenBy(row)) {
      wanted.isSure &= row.kind().isUnconditional;
      hold(wanted, key);
    }
  }

  private void release(BufferedChange row, @Nullable Contest kept) {
    List<Contest> held = holdings.remove(row.key());
    for (Contest contest : held == null ? List.<Contest>of() : held) {
      if (!row.key().equals(contest.owner)) {
        continue;
      }
      if (contest == kept) {
        hold(contest, row.key());
      } else if (row.kind().isUnconditional && contest.isSure) {
        contest.isHeld = false;
      } else {
        contest.isSure = false;
      }
    }
  }

  private void hold(Contest contest, @Nullable KeyHistory key) {
    contest.isHeld = true;
    contest.owner = key;
    if (key != null) {
      holdings.computeIfAbsent(key, none -> new ArrayList<>()).add(contest);
    }
  }

  private @Nullable Contest wantedBy(BufferedChange row) {
    return hasContest.get(row.number()) && stating.contains(row.kind())
        ? contests.get(row.number())
        : null;
  }

  private Contest contestOf(int row) {
    return contests.computeIfAbsent(
        row,
        none -> {
          Contest contest = new Contest();
          contest.isSure = !isCascadedTo;
          return contest;
        });
  }

  /** Answers {@link Question.Kind#SHARED} where the values' bytes can. */
  private Map<Integer, Integer> findShared() {
    ChangeList rows = probe.changes.rows;
    ValueIndex firstWithValue = new ValueIndex(rows.size());
    int[] firsts = new int[rows.size()];
    BitSet contested = new BitSet();
    for (int i = 0; i < firsts.length; i++) {
      BufferedChange row = rows.get(i);
      firsts[i] =
          stating.contains(row.kind())
              ? probe.putValues(row, unique.columns(), firstWithValue, row.number())
              : SpanChanges.NONE;
      if (firsts[i] != SpanChanges.NONE && !span.get(firsts[i]).key().equals(row.key())) {
        contested.set(firsts[i]);
      }
    }
    Map<Integer, Integer> found = new HashMap<>();
    for (int i = 0; i < firsts.length && !contested.isEmpty(); i++) {
      if (firsts[i] != SpanChanges.NONE && contested.get(firsts[i])) {
        found.put(rows.get(i).number(), firsts[i]);
      }
    }
    return found;
  }
}
