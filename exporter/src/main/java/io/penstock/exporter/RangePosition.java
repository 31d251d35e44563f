package io.penstock.exporter;

/**
 * How far a range has been exported.
 *
 * @param after the last row's place in the order, as a JSON array; empty at the start, and where
 *     there is no order
 * @param tied 0 if all rows at that place have been exported; otherwise how many of them have
 * @param checksum the sum of those rows' checksums, by which they are known again
 * @param done whether the range has no more rows to give
 */
public record RangePosition(String after, long tied, long checksum, boolean done) {
  /** Of plans and positions, wherever they are stored. */
  public static final int VERSION = 1;

  public static final RangePosition START = new RangePosition("[]", 0, 0, false);

  /** Refuses, with an {@link IllegalArgumentException}, what no export could have stored. */
  public RangePosition {
    var unused = KeyText.parse(after);
    if (tied < 0) {
      throw new IllegalArgumentException("the count of tied rows is negative");
    }
  }
}
