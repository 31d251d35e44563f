package io.penstock.engine.bind;

import io.penstock.spi.store.InferenceLimits;
import io.penstock.spi.store.InferenceLimits.Trait;
import io.penstock.spi.type.DataType;
import io.penstock.spi.type.TypeKind;
import java.util.regex.Pattern;

/**
 * Makes room for values that an inference has not seen. A column either may be widened when they
 * come, or starts with a wider type.
 */
public final class Headroom {
  /** A name whose last word says that it holds ids or a count, in any of the usual cases. */
  private static final Pattern NEVER_FRACTIONAL =
      Pattern.compile("(?s)(.*\\P{L})?(?i:ids?|count)|.*\\p{Ll}(Ids?|IDs?|Count)");

  private Headroom() {}

  /** The type for a new column whose values so far have the inferred type. */
  public static DataType typeFor(
      TableRules rules, String column, DataType inferred, boolean isKey) {
    InferenceLimits limits = rules.inferredTypes().limits();
    if (rules.isChangeStream()) {
      // Its values come from typed columns.
      return inferred;
    }
    if (isKey) {
      boolean wouldBeStuck = rules.fields().addsColumns() && limits.has(Trait.FIXED_KEY_TYPES);
      return wouldBeStuck && inferred.equals(DataType.UUID) ? DataType.TEXT : inferred;
    }
    if (column.equalsIgnoreCase(rules.writes().versionColumn())
        || limits.layoutColumns().stream().anyMatch(column::equalsIgnoreCase)) {
      return inferred;
    }
    if (limits.has(Trait.FIXED_TYPES) && NEVER_FRACTIONAL.matcher(column).matches()) {
      // Other stores give these a bigint under auto.evolve, which here is no way to get one.
      return inferred;
    }
    if (inferred.equals(DataType.INT64) && !mayWiden(rules, DataType.ANY_DECIMAL)) {
      return DataType.ANY_DECIMAL;
    }
    boolean isListOfWholeNumbers =
        inferred.kind() == TypeKind.LIST && inferred.element().equals(DataType.INT64);
    return isListOfWholeNumbers && !mayWiden(rules, DataType.JSON) ? DataType.JSON : inferred;
  }

  /** Whether the settings let an inferred column be widened to this type. */
  static boolean mayWiden(TableRules rules, DataType wider) {
    if (rules.inferredTypes().limits().has(Trait.FIXED_TYPES)) {
      return false;
    }
    return rules.fields().addsColumns()
        || (wider.kind() == TypeKind.DECIMAL
            && rules.inferredTypes().limits().has(Trait.DECIMALS_ARE_TEXT));
  }
}
