package io.penstock.stores.iceberg.offsets;

import io.penstock.spi.offset.Claim;
import io.penstock.spi.offset.SourceId;
import io.penstock.spi.offset.SourcePosition;
import io.penstock.stores.iceberg.commit.TableUpdate;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.iceberg.BaseTable;
import org.jspecify.annotations.Nullable;

/**
 * What one task's batch brings to one table: an update, and the moves of the sources that feed the
 * table. It can land only once, since it then no longer finds the positions that it expects.
 */
record Contribution(TableUpdate update, List<Move> moves) {
  /** The expected position is the one that the table had when the claim was last found held. */
  record Move(@Nullable TablePosition expected, Claim to, String generation) {}

  /**
   * The positions that it changes in the draft's next snapshot.
   *
   * @throws io.penstock.spi.failure.OutageException if a source has been fenced
   */
  Map<SourceId, TablePosition> positionsAfter(Map<SourceId, TablePosition> now, BaseTable draft) {
    long sequence = draft.operations().current().nextSequenceNumber();
    Map<SourceId, TablePosition> moved = new HashMap<>();
    for (Move move : moves) {
      Claim claim = move.to();
      TablePosition found = now.get(claim.source());
      if (!Objects.equals(found, move.expected())
          || (found != null && found.epoch() > claim.epoch())) {
        throw IcebergOffsets.fenced(claim.source());
      }
      SourcePosition to = Objects.requireNonNull(claim.position());
      if (found == null
          || !found.generation().equals(move.generation())
          || found.next() < to.next()) {
        moved.put(
            claim.source(),
            new TablePosition(
                to.next(), to.fingerprint(), claim.epoch(), move.generation(), sequence));
      }
    }
    return moved;
  }
}
