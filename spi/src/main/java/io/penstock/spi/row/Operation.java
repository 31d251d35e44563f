package io.penstock.spi.row;

/** What a row asks of its table. */
public enum Operation {
  /** Write the row, as {@code insert.mode} says. */
  PUT,
  /** The same for a row that is known to be new, so a table with no key can take it too. */
  CREATE,
  /** A PUT whose absent fields stand for values that only the stored row has. */
  PUT_INCOMPLETE,
  /** The same, and a bad row if there is no stored row. */
  AMEND,
  /** Remove the row with this key. Other fields, except a version, mean nothing. */
  DELETE,
  /** Remove all rows. */
  TRUNCATE;

  public boolean isIncomplete() {
    return this == PUT_INCOMPLETE || this == AMEND;
  }
}
