package io.penstock.stores.iceberg.offsets;

import io.penstock.spi.offset.Claim;
import io.penstock.spi.offset.SourceId;
import io.penstock.spi.offset.SourcePosition;
import io.penstock.spi.store.TableName;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What the state table holds for one source.
 *
 * @param generation changes when the user moves the source, which voids the positions in its tables
 * @param position as of the last change to the state table
 * @param tables by name, those that may have rows of the source; each is listed before it gets any
 */
record SourceState(
    long epoch, String generation, @Nullable SourcePosition position, Map<String, Fed> tables) {
  static final SourceState NONE = new SourceState(0, "", null, Map.of());

  /**
   * A table that the source feeds.
   *
   * @param since the source's position when the table was listed
   * @param reached the table's own position as of the last change to the state table
   */
  record Fed(@Nullable SourcePosition since, @Nullable SourcePosition reached) {}

  SourceState withEpoch(long newEpoch) {
    return new SourceState(newEpoch, generation, position, tables);
  }

  /**
   * The state that follows from the tables' own positions. A source with one table commits to that
   * alone. One with several commits to each and then to the state table, so a table that is further
   * is only ahead. A table that is less far has been rolled back, and takes the source back with
   * it.
   */
  SourceState updatedTo(Map<String, Fed> now) {
    SourcePosition resumed = position;
    for (Map.Entry<String, Fed> table : tables.entrySet()) {
      long expected = nextOf(table.getValue().reached());
      SourcePosition found = now.getOrDefault(table.getKey(), table.getValue()).reached();
      if ((nextOf(found) > expected && tables.size() == 1)
          || nextOf(found) < Math.min(expected, nextOf(resumed))) {
        resumed = found;
      }
    }
    return new SourceState(epoch, generation, resumed, now);
  }

  Claim asClaim(SourceId source) {
    Set<TableName> names = new HashSet<>();
    Map<TableName, Long> ahead = new HashMap<>();
    tables.forEach(
        (name, table) -> {
          names.add(TableName.parse(name));
          if (nextOf(table.reached()) > nextOf(position)) {
            ahead.put(TableName.parse(name), nextOf(table.reached()));
          }
        });
    return new Claim(source, epoch, position, names, List.of(), ahead);
  }

  static long nextOf(@Nullable SourcePosition position) {
    return position == null ? Long.MIN_VALUE : position.next();
  }
}
