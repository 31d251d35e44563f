package io.penstock.stores.jdbc;

import io.penstock.spi.failure.BadRowException.Doubt;
import io.penstock.spi.store.StoreSettings;
import io.penstock.stores.sql.Faults;
import java.sql.SQLException;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** H2's own error codes, and the parts of its messages that hold no values. */
final class H2Errors extends JdbcErrors {
  /**
   * The file is in use, failed or closed, memory ran out, or another transaction changed the row.
   */
  private static final Set<Integer> OUTAGES =
      Set.of(90007, 90020, 90028, 90031, 90067, 90098, 90108, 90121, 90131, 90135);

  /** Files, connections, memory, locks, sequences, rights and missing objects. */
  private static final Set<Integer> WITHOUT_VALUES =
      Set.of(
          50200, 90006, 90007, 90020, 90022, 90028, 90031, 90036, 90040, 90067, 90079, 90096, 90097,
          90098, 90108, 90121, 90135);

  /** H2 names a constraint first, and the values after it. */
  private static final Pattern CONSTRAINT =
      Pattern.compile(
          "(?:Check constraint|Referential integrity constraint|Unique index or primary key) violation: \"[\\w.: ]+(?:(?<=\\w)\\([\\w ,]*\\))?|NULL not allowed for column \"\\w+");

  /**
   * An invalid argument, text or hex string, and the failure of a trigger, a subquery or a
   * function.
   */
  private static final Set<Integer> EXPRESSION_ERRORS =
      Set.of(90003, 90004, 90008, 90014, 90044, 90053, 90105);

  H2Errors(StoreSettings settings) {
    super(settings);
  }

  @Override
  public boolean hasOutageCode(SQLException e) {
    return super.hasOutageCode(e) || OUTAGES.contains(first(e).getErrorCode());
  }

  @Override
  @Nullable Doubt doubtOfUnclear(SQLException e, boolean outage) {
    boolean blamesRow =
        Faults.stateClass(e).equals("90")
            ? EXPRESSION_ERRORS.contains(e.getErrorCode())
            : super.doubtOfUnclear(e, outage) != null;
    return blamesRow ? Doubt.LIKELY_ROW : null;
  }

  @Override
  String withoutValues(SQLException e) {
    if (quotesNoValues(e) || WITHOUT_VALUES.contains(e.getErrorCode())) {
      return message(e);
    }
    Matcher start = CONSTRAINT.matcher(message(e));
    return start.lookingAt() ? start.group() + '"' : super.withoutValues(e);
  }
}
