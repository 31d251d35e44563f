package io.penstock.spi.store;

/**
 * What conversion must know of a store beyond its column types.
 *
 * @param textHoldsNul whether text and JSON may contain the character U+0000
 * @param decimalsHoldNan whether decimals may be NaN or infinite; such a value stays a DOUBLE
 * @param textHoldsBytes whether a text column takes binary values as they are, UTF-8 or not
 * @param jsonRoundsNumbers whether a JSON column keeps numbers as 64-bit integers or doubles
 */
public record StoreTraits(
    boolean textHoldsNul,
    boolean decimalsHoldNan,
    boolean textHoldsBytes,
    boolean jsonRoundsNumbers) {
  public StoreTraits(boolean textHoldsNul, boolean decimalsHoldNan, boolean textHoldsBytes) {
    this(textHoldsNul, decimalsHoldNan, textHoldsBytes, false);
  }

  /** A store whose text is always UTF-8. */
  public StoreTraits(boolean textHoldsNul, boolean decimalsHoldNan) {
    this(textHoldsNul, decimalsHoldNan, false);
  }
}
