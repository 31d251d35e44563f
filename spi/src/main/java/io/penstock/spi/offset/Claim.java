package io.penstock.spi.offset;

import io.penstock.spi.store.TableName;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The right to load a source, and its stored state. A later claim has a higher epoch and fences
 * this one.
 *
 * @param position null if nothing has been loaded
 * @param tables the tables that have received rows from the source
 * @param unfinished ranges that follow one another from the position on
 */
public record Claim(
    SourceId source,
    long epoch,
    @Nullable SourcePosition position,
    Set<TableName> tables,
    List<InDoubtOffsetRange> unfinished) {

  /** A claim with nothing unfinished. */
  public Claim(
      SourceId source, long epoch, @Nullable SourcePosition position, Set<TableName> tables) {
    this(source, epoch, position, tables, List.of());
  }

  /** Whether the store, which has these positions now, has lost a commit of this source. */
  public boolean isAheadOf(Map<SourceId, SourcePosition> stored) {
    SourcePosition found = stored.get(source);
    return position != null && (found == null || found.next() < position.next());
  }
}
