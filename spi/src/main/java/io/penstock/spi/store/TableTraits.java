package io.penstock.spi.store;

import io.penstock.spi.type.DataType;
import java.util.Set;

/**
 * What the engine must know of a table beyond its columns.
 *
 * @param widestDecimal the most digits that a decimal may be widened to, or {@link
 *     DataType#UNBOUNDED}
 */
public record TableTraits(int widestDecimal, Set<Trait> traits) {

  /** What holds for some tables and not for others. */
  public enum Trait {
    /** Text and JSON may contain the character U+0000. */
    TEXT_HOLDS_NUL,
    /** A text column takes binary values as they are, UTF-8 or not. */
    TEXT_HOLDS_BYTES,
    /** Decimals may be NaN or infinite; such a value stays a DOUBLE. */
    DECIMALS_HOLD_NAN,
    /** A JSON column keeps numbers as 64-bit integers or doubles. */
    JSON_ROUNDS_NUMBERS,
    /** The same, and it may take a long number for a double that is not the nearest. */
    JSON_MISREADS_NUMBERS,
    /** Each packet must have rows of one source only, and come as a {@link SourcePacket}. */
    KEEPS_SOURCES_APART,
    /** It may hold rows that this user cannot read, as under row-level security. */
    MAY_HIDE_ROWS,
    /**
     * An update that keeps a row's foreign key checks it only if the same transaction has already
     * written that row.
     */
    RECHECKS_OWN_ROWS,
    /** Widening also makes times finer, reaches into lists, maps and structs, and adds fields. */
    WIDENS_ALL_KINDS
  }

  /** The traits of a table whose decimals have up to 38 digits, as in most stores. */
  public static TableTraits of(Trait... traits) {
    return new TableTraits(38, Set.of(traits));
  }

  public boolean has(Trait trait) {
    return traits.contains(trait);
  }
}
