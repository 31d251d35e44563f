package io.penstock.stores.iceberg.keys;

import io.penstock.spi.store.TableName;
import io.penstock.spi.thread.Threads;
import io.penstock.stores.iceberg.read.KnownDeletes;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import org.apache.iceberg.BaseTable;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The indexes that one store uses. It has one for each table, on the key that was last needed. */
public final class KeyIndexes implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(KeyIndexes.class);

  private final Path folder;
  private final Map<TableName, SharedIndex> held = new HashMap<>();
  private @Nullable ExecutorService background;

  public KeyIndexes(Path folder) {
    this.folder = folder;
  }

  SharedIndex of(ChangeableTable table, List<Integer> key) {
    SharedIndex.Id id =
        new SharedIndex.Id(table.uuid(), key.stream().map(table::fieldOf).toList(), folder);
    SharedIndex index = held.get(table.name());
    if (index != null && index.id.equals(id)) {
      return index;
    }
    if (index != null) {
      index.release();
    }
    index = SharedIndex.acquire(id);
    held.put(table.name(), index);
    return index;
  }

  /**
   * Indexes a commit's files while the next batch is read. That only saves time, since every use of
   * an index first brings it up to date.
   *
   * @param fixed a state of the table that nobody changes or refreshes
   */
  void followSoon(SharedIndex shared, BaseTable fixed, KnownDeletes deletes) {
    if (background == null) {
      background = Threads.pool("keys", 1);
    }
    background.execute(
        () -> {
          try {
            shared.use(
                () -> {},
                index -> {
                  if (!index.isAheadOf(fixed)) {
                    index.follow(fixed, deletes, () -> {});
                  }
                });
          } catch (IOException | RuntimeException e) {
            LOG.debug("Table {} is indexed later: {}", fixed.name(), e.getClass().getName());
          }
        });
  }

  @Override
  public void close() {
    if (background != null) {
      background.shutdownNow();
    }
    held.values().forEach(SharedIndex::release);
    held.clear();
  }
}
