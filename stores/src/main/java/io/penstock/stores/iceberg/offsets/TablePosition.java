package io.penstock.stores.iceberg.offsets;

import com.fasterxml.jackson.annotation.JsonFormat;
import com.fasterxml.jackson.annotation.JsonPropertyOrder;
import io.penstock.spi.offset.SourcePosition;
import org.jspecify.annotations.Nullable;

/**
 * How far one table has the rows of one source. It is stored as an array, since it is in every
 * snapshot's summary.
 *
 * @param generation that of the {@link SourceState} under which it was written
 * @param sequence the sequence number of the snapshot that wrote it
 */
@JsonFormat(shape = JsonFormat.Shape.ARRAY)
@JsonPropertyOrder({"next", "fingerprint", "epoch", "generation", "sequence"})
record TablePosition(
    long next, @Nullable String fingerprint, long epoch, String generation, long sequence) {
  /** In place of an offset that a rollback has undone, if nothing says what came before it. */
  static final long UNKNOWN = -1;

  SourcePosition position() {
    return new SourcePosition(next, fingerprint);
  }

  TablePosition unknown() {
    return new TablePosition(UNKNOWN, null, epoch, generation, 0);
  }
}
