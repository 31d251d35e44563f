package io.penstock.stores.iceberg.offsets;

import io.penstock.spi.failure.FatalException;
import io.penstock.spi.offset.SourceId;
import io.penstock.spi.store.TableName;
import io.penstock.stores.iceberg.catalog.Warehouse;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import org.apache.iceberg.catalog.TableIdentifier;
import org.jspecify.annotations.Nullable;

/** The positions that tables hold, each read once, when it is first needed. */
final class Readings {
  private final Warehouse warehouse;
  private final String offsetsName;
  private final Map<TableIdentifier, Optional<Map<SourceId, TablePosition>>> tables =
      new HashMap<>();

  Readings(Warehouse warehouse, String offsetsName) {
    this.warehouse = warehouse;
    this.offsetsName = offsetsName;
  }

  /** A source's state as it is now. A table that is missing counts as unchanged. */
  SourceState update(SourceId source, SourceState stored) {
    Map<String, SourceState.Fed> now = new TreeMap<>(stored.tables());
    now.replaceAll(
        (name, fed) -> {
          TableIdentifier table = warehouse.identifierOf(TableName.parse(name));
          if (read(table).isEmpty()) {
            return fed;
          }
          TablePosition found = positionOf(table, source);
          if (found == null || !found.generation().equals(stored.generation())) {
            return new SourceState.Fed(fed.since(), fed.since());
          }
          if (found.next() == TablePosition.UNKNOWN) {
            throw new FatalException(
                "Table %s was rolled back, and the snapshots that would tell how much of %s it still has are expired. Set the offset with PATCH /connectors/<name>/offsets."
                    .formatted(name, source));
          }
          return new SourceState.Fed(fed.since(), found.position());
        });
    return stored.updatedTo(now);
  }

  /** The highest epoch of a source, which is in a table if the state table has been restored. */
  long highestEpoch(SourceId source, SourceState stored) {
    return stored.tables().keySet().stream()
        .map(name -> positionOf(warehouse.identifierOf(TableName.parse(name)), source))
        .filter(Objects::nonNull)
        .mapToLong(TablePosition::epoch)
        .reduce(stored.epoch(), Math::max);
  }

  /** Whatever its generation. */
  @Nullable TablePosition positionOf(TableIdentifier table, SourceId source) {
    return read(table).orElse(Map.of()).get(source);
  }

  private Optional<Map<SourceId, TablePosition>> read(TableIdentifier identifier) {
    return tables.computeIfAbsent(
        identifier,
        unused ->
            Optional.ofNullable(warehouse.find(identifier))
                .map(table -> new TablePositions(table, offsetsName).read()));
  }
}
