package io.penstock.stores.iceberg.keys;

import io.penstock.spi.bytes.ByteSink;
import io.penstock.spi.failure.OutageException;
import io.penstock.stores.iceberg.read.KnownDeletes;
import io.penstock.stores.iceberg.read.TableReader;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Where the rows of each key are, in one snapshot of a table. It moves to another snapshot by
 * comparing the two lists of files, and reads the keys of the new files only. So it needs no
 * history, and treats alike its own commits, those of others, compactions and rollbacks.
 *
 * <p>One thread at a time uses it, which {@link SharedIndex} sees to.
 */
final class KeyIndex implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(KeyIndex.class);

  private static final int BATCH_BYTES = 15 << 20;
  private static final int ROWS_PER_PROGRESS = 1 << 16;

  /** An index is built anew once it has this many entries, and this many for each live row. */
  private static final long LARGE_ENTRIES = 1 << 20;

  private static final int MAX_ENTRIES_PER_ROW = 4;

  /** Takes the rows that were found. */
  interface Hits {
    void found(int probe, IndexedFile file, int position);
  }

  private final List<Types.NestedField> key;
  private final Path folder;
  private final Map<String, IndexedFile> byLocation = new HashMap<>();

  /** Null for a file that has left the table, whose entries no longer count. */
  private final List<@Nullable IndexedFile> byNumber = new ArrayList<>();

  private @Nullable IndexFile entries;
  private @Nullable Long snapshotId;
  private long sequenceNumber;

  KeyIndex(List<Types.NestedField> key, Path folder) {
    this.key = key;
    this.folder = folder;
  }

  Collection<IndexedFile> files() {
    return byLocation.values();
  }

  boolean has(IndexedFile file) {
    return file.equals(byLocation.get(file.location()));
  }

  /** Whether it has been at a later state of the table than this one. */
  boolean isAheadOf(BaseTable table) {
    return sequenceNumber > table.operations().current().lastSequenceNumber();
  }

  /** Reads a file's keys until one passes the test. */
  boolean anyKeyOf(IndexedFile file, TableReader reader, Predicate<ByteSink> test)
      throws IOException {
    return !file.scan(reader, key, (bytes, location) -> !test.test(bytes));
  }

  /** Moves to the table's current snapshot. After a failure, it can be called again. */
  void follow(BaseTable table, KnownDeletes known, Runnable progress) throws IOException {
    sequenceNumber = table.operations().current().lastSequenceNumber();
    Snapshot snapshot = table.currentSnapshot();
    if (snapshot == null) {
      close();
      return;
    }
    if (snapshotId != null && snapshotId == snapshot.snapshotId()) {
      return;
    }
    snapshotId = null;
    TableReader reader = new TableReader(table, known);
    List<FileScanTask> files = reader.filesOf(snapshot.snapshotId());
    List<FileScanTask> added = keepOnly(files, reader, progress);
    if (isMostlyDead()) {
      close();
      added = files;
    }
    if (entries == null) {
      LOG.info("Indexing the keys in {} files of table {}", added.size(), table.name());
    }
    add(added, reader, progress);
    snapshotId = snapshot.snapshotId();
  }

  /** Finds the rows of some keys, which are given as for {@link IndexFile#find}. */
  void find(KeyList keys, int[] probes, Hits hits) {
    if (entries == null) {
      return;
    }
    try {
      entries.find(
          keys,
          probes,
          (probe, location) -> {
            IndexedFile file = liveFileOf(location);
            if (file != null) {
              hits.found(probe, file, IndexedFile.positionIn(location));
            }
          });
    } catch (SQLException e) {
      throw discard(e);
    }
  }

  /** Forgets all keys and frees the disk. It can still be used. */
  @Override
  public void close() {
    if (entries != null) {
      entries.close();
    }
    entries = null;
    snapshotId = null;
    byLocation.clear();
    byNumber.clear();
  }

  /** Drops the other files, follows the deletes of these, and returns those to be scanned. */
  private List<FileScanTask> keepOnly(
      List<FileScanTask> files, TableReader reader, Runnable progress) throws IOException {
    Set<String> kept = new HashSet<>();
    List<FileScanTask> added = new ArrayList<>();
    for (FileScanTask task : files) {
      progress.run();
      IndexedFile known = byLocation.get(task.file().location());
      if (known != null && known.follow(task, reader)) {
        kept.add(task.file().location());
      } else {
        added.add(task);
      }
    }
    byLocation.values().stream()
        .filter(file -> !kept.contains(file.location()))
        .toList()
        .forEach(this::drop);
    return added;
  }

  /** Only a block that overflows is cleaned, so those of keys that never come again pile up. */
  private boolean isMostlyDead() {
    long live = files().stream().mapToLong(IndexedFile::liveRows).sum();
    return entries != null && entries.size() > LARGE_ENTRIES + MAX_ENTRIES_PER_ROW * live;
  }

  private void add(List<FileScanTask> tasks, TableReader reader, Runnable progress)
      throws IOException {
    try {
      entries = entries == null ? new IndexFile(folder) : entries;
    } catch (SQLException e) {
      throw discard(e);
    }
    Adder adder = new Adder(entries, progress);
    try {
      for (FileScanTask task : tasks) {
        progress.run();
        adder.add(new IndexedFile(byNumber.size(), task, reader), reader);
      }
      adder.flush();
    } finally {
      adder.unfinished.stream().filter(this::has).forEach(this::drop);
    }
  }

  private void drop(IndexedFile file) {
    byNumber.set(file.number, null);
    byLocation.remove(file.location());
  }

  private @Nullable IndexedFile liveFileOf(long location) {
    IndexedFile file = byNumber.get(IndexedFile.numberIn(location));
    return file == null || file.deleted().isDeleted(IndexedFile.positionIn(location)) ? null : file;
  }

  private OutageException discard(SQLException e) {
    close();
    return new OutageException(
        "The index of keys in %s failed, and will be built again. Check that the disk has room, or set scratch.dir: %s"
            .formatted(folder, e.getMessage()),
        e);
  }

  /** Gathers the entries of new files, and stores them in batches. */
  private final class Adder {
    /** The files that have entries which are not stored yet. */
    final List<IndexedFile> unfinished = new ArrayList<>();

    private final IndexFile stored;
    private final Runnable progress;
    private final KeyList batch = new KeyList();

    Adder(IndexFile stored, Runnable progress) {
      this.stored = stored;
      this.progress = progress;
    }

    void add(IndexedFile file, TableReader reader) throws IOException {
      byNumber.add(file);
      byLocation.put(file.location(), file);
      unfinished.add(file);
      file.scan(reader, key, this::take);
    }

    void flush() {
      storeBatch();
      unfinished.clear();
    }

    private boolean take(ByteSink entry, long location) {
      IndexFile.appendLocation(entry, location);
      batch.add(entry.array(), 0);
      if (batch.size() % ROWS_PER_PROGRESS == 0) {
        progress.run();
      }
      if (batch.byteCount() >= BATCH_BYTES) {
        storeBatch();
        unfinished.subList(0, unfinished.size() - 1).clear();
      }
      return true;
    }

    private void storeBatch() {
      try {
        stored.add(batch, location -> liveFileOf(location) != null);
      } catch (SQLException e) {
        throw discard(e);
      }
      batch.clear();
    }
  }
}
