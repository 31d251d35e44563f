package io.penstock.stores.iceberg.offsets;

import io.penstock.spi.failure.FatalException;
import io.penstock.spi.offset.SourceId;
import io.penstock.spi.store.StoreSettings;
import io.penstock.spi.store.TableName;
import io.penstock.stores.iceberg.catalog.ManifestThreads;
import io.penstock.stores.iceberg.catalog.Warehouse;
import io.penstock.stores.iceberg.commit.TableCommit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A table with no rows, which has a property with the sources' states for each {@code
 * offsets.name}.
 */
final class StateTable {
  private static final Logger LOG = LoggerFactory.getLogger(StateTable.class);
  private static final String KEY_PREFIX = "penstock.sources.";
  private static final Schema SCHEMA =
      new Schema(NestedField.optional(1, "unused", Types.StringType.get()));
  private static final Map<String, String> PROPERTIES =
      Map.of(
          "comment",
          "Penstock keeps its state in this table's properties. Do not drop it.",
          TableProperties.METADATA_DELETE_AFTER_COMMIT_ENABLED,
          "true");

  /** Enough for a writer whose answer was lost to find its snapshot again. */
  private static final int KEPT_SNAPSHOTS = 8;

  private final Warehouse warehouse;
  private final TableName name;
  private final String key;
  private final Function<BaseTable, TableCommit> commits;

  StateTable(
      Warehouse warehouse,
      TableName name,
      String offsetsName,
      Function<BaseTable, TableCommit> commits) {
    this.warehouse = warehouse;
    this.name = name;
    this.key = KEY_PREFIX + offsetsName;
    this.commits = commits;
  }

  Map<SourceId, SourceState> read() {
    BaseTable table = warehouse.find(name);
    return table == null ? new HashMap<>() : statesIn(table);
  }

  Set<String> offsetsNames() {
    BaseTable table = warehouse.find(name);
    return Stream.ofNullable(table)
        .flatMap(found -> found.properties().keySet().stream())
        .filter(property -> property.startsWith(KEY_PREFIX))
        .map(property -> property.substring(KEY_PREFIX.length()))
        .collect(Collectors.toSet());
  }

  /** The edit is called for each attempt, with the states as they then are. */
  void edit(Consumer<Map<SourceId, SourceState>> edit) {
    BaseTable table = warehouse.find(name);
    if (table == null) {
      warehouse.create(name, SCHEMA, PartitionSpec.unpartitioned(), PROPERTIES);
      table = warehouse.require(warehouse.identifierOf(name));
    }
    List<Snapshot> expired = new ArrayList<>();
    commits
        .apply(table)
        .run(
            draft -> {
              Map<SourceId, SourceState> states = statesIn(draft);
              edit.accept(states);
              // It is the empty snapshot that makes a REST catalog refuse the second of two
              // writers.
              ManifestThreads.commit(draft.newFastAppend());
              TableMetadata current = draft.operations().current();
              expired.clear();
              current.snapshots().stream()
                  .filter(
                      old -> old.sequenceNumber() <= current.lastSequenceNumber() - KEPT_SNAPSHOTS)
                  .forEach(expired::add);
              TableMetadata.Builder next =
                  TableMetadata.buildFrom(current)
                      .setProperties(Map.of(key, Documents.of(states).toString()));
              if (!expired.isEmpty()) {
                next.removeSnapshots(expired);
              }
              draft.operations().commit(current, next.build());
            });
    for (Snapshot snapshot : expired) {
      try {
        table.io().deleteFile(snapshot.manifestListLocation());
      } catch (RuntimeException e) {
        LOG.debug("An old manifest list stays in table {}: {}", name, e.getClass().getName());
      }
    }
  }

  private Map<SourceId, SourceState> statesIn(BaseTable table) {
    if (table.schema().findField("unused") == null) {
      throw FatalException.ofSetting(
          StoreSettings.OFFSETS_TABLE,
          "Table " + name + " is not a state table of Penstock's. Choose another name.");
    }
    String text = table.properties().get(key);
    String place = "Property " + key + " of table " + name;
    return text == null
        ? new HashMap<>()
        : Documents.sourcesOf(Documents.parse(text, place), SourceState.class, place);
  }
}
