package io.penstock.stores.parquet.export;

import io.penstock.spi.export.ListedTable;
import io.penstock.spi.export.Relation;
import io.penstock.spi.export.RowStream;
import io.penstock.spi.export.Scan;
import io.penstock.spi.export.Selection;
import io.penstock.spi.export.Unloader;
import io.penstock.spi.failure.FatalException;
import io.penstock.spi.failure.OutageException;
import io.penstock.spi.store.TableName;
import io.penstock.spi.type.Field;
import io.penstock.storage.filesystem.Entry;
import io.penstock.storage.filesystem.Storage;
import io.penstock.storage.filesystem.StorageFailure;
import io.penstock.storage.parquet.ParquetReader;
import io.penstock.stores.parquet.table.FolderNames;
import io.penstock.stores.parquet.table.TableFolder;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Reads a table's files in the order of their paths. */
public final class ParquetUnloader implements Unloader {
  private static final int MEASURED_FILES = 8;

  /** With more files than this, ranges are whole files, and planning need not read each footer. */
  private static final int MOST_SPLIT_FILES = 100;

  /** Beyond the last row of any file. */
  private static final long END_OF_FILE = 999_999_999_999_999_999L;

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
  public List<ListedTable> tables() {
    return StorageFailure.calling(() -> FolderNames.tablesIn(storage)).stream()
        .map(name -> new ListedTable(name, name.schema() == null))
        .toList();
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
    Set<Entry> listed = Set.copyOf(files);
    columnsByFile
        .keySet()
        .removeIf(file -> file.path().startsWith(folder.path() + "/") && !listed.contains(file));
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

  /**
   * Evenly spaced places, each moved to the end of its row group: a range that began inside a group
   * would have to decode all rows before it.
   */
  private RowStream sample(TableFolder folder, List<Entry> files, double share) {
    record Place(String file, long row) {}
    boolean splitsFiles = files.size() <= MOST_SPLIT_FILES;
    double rowsPerByte = splitsFiles ? 0 : rowsPerByte(files);
    double stride = Math.max(1, 1 / share);
    List<Place> places = new ArrayList<>();
    long rowsPassed = 0;
    for (Entry file : files) {
      List<Long> groups =
          splitsFiles
              ? ParquetReader.open(storage, file).rowGroups()
              : List.of(Math.round(rowsPerByte * file.size()));
      long lastRow = -1;
      for (long rows : groups) {
        lastRow += rows;
        rowsPassed += rows;
        Place end = new Place(FileScan.nameOf(folder, file), splitsFiles ? lastRow : END_OF_FILE);
        while (places.size() * stride < rowsPassed) {
          places.add(end);
        }
      }
    }
    // The last range must have rows: Connect would not store that it is done, and would read later
    // files into it.
    if (!places.isEmpty()) {
      places.removeIf(places.get(places.size() - 1)::equals);
    }
    Iterator<Place> left = places.iterator();
    return row -> {
      if (!left.hasNext()) {
        return false;
      }
      Place place = left.next();
      row.value(0).setText(place.file());
      row.value(1).setLong(place.row());
      return true;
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
