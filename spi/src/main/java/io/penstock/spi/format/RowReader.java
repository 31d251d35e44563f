package io.penstock.spi.format;

import io.penstock.spi.row.Row;
import java.util.function.Consumer;

/** Turns messages into rows. One thread uses it, for one topic, so it may keep state. */
public interface RowReader {
  /**
   * Hands each row of a message, whose value is not null, to {@code rows}. The consumer may rewrite
   * the row's values and may throw; the row is reused afterwards. A failure must leave no trace in
   * later rows.
   *
   * @throws io.penstock.spi.failure.BadRowException if the message cannot be read; the rows already
   *     handed over are then withdrawn by the caller
   */
  void read(Payload payload, Consumer<Row> rows);

  /** Whether a message that could not be read is this format's spelling of a null value. */
  default boolean holdsNull(Payload payload) {
    return false;
  }

  /**
   * Allows the reader to hand over fields with new names as a row's {@linkplain Row#extras extras}.
   * Only a consumer that looks at those may call it.
   */
  default void deferNewFields() {}

  /**
   * Releases the messages read so far. A slot that later rows leave unused would otherwise keep its
   * whole message, and its nested values, for good.
   */
  default void release() {}
}
