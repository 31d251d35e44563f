package io.penstock.spi.export;

/** What a store knows about rows that may still commit behind a cursor column's highest value. */
public sealed interface CursorColumn {
  /**
   * The server makes each value inside a transaction that {@link Unloader#runningTransactions}
   * shows, so no delay is needed.
   */
  record FilledByServer() implements CursorColumn {}

  /** Open transactions are shown, but a writer may make its value just before it begins one. */
  record FilledByWriters() implements CursorColumn {}

  /** Open transactions cannot all be seen, so only the user knows how late a row can be. */
  record WritersUnseen(String reason) implements CursorColumn {}

  /** Rows are known to come late in ways that the store cannot show, so a delay of 0 is wrong. */
  record KnownLate(String reason) implements CursorColumn {}
}
