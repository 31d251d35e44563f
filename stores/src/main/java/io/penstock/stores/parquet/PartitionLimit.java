package io.penstock.stores.parquet;

import io.penstock.spi.failure.FatalException;
import io.penstock.spi.store.TableName;
import io.penstock.storage.filesystem.Entry;
import io.penstock.storage.filesystem.Storage;
import io.penstock.stores.parquet.commit.DataFile;
import io.penstock.stores.parquet.table.FolderNames;
import io.penstock.stores.parquet.table.PartitionKey;
import java.io.IOException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** Keeps tables from getting more partitions than catalogs and readers can bear. */
final class PartitionLimit {
  /** Other tasks add partitions too, so a count is trusted only for this share of the limit. */
  private static final int RECOUNTS = 100;

  private final Storage storage;
  private final int limit;
  private final Runnable progress;

  /** How many new partitions each table may get before it is counted again. */
  private final Map<TableName, Long> allowances = new HashMap<>();

  PartitionLimit(Storage storage, int limit, Runnable progress) {
    this.storage = storage;
    this.limit = limit;
    this.progress = progress;
  }

  void requireWithin(TableName table, long partitions) {
    if (partitions > limit) {
      throw FatalException.ofSetting(
          PartitionKey.SETTING,
          "Table %s would have more than %s partitions, the limit of %s. Partition a new table by something coarser, or remove old partitions."
              .formatted(table, limit, ParquetSettings.MAX_PARTITIONS));
    }
  }

  /** Fails unless the tables can take the partitions of these files. */
  void admit(List<DataFile> files) throws IOException {
    Map<TableName, Set<String>> byTable =
        files.stream()
            .filter(file -> !file.partition().isEmpty())
            .collect(
                Collectors.groupingBy(
                    DataFile::table, Collectors.mapping(DataFile::partition, Collectors.toSet())));
    for (Map.Entry<TableName, Set<String>> table : byTable.entrySet()) {
      admit(table.getKey(), table.getValue());
    }
  }

  private void admit(TableName table, Set<String> partitions) throws IOException {
    long added = 0;
    for (String partition : partitions) {
      added += storage.find(DataFile.folderOf(table, partition)) == null ? 1 : 0;
      progress.run();
    }
    long allowance = allowances.getOrDefault(table, 0L) - added;
    if (allowance < 0) {
      Set<String> coming = new HashSet<>();
      partitions.forEach(partition -> coming.add(DataFile.folderOf(table, partition)));
      int levels = partitions.iterator().next().split("/", -1).length;
      long total = coming.size() + countOthers(FolderNames.of(table), levels, coming);
      requireWithin(table, total);
      allowance = Math.min(limit - total, limit / RECOUNTS);
    }
    allowances.put(table, allowance);
  }

  private long countOthers(String folder, int levels, Set<String> coming) throws IOException {
    if (levels == 0) {
      return coming.contains(folder) ? 0 : 1;
    }
    progress.run();
    long count = 0;
    for (Entry entry : storage.children(folder)) {
      if (entry.isFolder() && !entry.isHidden()) {
        count += countOthers(entry.path(), levels - 1, coming);
      }
    }
    return count;
  }
}
