package io.penstock.spi.metrics;

/**
 * Amounts of committed work.
 *
 * @param rows one for each row or change that a message held, even if changes were folded
 * @param rejected messages
 * @param inputBytes of the loaded messages' values
 * @param encodedBytes sent in the store's format, before compression, refused spans included
 * @param sentBytes the same after compression, where the store knows that
 */
public record Counts(
    long rows, long rejected, long warnings, long inputBytes, long encodedBytes, long sentBytes) {
  public static final Counts NONE = new Counts(0, 0, 0, 0, 0, 0);

  public Counts plus(Counts more) {
    return plus(more, 1);
  }

  public Counts minus(Counts less) {
    return plus(less, -1);
  }

  private Counts plus(Counts other, int sign) {
    return new Counts(
        rows + sign * other.rows,
        rejected + sign * other.rejected,
        warnings + sign * other.warnings,
        inputBytes + sign * other.inputBytes,
        encodedBytes + sign * other.encodedBytes,
        sentBytes + sign * other.sentBytes);
  }
}
