package io.penstock.engine.change;

import io.penstock.spi.store.screen.Constraint;
import io.penstock.spi.store.screen.Question;
import java.util.Map;
import java.util.Set;

/** A check, which no other row has a say in. */
record CheckGuard(Constraint constraint, Set<ChangeKind> stating, Map<Integer, Integer> failing)
    implements Guard {
  @Override
  public boolean isBrokenBy(BufferedChange row) {
    return !failing.isEmpty() && failing.containsKey(row.number()) && stating.contains(row.kind());
  }

  @Override
  public void pass(BufferedChange row) {
    if (!failing.isEmpty() && (isBrokenBy(row) || failing.containsKey(Question.INCOMPLETE))) {
      row.doubt();
    }
  }
}
