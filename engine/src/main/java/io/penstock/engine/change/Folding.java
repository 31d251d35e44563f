package io.penstock.engine.change;

import io.penstock.spi.row.Value;
import io.penstock.spi.store.Change;
import io.penstock.spi.store.Change.Action;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * Drops the changes to a key that have no effect on its final row, whatever the table held before.
 * It drops only those that are vouched for, so it hides no rejection.
 */
final class Folding {
  /** Partial updates of other columns may lie between a change and the one that it overwrites. */
  private static final int MAX_LOOK_BACK = 16;

  private enum Rule {
    KEEP_BOTH,
    /** Both count, and the second may overwrite an earlier change of the same action. */
    LOOK_BACK,
    KEEP_FIRST,
    KEEP_SECOND,
    /**
     * The second is void unless its version is higher; if it is, it overwrites all of the first.
     */
    KEEP_NEWER,
    /** The second is void unless its version is higher; if it is, both count. */
    DROP_STALE
  }

  private record Pair(ChangeKind first, boolean findsRow, ChangeKind second) {}

  private final Map<Pair, Rule> rules = new HashMap<>();
  private final Value[] firstValues;
  private final Value[] secondValues;

  Folding(TableChanges table) {
    firstValues = table.newValues();
    secondValues = table.newValues();
  }

  /** Takes a key's latest change, and returns the last of those that are left. */
  BufferedChange fold(BufferedChange second) {
    BufferedChange before = second.previous();
    if (before != null
        && (before.kind().mayInsert()
            || (before.findsRow() && before.kind().action() != Action.DELETE))) {
      second.noteThatItFindsRow();
    }
    BufferedChange later = second;
    int passed = 0;
    for (BufferedChange first = before;
        first != null && passed < MAX_LOOK_BACK;
        first = later.previous()) {
      Rule rule = ruleFor(first, second);
      boolean isAdjacent = passed == 0;
      if (rule == Rule.KEEP_FIRST && isAdjacent && mayDrop(second, first)) {
        return first;
      }
      if (rule == Rule.KEEP_SECOND
          && (isAdjacent || first.kind().action() == second.kind().action())
          && mayDrop(first, second)) {
        later.follow(first.previous());
      } else if (rule == Rule.LOOK_BACK && first.isVouched()) {
        later = first;
        passed++;
      } else {
        break;
      }
    }
    return second;
  }

  private static boolean mayDrop(BufferedChange dropped, BufferedChange kept) {
    return dropped.isVouched()
        && (!dropped.kind().hasUntestedDefaults || dropped.kind() == kept.kind());
  }

  private Rule ruleFor(BufferedChange first, BufferedChange second) {
    Rule rule =
        rules.computeIfAbsent(
            new Pair(first.kind(), first.findsRow(), second.kind()), Folding::ruleFor);
    return switch (rule) {
      case KEEP_NEWER -> isNewer(second, first) ? Rule.KEEP_SECOND : Rule.KEEP_FIRST;
      case DROP_STALE -> isNewer(second, first) ? Rule.KEEP_BOTH : Rule.KEEP_FIRST;
      default -> rule;
    };
  }

  private static Rule ruleFor(Pair pair) {
    Change first = pair.first().change;
    Change second = pair.second().change;
    boolean covers = second.columns().containsAll(first.columns());
    if (second.version() != null || (first.version() != null && second.action() != Action.DELETE)) {
      return versionedRule(pair, covers);
    }
    if (first.action() == second.action()) {
      return switch (first.action()) {
        case IGNORE -> Rule.KEEP_FIRST;
        case DELETE -> Rule.KEEP_SECOND;
        default -> covers ? Rule.KEEP_SECOND : Rule.LOOK_BACK;
      };
    }
    if (first.action() == Action.AMEND && !pair.findsRow()) {
      // It may be refused for want of a row.
      return Rule.KEEP_BOTH;
    }
    if (second.action() == Action.DELETE) {
      // A key that fits no partition is refused in an insert, but not in a delete.
      return pair.first().partitionColumns.isEmpty() ? Rule.KEEP_SECOND : Rule.KEEP_BOTH;
    }
    boolean secondUpdates =
        second.action() == Action.UPDATE || second.action() == Action.SOFT_DELETE;
    return switch (first.action()) {
      case UPSERT -> second.action() == Action.IGNORE ? Rule.KEEP_FIRST : Rule.KEEP_BOTH;
      case UPDATE, SOFT_DELETE, AMEND ->
          covers && second.action() != Action.IGNORE ? Rule.KEEP_SECOND : Rule.KEEP_BOTH;
      case DELETE -> {
        if (secondUpdates) {
          yield Rule.KEEP_FIRST;
        }
        yield second.action() == Action.UPSERT && pair.second().replacesWholeRow()
            ? Rule.KEEP_SECOND
            : Rule.KEEP_BOTH;
      }
      default -> Rule.KEEP_BOTH;
    };
  }

  /** The stored version is unknown, so the first change may turn out to be void. */
  private static Rule versionedRule(Pair pair, boolean covers) {
    Change first = pair.first().change;
    Change second = pair.second().change;
    Integer version = first.version();
    if (version == null
        || !version.equals(second.version())
        || first.action() != second.action()
        || first.isDelete()
        || second.isDelete()
        || !List.of(Action.UPSERT, Action.UPDATE).contains(first.action())) {
      return Rule.KEEP_BOTH;
    }
    return switch (pair.first().table.columns().get(version).type().kind()) {
      case INT, UINT, DATE, TIMESTAMP, INSTANT -> covers ? Rule.KEEP_NEWER : Rule.DROP_STALE;
      default -> Rule.KEEP_BOTH;
    };
  }

  private boolean isNewer(BufferedChange second, BufferedChange first) {
    int version = Objects.requireNonNull(first.kind().change.version());
    Value a = second.readInto(secondValues)[version];
    Value b = first.readInto(firstValues)[version];
    return switch (a.kind()) {
      case TIMESTAMP, INSTANT ->
          a.asLong() == b.asLong() ? a.nanos() > b.nanos() : a.asLong() > b.asLong();
      default -> a.asBigDecimal().compareTo(b.asBigDecimal()) > 0;
    };
  }
}
