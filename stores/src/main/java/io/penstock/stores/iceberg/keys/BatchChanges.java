package io.penstock.stores.iceberg.keys;

import io.penstock.spi.failure.BadRowException;
import io.penstock.spi.store.Packet;
import io.penstock.storage.partition.RowsPacket;
import io.penstock.storage.partition.WriteBudget;
import io.penstock.stores.iceberg.catalog.Warehouse;
import io.penstock.stores.iceberg.commit.TableUpdate;
import io.penstock.stores.iceberg.table.IcebergTable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.catalog.TableIdentifier;
import org.jspecify.annotations.Nullable;

/**
 * The changes between two commits, for all tables. Those to one table must share its description
 * and their key columns, and cannot be mixed with rows that went straight into files. A span that
 * breaks this is refused, and the batch is then full, so that the span starts the next one.
 */
public final class BatchChanges {
  /** Well below what a {@link KeyList} holds, as a span may still follow. */
  private static final int MOST_CHANGES = KeyList.MAX_SIZE / 2;

  private static final long DISK_CHECK_BYTES = 64 << 20;

  /** How a table is written. The description is null for rows that go straight into files. */
  private record Use(@Nullable ChangeableTable description, List<Integer> key) {
    boolean agreesWith(Use other) {
      boolean hasSameLayout =
          description == null
              ? other.description == null
              : other.description != null && description.hasLayoutOf(other.description);
      return hasSameLayout && (key.isEmpty() || other.key.isEmpty() || key.equals(other.key));
    }

    Use and(Use other) {
      return key.isEmpty() ? other : this;
    }
  }

  private final Warehouse warehouse;
  private final WriteBudget budget;
  private final KeyIndexes indexes;
  private final Map<TableIdentifier, TableChanges> tables = new LinkedHashMap<>();
  private final Map<TableIdentifier, Use> uses = new HashMap<>();
  private boolean mustEnd;
  private long checkedDiskBytes;
  private long writtenBytes;

  public BatchChanges(Warehouse warehouse, WriteBudget budget, KeyIndexes indexes) {
    this.warehouse = warehouse;
    this.budget = budget;
    this.indexes = indexes;
  }

  /**
   * Judges a span, and keeps nothing of it.
   *
   * @throws BadRowException if it is refused
   */
  public void check(List<Packet> span) throws IOException {
    Map<TableIdentifier, Use> own = new HashMap<>();
    Map<TableIdentifier, List<ChangeRows>> changes = new HashMap<>();
    for (Packet packet : span) {
      TableIdentifier table = tableOf(packet);
      Use use = useOf(packet);
      mustEnd |= !uses.getOrDefault(table, use).agreesWith(use);
      if (mustEnd || !own.getOrDefault(table, use).agreesWith(use)) {
        throw new BadRowException("the record changes rows of one table by different keys");
      }
      own.merge(table, use, Use::and);
      if (packet instanceof ChangeRows rows) {
        changes.computeIfAbsent(table, first -> new ArrayList<>()).add(rows);
      }
    }
    for (List<ChangeRows> packets : changes.values()) {
      if (packets.stream().anyMatch(packet -> packet.kind.needsRow())) {
        changesOf(packets.get(0).kind.table()).check(packets);
      }
    }
  }

  /** Keeps the changes of a span that has passed, and returns its other packets. */
  public List<Packet> keep(List<Packet> span) throws IOException {
    List<Packet> others = new ArrayList<>();
    for (Packet packet : span) {
      uses.merge(tableOf(packet), useOf(packet), Use::and);
      if (packet instanceof ChangeRows rows) {
        ChangeSpool spool = changesOf(rows.kind.table()).spool;
        spool.add(rows);
        mustEnd |= spool.size() >= MOST_CHANGES;
      } else {
        others.add(packet);
      }
    }
    long diskBytes = tables.values().stream().mapToLong(table -> table.spool.diskBytes()).sum();
    if (diskBytes - checkedDiskBytes >= DISK_CHECK_BYTES) {
      checkedDiskBytes = diskBytes;
      mustEnd |= budget.isDiskShort(diskBytes);
    }
    return others;
  }

  public boolean isFull() {
    return mustEnd || heldBytes() > budget.memory().getAsLong();
  }

  public long heldBytes() {
    return tables.values().stream().mapToLong(table -> table.spool.heldBytes()).sum();
  }

  /** Writes the data files. No more can be kept. */
  public Map<TableIdentifier, TableUpdate> finish() throws IOException {
    Map<TableIdentifier, TableUpdate> updates = new LinkedHashMap<>();
    for (TableChanges table : tables.values()) {
      if (table.spool.size() > 0) {
        table.prepare();
        updates.put(table.identifier, table);
      }
    }
    return updates;
  }

  /** The size of its data files, once it is closed. */
  public long writtenBytes() {
    return writtenBytes;
  }

  /** See {@link TableChanges#release}. */
  public void release(TableIdentifier identifier, BaseTable committed) {
    TableChanges table = tables.get(identifier);
    if (table != null) {
      table.release(committed);
    }
  }

  /** Frees the scratch disk, and removes the files that were not released. It never throws. */
  public void close() {
    writtenBytes += tables.values().stream().mapToLong(TableChanges::writtenBytes).sum();
    tables.values().forEach(TableChanges::close);
    tables.clear();
  }

  private TableChanges changesOf(ChangeableTable table) throws IOException {
    TableIdentifier identifier = warehouse.identifierOf(table.name());
    TableChanges changes = tables.get(identifier);
    if (changes != null && changes.spool.table.hasLayoutOf(table)) {
      return changes;
    }
    // One with another description has only checked a span that was then discarded.
    if (changes != null) {
      changes.close();
    }
    changes = new TableChanges(table, warehouse, budget, indexes);
    tables.put(identifier, changes);
    return changes;
  }

  /** Records may name one table both with and without its namespace. */
  private TableIdentifier tableOf(Packet packet) {
    return warehouse.identifierOf(
        packet instanceof ChangeRows rows
            ? rows.kind.table().name()
            : ((IcebergTable) ((RowsPacket<?, ?>) packet).table()).name());
  }

  private static Use useOf(Packet packet) {
    return packet instanceof ChangeRows rows
        ? new Use(rows.kind.table(), rows.kind.change().key())
        : new Use(null, List.of());
  }
}
