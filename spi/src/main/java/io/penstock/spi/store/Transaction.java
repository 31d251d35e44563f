package io.penstock.spi.store;

import io.penstock.spi.failure.FatalException;
import io.penstock.spi.offset.OffsetAdvance;
import io.penstock.spi.offset.OffsetRange;
import java.util.List;
import java.util.OptionalLong;

/**
 * Rows and positions that become durable together. Packets are sent in spans: a span is all that is
 * sent up to the next {@link #settle}, and the store takes or refuses it whole.
 */
public interface Transaction {
  /**
   * Whether a refused span leaves the spans before it in place. If not, the caller commits after
   * each span, and follows {@link #discard} with a new transaction.
   */
  boolean hasSavepoints();

  /**
   * Streams a packet without waiting for an answer. Within a span, packets of one table and layout
   * keep their order; others may be regrouped. Bad data is not reported here.
   */
  void send(Packet packet);

  /**
   * Ends the span and waits for the store's verdict. Afterwards the store can be asked to describe
   * tables, and those that took rows cannot change until the transaction ends.
   *
   * @throws io.penstock.spi.failure.BadRowException if any row of the span is refused, or if the
   *     packets may have been encoded for an outdated table; the caller then calls {@link #discard}
   */
  void settle();

  /** Whether the store would like the span to end now. */
  default boolean isSpanFull() {
    return false;
  }

  /**
   * Whether it should be committed now, as it must be if it cannot keep {@linkplain
   * Store#limitMemory its limit}.
   */
  default boolean isFull() {
    return false;
  }

  /** The memory that it holds for earlier spans. */
  default long heldBytes() {
    return 0;
  }

  /** Whether tables that it has no rows for can be created and altered while it is open. */
  default boolean leavesOtherTablesFree() {
    return false;
  }

  /** Runs the user's SQL between spans. */
  default void run(String sql) {
    throw FatalException.ofSetting("commit.sql", "This store has no transaction to run SQL in.");
  }

  /** Whether the store cannot undo rows, and so keeps each span's packets until {@link #write}. */
  default boolean holdsPacketsBack() {
    return false;
  }

  /**
   * Tells a store that holds packets back that the settled span is to be kept, its dead letters
   * being safe. Its rows may be visible from here on, and the commit comes next.
   *
   * @throws io.penstock.spi.failure.BadRowException as {@link #settle} does. The messages then come
   *     again in smaller spans, and the store must pass over any rows that it did write.
   */
  default void write(List<OffsetRange> ranges) {}

  /**
   * Says that the commit must wait for others, so a lock that keeps all writers out should go
   * meanwhile.
   */
  default void expectDelay() {}

  /** Undoes the span that was last settled or refused, even an empty one. */
  void discard();

  /**
   * Commits the settled spans and, in the same step, the positions.
   *
   * @param advances empty when no positions are kept
   * @throws io.penstock.spi.failure.OutageException also if a stored state is no longer the
   *     advance's {@code from}, or if the outcome is unknown
   */
  void commit(List<OffsetAdvance> advances);

  /** Once it is committed, what its packets came to if the store compressed them and can tell. */
  default OptionalLong compressedBytes() {
    return OptionalLong.empty();
  }
}
