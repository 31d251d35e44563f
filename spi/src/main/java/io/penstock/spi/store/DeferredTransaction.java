package io.penstock.spi.store;

import io.penstock.spi.offset.OffsetRange;
import java.util.List;

/**
 * A transaction of one span, in a store that cannot undo rows. It keeps the packets until {@link
 * #write}, and the caller follows {@link #discard} with a new transaction.
 */
public non-sealed interface DeferredTransaction extends Transaction {
  /**
   * Writes the settled span, whose dead letters are safe. Its rows may be visible from here on, and
   * the commit comes next.
   *
   * @throws io.penstock.spi.failure.BadRowException as {@link #settle} does. The messages then come
   *     again in smaller spans, and the store must skip any rows that it did write.
   */
  void write(List<OffsetRange> ranges);
}
