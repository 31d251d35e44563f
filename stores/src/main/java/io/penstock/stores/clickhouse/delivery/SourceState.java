package io.penstock.stores.clickhouse.delivery;

import com.fasterxml.jackson.annotation.JsonInclude;
import io.penstock.spi.offset.Claim;
import io.penstock.spi.offset.InDoubtOffsetRange;
import io.penstock.spi.offset.OffsetRange;
import io.penstock.spi.offset.SourceId;
import io.penstock.spi.offset.SourcePosition;
import io.penstock.spi.store.TableName;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * What the state table says of a source.
 *
 * @param position all below it is loaded
 * @param written tables that already have all their rows from below an offset past the position,
 *     because another table then refused its share
 * @param intent the inserts that may be under way
 * @param nextVersion above all that the {@link io.penstock.stores.clickhouse.VersionClock} has
 *     given to its rows
 */
record SourceState(
    @Nullable SourcePosition position,
    Set<String> tables,
    Map<String, Long> written,
    @Nullable Intent intent,
    @JsonInclude(JsonInclude.Include.NON_DEFAULT) long nextVersion) {
  static final SourceState EMPTY = new SourceState(null, Set.of(), Map.of(), null, 0);

  SourceState movedTo(@Nullable SourcePosition chosen) {
    return new SourceState(chosen, Set.of(), Map.of(), null, nextVersion);
  }

  /** A source with no position yet gets one, so that a successor comes back to the same range. */
  SourceState intending(Intent next, long from) {
    return new SourceState(
        Objects.requireNonNullElse(position, new SourcePosition(from, null)),
        tables,
        written,
        next,
        Math.max(nextVersion, next.nextVersion()));
  }

  SourceState withoutIntent() {
    return new SourceState(position, tables, written, null, nextVersion);
  }

  SourceState wrote(TableName table, long below) {
    Map<String, Long> more = new TreeMap<>(written);
    more.put(table.toString(), below);
    return new SourceState(position, tables, more, intent, nextVersion);
  }

  SourceState advancedTo(SourcePosition next, Collection<TableName> loaded) {
    Set<String> all = new TreeSet<>(tables);
    loaded.forEach(table -> all.add(table.toString()));
    Map<String, Long> ahead = new TreeMap<>(written);
    ahead.values().removeIf(below -> below <= next.next());
    return new SourceState(next, all, ahead, null, nextVersion);
  }

  boolean hasWritten(TableName table, OffsetRange range) {
    long below = written.getOrDefault(table.toString(), Long.MIN_VALUE);
    if (range.from() < below && range.to().next() > below) {
      throw new IllegalStateException(range + " crosses the end of rows that are stored, " + below);
    }
    return range.from() < below;
  }

  Set<TableName> loadedTables() {
    return tables.stream().map(TableName::parse).collect(Collectors.toUnmodifiableSet());
  }

  Claim toClaim(SourceId source, long epoch) {
    Map<Long, InDoubtOffsetRange> inDoubtRanges = new TreeMap<>();
    written
        .values()
        .forEach(end -> inDoubtRanges.put(end, new InDoubtOffsetRange(end, false, null)));
    if (intent != null) {
      inDoubtRanges.put(
          intent.end().next(),
          new InDoubtOffsetRange(intent.end().next(), true, intent.end().fingerprint()));
    }
    return new Claim(source, epoch, position, loadedTables(), List.copyOf(inDoubtRanges.values()));
  }
}
