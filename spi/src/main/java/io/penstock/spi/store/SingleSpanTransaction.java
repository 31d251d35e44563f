package io.penstock.spi.store;

/**
 * A transaction that can be undone only as a whole. The caller commits after each span, and follows
 * {@link #discard} with a new transaction.
 */
public non-sealed interface SingleSpanTransaction extends Transaction {
  /**
   * Says that the commit must wait for others, so a lock that keeps all writers out should go
   * meanwhile.
   */
  default void expectDelay() {}
}
