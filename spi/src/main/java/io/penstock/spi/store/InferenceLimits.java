package io.penstock.spi.store;

import io.penstock.spi.type.DataType;
import io.penstock.spi.type.TypeKind;
import java.util.Set;

/**
 * What the columns that a store creates can hold, so that no type is inferred that alters a value.
 *
 * @param decimal what the store makes of {@link DataType#ANY_DECIMAL}
 * @param firstYear the first year that a date or timestamp may have
 * @param avoided the kinds that it could not guard or widen later, whose values get text or JSON
 */
public record InferenceLimits(
    DataType decimal, int firstYear, int lastYear, Set<TypeKind> avoided) {
  /** The limits of a store that has every kind, and dates of any four-digit year. */
  public static InferenceLimits of(DataType decimal) {
    return new InferenceLimits(decimal, 1, 9999, Set.of());
  }

  public InferenceLimits withYears(int first, int last) {
    return new InferenceLimits(decimal, first, last, avoided);
  }

  public InferenceLimits avoiding(TypeKind... kinds) {
    return new InferenceLimits(decimal, firstYear, lastYear, Set.of(kinds));
  }
}
