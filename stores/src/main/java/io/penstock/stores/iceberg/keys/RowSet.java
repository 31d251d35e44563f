package io.penstock.stores.iceberg.keys;

import io.penstock.stores.iceberg.read.TableReader;
import java.util.LinkedHashMap;
import java.util.Map;
import org.apache.iceberg.deletes.PositionDeleteIndex;

/** Some stored rows, by their files and their positions in them. */
final class RowSet {
  private final Map<IndexedFile, PositionDeleteIndex> positions = new LinkedHashMap<>();

  void add(IndexedFile file, int position) {
    positions.computeIfAbsent(file, first -> TableReader.noPositions()).delete(position);
  }

  Map<IndexedFile, PositionDeleteIndex> byFile() {
    return positions;
  }

  /** Whether all of them are rows of the snapshot that the index is at. */
  boolean isLiveIn(KeyIndex index) {
    return positions.entrySet().stream()
        .allMatch(rows -> index.has(rows.getKey()) && rows.getKey().hasLive(rows.getValue()));
  }
}
