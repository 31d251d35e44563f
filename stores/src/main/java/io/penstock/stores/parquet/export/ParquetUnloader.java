package io.penstock.stores.parquet.export;

import java.util.Set;
import io.penstock.core.export.Relation;
import io.penstock.core.export.RowStream;
import io.penstock.core.export.Scan;
import io.penstock.core.export.Selection;
import io.penstock.core.export.Unloader;
import io.penstock.core.failure.FatalException;
import io.penstock.core.failure.OutageException;
import io.penstock.core.row.Row;
import io.penstock.core.store.TableName;
import io.penstock.core.type.Field;
import io.penstock.stores.parquet.file.ParquetReader;
import io.penstock.stores.parquet.storage.Entry;
import io.penstock.stores.parquet.storage.Storage;
import io.penstock.stores.parquet.storage.StorageFailure;
import io.penstock.stores.parquet.table.TableFolder;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Reads a table's files in the order of their paths. */
public final class ParquetUnloader implements Unloader {
  private static final int MEASURED_FILES = 8;

  private final Storage storage;

  /**
   * A table with no stored definition is described by every footer, for each range. Equal lists are
   * shared.
   */
  private final Map<Entry, List<Field>> columnsByFile = new HashMap<>();

  private final Map<List<Field>, List<Field>> distinctColumns = new HashMap<>();

  public ParquetUnloader(Storage storage) {
    this.storage = storage;
  }

  @Override
  public Relation describe(Selection selection) {
    TableFolder folder = folderOf(selection);
    return StorageFailure.calling(() -> folder.describeForReading(this::columnsOf))
        .map(definition -> new ParquetRelation(selection, definition))
        .orElseThrow(
            () ->
                new FatalException(
                    "There is no "
                        + selection
                        + ": "
                        + storage.urlOf(folder.path())
                        + " has no Parquet files."));
  }

  @Override
  public long estimateRows(Relation relation) {
    List<Entry> files = StorageFailure.calling(folderOf(relation.selection())::dataFiles);
    return Math.round(rowsPerByte(files) * files.stream().mapToLong(Entry::size).sum());
  }

  @Override
  public RowStream read(Relation relation, Scan scan) {
    TableFolder folder = folderOf(relation.selection());
    List<Entry> files = StorageFailure.calling(folder::dataFiles);
// Or a table that is exported again and again would leave each file that it ever had.
columnsByFile.keySet().retainAll(Set.copyOf(files));
    // After the listing, so that no listed file has a column that would be left out.
    if (!describe(relation.selection()).equals(relation)) {
      throw new OutageException("The columns of " + relation.selection() + " have changed");
    }
    if (scan.rows() instanceof Scan.Sample sample) {
      return sample(folder, files, sample.share());
    }
    return new FileScan(folder, files, relation, scan);
  }

  @Override
  public Instant clock() {
    return Instant.now();
  }

  @Override
  public void abort() {
    storage.close();
  }

  @Override
  public void close() {
    storage.close();
  }

  private List<Field> columnsOf(Entry file) {
    return columnsByFile.computeIfAbsent(
        file,
        unread ->
            distinctColumns.computeIfAbsent(
                ParquetReader.open(storage, file).fields(), first -> first));
  }

  private TableFolder folderOf(Selection selection) {
    TableName table = selection.table();
    if (table == null || !selection.filter().isEmpty()) {
      throw new FatalException(
          "Parquet files are exported as whole tables. There is no engine to run a query or a filter.");
    }
    return new TableFolder(storage, table);
  }

  /** Evenly spaced places, guessed from the files' sizes. A bound need not be a row that exists. */
  private RowStream sample(TableFolder folder, List<Entry> files, double share) {
    double rowsPerByte = rowsPerByte(files);
    double stride = Math.max(1, 1 / share);
    return new RowStream() {
      private int file;
      private double place;

      @Override
      public boolean next(Row row) {
        for (; file < files.size(); file++) {
          double rows = rowsPerByte * files.get(file).size();
          if (place < rows) {
            row.value(0).setText(FileScan.nameOf(folder, files.get(file)));
            row.value(1).setLong((long) place);
            place += stride;
            return true;
          }
          place -= rows;
        }
        return false;
      }
    };
  }

  private double rowsPerByte(List<Entry> files) {
    long rows = 0;
    long bytes = 0;
    for (int i = 0; i < files.size(); i += 1 + files.size() / MEASURED_FILES) {
      rows +=
          ParquetReader.open(storage, files.get(i)).rowGroups().stream()
              .mapToLong(Long::longValue)
              .sum();
      bytes += files.get(i).size();
    }
    return (double) rows / Math.max(1, bytes);
  }
}
