package io.penstock.stores.iceberg.keys;

import io.penstock.spi.store.Change.Action;
import io.penstock.storage.partition.WriteBudget;
import io.penstock.stores.iceberg.catalog.Warehouse;
import io.penstock.stores.iceberg.commit.TableUpdate;
import io.penstock.stores.iceberg.read.KnownDeletes;
import io.penstock.stores.iceberg.read.TableReader;
import io.penstock.stores.iceberg.write.DataFileWriter;
import io.penstock.stores.iceberg.write.WrittenFiles;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Supplier;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.OverwriteFiles;
import org.apache.iceberg.RowDelta;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotUpdate;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.expressions.Expressions;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A batch's changes to one table, on their way to a snapshot. They are resolved and written before
 * the commit takes its turn. An attempt repeats that only if another writer has touched their keys.
 */
final class TableChanges implements TableUpdate {
  private static final Logger LOG = LoggerFactory.getLogger(TableChanges.class);

  final ChangeSpool spool;
  final TableIdentifier identifier;
  private final Warehouse warehouse;
  private final WriteBudget budget;
  private final KeyIndexes indexes;

  private @Nullable Resolution resolution;
  private @Nullable DataFileWriter dataFiles;
  private WrittenFiles written = new WrittenFiles(Set.of(), List.of());
  private @Nullable RowDeletes deletes;

  /** Files of earlier attempts. One whose answer was lost may still land with them. */
  private final List<Runnable> cleanUps = new ArrayList<>();

  /** The table to which the last attempt added its snapshot. */
  private @Nullable BaseTable lastDraft;

  private @Nullable Snapshot lastBase;
  private boolean mayHaveLanded;

  TableChanges(ChangeableTable table, Warehouse warehouse, WriteBudget budget, KeyIndexes indexes)
      throws IOException {
    this.spool = new ChangeSpool(table, budget.scratchFolder());
    this.identifier = warehouse.identifierOf(table.name());
    this.warehouse = warehouse;
    this.budget = budget;
    this.indexes = indexes;
  }

  /** Refuses a span in which a change needs a row and would find none. It keeps nothing. */
  void check(List<ChangeRows> span) throws IOException {
    ChangeSpool.Mark start = spool.mark();
    try {
      int checked = start.size();
      for (ChangeRows packet : span) {
        if (packet.kind.action() == Action.TRUNCATE) {
          requireRows(checked);
          checked = spool.size();
        }
        spool.add(packet);
      }
      requireRows(checked);
    } finally {
      spool.rollBack(start);
    }
  }

  /** Does all that can be done before the commit. */
  void prepare() throws IOException {
    resolve(() -> warehouse.require(identifier));
  }

  @Override
  public SnapshotUpdate<?> stage(BaseTable table) {
    if (Objects.requireNonNull(resolution).needsNoIndex()) {
      return spool.truncates() ? replaceAll(table) : written.asAppend().stage(table);
    }
    lastDraft = null;
    spool.table.requireDescribes(table);
    RowDelta update = table.newRowDelta();
    warehouse.running(() -> index().use(budget.progress(), index -> delete(index, table, update)));
    written.requireFit(table);
    written.files().forEach(update::addRows);
    // The commit is a compare-and-swap on this very snapshot, so there is nothing to validate.
    Snapshot base = table.currentSnapshot();
    lastDraft = table;
    lastBase = base;
    return base == null ? update : update.validateFromSnapshot(base.snapshotId());
  }

  long writtenBytes() {
    return written.files().stream().mapToLong(DataFile::fileSizeInBytes).sum();
  }

  /** Gives up the files that a snapshot of this table names, or still may. */
  void release(BaseTable table) {
    mayHaveLanded = true;
    BaseTable draft = lastDraft;
    if (draft == null || deletes == null || Objects.equals(draft.currentSnapshot(), lastBase)) {
      return;
    }
    indexes.followSoon(index(), draft, deletes.contents());
    Snapshot last = draft.currentSnapshot();
    DataFileWriter.tidy(
        () -> {
          if (!cleanUps.isEmpty() && table.snapshot(last.snapshotId()) != null) {
            cleanUps.forEach(Runnable::run);
          }
        });
  }

  /** Removes the files that were not released. It never throws. */
  void close() {
    if (!mayHaveLanded) {
      retireRows();
      retireDeletes();
      cleanUps.forEach(Runnable::run);
      cleanUps.clear();
    }
    DataFileWriter.tidy(spool::close);
  }

  private void requireRows(int from) throws IOException {
    RowsNeeded needed = new RowsNeeded(spool, from);
    if (needed.areSure()) {
      return;
    }
    index()
        .use(
            budget.progress(),
            index -> {
              BaseTable table = warehouse.require(identifier);
              if (!spool.truncates()) {
                index.follow(table, new KnownDeletes(), budget.progress());
                needed.lookUp(index);
              }
              needed.require(new TableReader(table), budget.progress());
            });
  }

  /** The table is asked for during this task's turn with the index, which then only moves on. */
  private void resolve(Supplier<BaseTable> current) throws IOException {
    Resolution next = new Resolution(spool);
    if (!next.needsNoIndex()) {
      index()
          .use(
              budget.progress(),
              index -> {
                BaseTable table = current.get();
                spool.table.requireDescribes(table);
                index.follow(table, new KnownDeletes(), budget.progress());
                next.lookUp(index);
              });
    }
    if (dataFiles == null || !next.hasFixedRows()) {
      retireRows();
      DataFileWriter files = new DataFileWriter(warehouse, budget);
      dataFiles = files;
      NewRows rows = new NewRows(spool.table, files);
      next.writeRows(new TableReader(current.get()), rows, budget.progress());
      rows.flush();
      written = files.finish().getOrDefault(identifier, new WrittenFiles(Set.of(), List.of()));
    }
    retireDeletes();
    resolution = next;
  }

  private void delete(KeyIndex index, BaseTable table, RowDelta update) throws IOException {
    index.follow(table, new KnownDeletes(), budget.progress());
    if (!Objects.requireNonNull(resolution)
        .holdsIn(index, new TableReader(table), budget.progress())) {
      LOG.info(
          "Another writer has moved or changed rows of table {}; finding them again", identifier);
      resolve(() -> table);
    }
    RowDeletes planned = deletes;
    if (planned == null || !planned.fit(table)) {
      retireDeletes();
      planned = new RowDeletes(table, Objects.requireNonNull(resolution).removed());
      deletes = planned;
      planned.write(budget.progress());
    }
    planned.addTo(update);
  }

  private OverwriteFiles replaceAll(BaseTable table) {
    written.requireFit(table);
    OverwriteFiles update = table.newOverwrite().overwriteByRowFilter(Expressions.alwaysTrue());
    written.files().forEach(update::addFile);
    return update;
  }

  private void retireRows() {
    if (dataFiles != null) {
      cleanUps.add(dataFiles::abandon);
      dataFiles = null;
    }
  }

  private void retireDeletes() {
    RowDeletes old = deletes;
    if (old != null) {
      cleanUps.add(() -> DataFileWriter.tidy(old::removeFiles));
      deletes = null;
    }
  }

  private SharedIndex index() {
    return indexes.of(spool.table, spool.key());
  }
}
