package io.penstock.spi.export;

import java.util.List;

/**
 * One read of a relation. Only the store ever compares values, so its collation decides the order.
 *
 * @param order columns to sort by, none of which may be null in the rows that are read; if empty,
 *     the rows come in the store's own order, which should be the same each time
 * @param nullColumns columns that must be null
 */
public record Scan(
    List<String> columns, List<String> order, List<String> nullColumns, Span span, Rows rows) {

  /**
   * A part of the order. Each bound holds values for its first few columns, as the bare text of
   * {@link io.penstock.spi.json.JsonValueWriter}; an empty one leaves that end open.
   *
   * @param lowerIncluded whether rows equal to the lower bound count; at the upper one they always
   *     do
   */
  public record Span(List<String> lower, boolean lowerIncluded, List<String> upper) {
    public static Span between(List<String> after, List<String> through) {
      return new Span(after, false, through);
    }
  }

  /** Which rows of the span are read. */
  public sealed interface Rows {}

  /**
   * Every row.
   *
   * @param ties whether rows may be equal in the order; they must then come in a repeatable one
   */
  public record All(boolean ties) implements Rows {}

  /** About this share of the rows, from 0 to 1, picked at random. */
  public record Sample(double share) implements Rows {}

  /** The last row alone. */
  public record Last() implements Rows {}
}
