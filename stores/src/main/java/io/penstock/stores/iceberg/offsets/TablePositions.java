package io.penstock.stores.iceberg.offsets;

import com.fasterxml.jackson.annotation.JsonFormat;
import com.fasterxml.jackson.annotation.JsonPropertyOrder;
import com.fasterxml.jackson.databind.JsonNode;
import io.penstock.spi.failure.OutageException;
import io.penstock.spi.offset.SourceId;
import io.penstock.stores.iceberg.catalog.ManifestThreads;
import io.penstock.stores.iceberg.commit.TableUpdate;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.iceberg.AppendFiles;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotUpdate;
import org.apache.iceberg.TableMetadata;
import org.jspecify.annotations.Nullable;

/**
 * The positions that one table holds under one {@code offsets.name}. A table property has them all,
 * and so outlives the snapshots. A rollback leaves properties as they are, so each snapshot's
 * summary also says which positions it moved, and from where.
 */
final class TablePositions {
  private static final String KEY_PREFIX = "penstock.offsets.";

  /** What one snapshot did to one source. */
  @JsonFormat(shape = JsonFormat.Shape.ARRAY)
  @JsonPropertyOrder({"to", "from"})
  record Step(TablePosition to, @Nullable TablePosition from) {}

  private final TableMetadata table;
  private final SnapshotHistory history;
  private final String key;
  private final String place;

  TablePositions(BaseTable table, String offsetsName) {
    this.table = table.operations().current();
    this.history = new SnapshotHistory(table, this.table);
    this.key = KEY_PREFIX + offsetsName;
    this.place = "Property " + key + " of table " + table.name();
  }

  /** The positions of the rows in the table's current snapshot. */
  Map<SourceId, TablePosition> read() {
    String text = table.properties().get(key);
    if (text == null) {
      return new HashMap<>();
    }
    JsonNode document = Documents.parse(text, place);
    Map<SourceId, TablePosition> stored = Documents.sourcesOf(document, TablePosition.class, place);
    long written = document.path("sequence").asLong();
    // A history that ends sooner has expired, or somebody has replaced the table's rows.
    boolean isRolledBack =
        history
                .ancestors()
                .map(Snapshot::sequenceNumber)
                .filter(sequence -> sequence <= written)
                .findFirst()
                .orElse(written)
            < written;
    return isRolledBack ? afterRollback(stored) : stored;
  }

  /**
   * Commits one snapshot, and the positions that it moves, to the draft that these were read from.
   *
   * @param others appends to add to an append of one's own; those that cannot land are removed
   */
  void commit(BaseTable draft, Contribution own, List<Contribution> others) {
    Map<SourceId, TablePosition> all = read();
    Map<SourceId, Step> steps = new HashMap<>();
    Consumer<Map<SourceId, TablePosition>> move =
        moved ->
            moved.forEach((source, to) -> steps.put(source, new Step(to, all.put(source, to))));
    move.accept(own.positionsAfter(all, draft));
    SnapshotUpdate<?> update = own.update().stage(draft);
    for (Contribution other : List.copyOf(others)) {
      try {
        Map<SourceId, TablePosition> moved = other.positionsAfter(all, draft);
        ((TableUpdate.Append) other.update()).addTo((AppendFiles) update, draft);
        move.accept(moved);
      } catch (OutageException itsOwnFailure) {
        others.remove(other);
      }
    }
    update.set(key, Documents.of(steps).toString());
    ManifestThreads.commit(update);
    String document =
        Documents.of(all).put("sequence", draft.currentSnapshot().sequenceNumber()).toString();
    draft.updateProperties().set(key, document).commit();
  }

  private Map<SourceId, TablePosition> afterRollback(Map<SourceId, TablePosition> stored) {
    List<Snapshot> ancestors = history.ancestors().toList();
    Map<SourceId, TablePosition> positions = new HashMap<>();
    for (Snapshot ancestor : ancestors) {
      stepsOf(ancestor).forEach((source, step) -> positions.putIfAbsent(source, step.to()));
    }
    Snapshot oldest = ancestors.get(ancestors.size() - 1);
    Map<Long, Map<SourceId, Step>> steps = new HashMap<>();
    history.all().forEach(snapshot -> steps.put(snapshot.sequenceNumber(), stepsOf(snapshot)));
    stored.forEach(
        (source, latest) -> {
          if (!positions.containsKey(source) && oldest.sequenceNumber() > 1) {
            TablePosition earlier = undo(source, latest, oldest.sequenceNumber(), steps);
            if (earlier != null) {
              positions.put(source, earlier);
            }
          }
        });
    return positions;
  }

  /** Goes back to the position that a snapshot before the oldest ancestor wrote, if any did. */
  private static @Nullable TablePosition undo(
      SourceId source,
      TablePosition latest,
      long oldestSequence,
      Map<Long, Map<SourceId, Step>> steps) {
    TablePosition position = latest;
    while (position != null && position.sequence() >= oldestSequence) {
      Step step = steps.getOrDefault(position.sequence(), Map.of()).get(source);
      if (step == null) {
        return position.unknown();
      }
      position = step.from();
    }
    return position;
  }

  private Map<SourceId, Step> stepsOf(Snapshot snapshot) {
    String text = snapshot.summary() == null ? null : snapshot.summary().get(key);
    return text == null
        ? Map.of()
        : Documents.sourcesOf(Documents.parse(text, place), Step.class, place);
  }
}
