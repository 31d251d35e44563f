package io.penstock.stores.iceberg;

import io.penstock.spi.offset.Claim;
import io.penstock.spi.offset.OffsetAdvance;
import io.penstock.spi.store.Packet;
import io.penstock.storage.partition.HoldingTransaction;
import io.penstock.storage.partition.WriteBudget;
import io.penstock.stores.iceberg.catalog.ManifestThreads;
import io.penstock.stores.iceberg.catalog.Warehouse;
import io.penstock.stores.iceberg.commit.TableCommit;
import io.penstock.stores.iceberg.commit.TableUpdate;
import io.penstock.stores.iceberg.keys.BatchChanges;
import io.penstock.stores.iceberg.keys.KeyIndexes;
import io.penstock.stores.iceberg.offsets.IcebergOffsets;
import io.penstock.stores.iceberg.write.DataFileWriter;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.function.Consumer;
import java.util.function.Function;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.catalog.TableIdentifier;
import org.jspecify.annotations.Nullable;

/** The rows between two commits. Each table that has some gets one snapshot. */
final class IcebergTransaction extends HoldingTransaction implements IcebergOffsets.Batch {
  private final Warehouse warehouse;
  private final WriteBudget budget;
  private final @Nullable IcebergOffsets offsets;
  private final List<Claim> claims;
  private final Function<BaseTable, TableCommit> commits;
  private final DataFileWriter files;
  private final BatchChanges changes;

  IcebergTransaction(
      Warehouse warehouse,
      WriteBudget budget,
      KeyIndexes indexes,
      @Nullable IcebergOffsets offsets,
      List<Claim> claims,
      Function<BaseTable, TableCommit> commits) {
    this.warehouse = warehouse;
    this.budget = budget;
    this.offsets = offsets;
    this.claims = claims;
    this.commits = commits;
    this.files = new DataFileWriter(warehouse, budget);
    this.changes = new BatchChanges(warehouse, budget, indexes);
  }

  @Override
  protected long fullSpanBytes() {
    return budget.spanBytes();
  }

  @Override
  protected void check(List<Packet> packets) {
    warehouse.running(() -> changes.check(packets));
  }

  @Override
  protected void keep(List<Packet> packets) {
    warehouse.running(() -> files.add(changes.keep(packets)));
  }

  @Override
  public boolean isFull() {
    return files.isFull() || changes.isFull();
  }

  @Override
  public long heldBytes() {
    return files.heldBytes() + changes.heldBytes();
  }

  @Override
  protected void commit(List<Packet> lastSpan, List<OffsetAdvance> advances) {
    keep(lastSpan);
    warehouse.running(
        () -> {
          if (offsets == null || advances.isEmpty()) {
            finish()
                .forEach(
                    (table, update) ->
                        commit(table, draft -> ManifestThreads.commit(update.stage(draft))));
          } else {
            offsets.commit(claims, advances, this);
          }
        });
    changes.close();
  }

  @Override
  public OptionalLong compressedBytes() {
    return OptionalLong.of(files.finishedBytes() + changes.writtenBytes());
  }

  /** Removes the files that are sure not to be committed. It never throws. */
  void abandon() {
    files.abandon();
    changes.close();
  }

  @Override
  public boolean sharesCommits() {
    return true;
  }

  @Override
  public Map<TableIdentifier, TableUpdate> finish() throws IOException {
    Map<TableIdentifier, TableUpdate> updates = new LinkedHashMap<>();
    files.finish().forEach((table, written) -> updates.put(table, written.asAppend()));
    updates.putAll(changes.finish());
    return updates;
  }

  @Override
  public void release(TableIdentifier table) {
    files.release(table);
  }

  @Override
  public void commit(TableIdentifier table, Consumer<BaseTable> change) {
    BaseTable found = warehouse.require(table);
    TableCommit commit = commits.apply(found);
    try {
      commit.run(change);
    } finally {
      if (commit.mayHaveLanded()) {
        files.release(table);
        changes.release(table, found);
      }
    }
  }
}
