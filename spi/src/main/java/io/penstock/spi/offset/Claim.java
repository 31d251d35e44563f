package io.penstock.spi.offset;

import io.penstock.spi.failure.OutageException;
import io.penstock.spi.store.TableName;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The right to load a source, and its stored state. A later claim has a higher epoch and fences
 * this one.
 *
 * @param position null if nothing has been loaded
 * @param tables the tables that have received rows from the source
 * @param unfinished ranges that follow one another from the position on
 * @param ahead for a store that commits its tables one by one, those that already have rows from
 *     beyond the position, each with the offset below which it must get no more
 */
public record Claim(
    SourceId source,
    long epoch,
    @Nullable SourcePosition position,
    Set<TableName> tables,
    List<InDoubtOffsetRange> unfinished,
    Map<TableName, Long> ahead) {

  /** A claim with no table ahead. */
  public Claim(
      SourceId source,
      long epoch,
      @Nullable SourcePosition position,
      Set<TableName> tables,
      List<InDoubtOffsetRange> unfinished) {
    this(source, epoch, position, tables, unfinished, Map.of());
  }

  /** A claim with nothing unfinished. */
  public Claim(
      SourceId source, long epoch, @Nullable SourcePosition position, Set<TableName> tables) {
    this(source, epoch, position, tables, List.of());
  }

  /** The state of a source that was never claimed. */
  public static Claim none(SourceId source) {
    return new Claim(source, 0, null, Set.of());
  }

  /** The state after {@link OffsetStore#move}. */
  public static Claim moved(SourceId source, long epoch, Map<SourceId, OptionalLong> offsets) {
    OptionalLong offset = offsets.getOrDefault(source, OptionalLong.empty());
    return new Claim(
        source,
        epoch,
        offset.isEmpty() ? null : new SourcePosition(offset.getAsLong(), null),
        Set.of());
  }

  /** Fails if the state that the store has now shows that this claim is fenced. */
  public void requireHeld(Claim stored) {
    if (stored.epoch != epoch || !Objects.equals(stored.position, position)) {
      throw new OutageException("Another writer has claimed " + source);
    }
  }

  /** Whether the store, which has these positions now, has lost a commit of this source. */
  public boolean isAheadOf(Map<SourceId, SourcePosition> stored) {
    SourcePosition found = stored.get(source);
    return position != null && (found == null || found.next() < position.next());
  }
}
