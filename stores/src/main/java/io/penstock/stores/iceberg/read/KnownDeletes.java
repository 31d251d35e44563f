package io.penstock.stores.iceberg.read;

import java.util.HashMap;
import java.util.Map;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.deletes.PositionDeleteIndex;
import org.jspecify.annotations.Nullable;

/** What is in some files of position deletes, so that their writer need not read them back. */
public final class KnownDeletes {
  private final Map<String, Map<String, PositionDeleteIndex>> byLocation = new HashMap<>();

  /** The positions are given by the locations of their data files. */
  public void add(String deleteFile, Map<String, PositionDeleteIndex> positions) {
    byLocation.put(deleteFile, positions);
  }

  /** Null if the delete file is unknown. */
  @Nullable PositionDeleteIndex positionsOf(DeleteFile deleteFile, String dataFile) {
    Map<String, PositionDeleteIndex> positions = byLocation.get(deleteFile.location());
    return positions == null ? null : positions.getOrDefault(dataFile, TableReader.noPositions());
  }
}
