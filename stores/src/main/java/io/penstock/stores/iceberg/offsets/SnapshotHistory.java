package io.penstock.stores.iceberg.offsets;

import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.io.FileIO;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A table's snapshots, with the expired ones that its older metadata files still list. Those files
 * are read only when they are needed, newest first.
 */
final class SnapshotHistory {
  private static final Logger LOG = LoggerFactory.getLogger(SnapshotHistory.class);

  private final String name;
  private final FileIO io;
  private final @Nullable Snapshot current;
  private final Map<Long, Snapshot> byId = new HashMap<>();
  private final Deque<TableMetadata.MetadataLogEntry> unread;

  SnapshotHistory(BaseTable table, TableMetadata metadata) {
    name = table.name();
    io = table.io();
    current = metadata.currentSnapshot();
    unread = new ArrayDeque<>(metadata.previousFiles());
    add(metadata);
  }

  /** The current snapshot and its ancestors, newest first, as far as they are known. */
  Stream<Snapshot> ancestors() {
    return Stream.iterate(current, Objects::nonNull, this::parentOf);
  }

  /** All that are known, in no order. */
  Collection<Snapshot> all() {
    while (!unread.isEmpty()) {
      readOlder();
    }
    return byId.values();
  }

  private @Nullable Snapshot parentOf(Snapshot child) {
    Long parent = child.parentId();
    while (parent != null && !byId.containsKey(parent) && !unread.isEmpty()) {
      readOlder();
    }
    return byId.get(parent);
  }

  private void readOlder() {
    try {
      add(TableMetadataParser.read(io, unread.removeLast().file()));
    } catch (RuntimeException e) {
      // Maintenance may delete these files, and a catalog need not let its clients read them.
      LOG.debug("Older metadata of table {} cannot be read: {}", name, e.getClass().getName());
      unread.clear();
    }
  }

  private void add(TableMetadata metadata) {
    metadata.snapshots().forEach(snapshot -> byId.putIfAbsent(snapshot.snapshotId(), snapshot));
  }
}
