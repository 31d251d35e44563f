package io.penstock.spi.store;

import io.penstock.spi.type.DataType;
import io.penstock.spi.type.TypeKind;
import java.util.Collection;
import java.util.Set;

/**
 * What the columns that a store creates can hold, so that no type is inferred that alters a value.
 *
 * @param decimal what the store makes of {@link DataType#ANY_DECIMAL}
 * @param firstYear the first year that a date or timestamp may have
 * @param avoided the kinds that it could not guard or widen later, whose values get text or JSON
 * @param layoutColumns those by which the store sorts or partitions a new table
 */
public record InferenceLimits(
    DataType decimal,
    int firstYear,
    int lastYear,
    Set<TypeKind> avoided,
    Set<String> layoutColumns,
    Set<Trait> traits) {

  /** What sets a store apart from most. */
  public enum Trait {
    /** It cannot change the type of a primary key's column. */
    FIXED_KEY_TYPES,
    /** It cannot widen any inferred column. */
    FIXED_TYPES,
    /** Its exact decimals sort and compare as text, so whole numbers are better off without. */
    DECIMALS_ARE_TEXT
  }

  /** The limits of a store that has every kind, and dates of any four-digit year. */
  public static InferenceLimits of(DataType decimal) {
    return new InferenceLimits(decimal, 1, 9999, Set.of(), Set.of(), Set.of());
  }

  public InferenceLimits withYears(int first, int last) {
    return new InferenceLimits(decimal, first, last, avoided, layoutColumns, traits);
  }

  public InferenceLimits avoiding(TypeKind... kinds) {
    return new InferenceLimits(decimal, firstYear, lastYear, Set.of(kinds), layoutColumns, traits);
  }

  public InferenceLimits laidOutBy(Collection<String> columns) {
    return new InferenceLimits(decimal, firstYear, lastYear, avoided, Set.copyOf(columns), traits);
  }

  public InferenceLimits with(Trait... itsTraits) {
    return new InferenceLimits(
        decimal, firstYear, lastYear, avoided, layoutColumns, Set.of(itsTraits));
  }

  public boolean has(Trait trait) {
    return traits.contains(trait);
  }
}
