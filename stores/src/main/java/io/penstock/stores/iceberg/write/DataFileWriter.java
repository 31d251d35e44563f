package io.penstock.stores.iceberg.write;

import io.penstock.spi.store.Packet;
import io.penstock.storage.filesystem.StorageFailure;
import io.penstock.storage.parquet.FileWriter;
import io.penstock.storage.partition.OpenPartitions;
import io.penstock.storage.partition.PartitionFiles;
import io.penstock.storage.partition.WriteBudget;
import io.penstock.stores.iceberg.catalog.Warehouse;
import io.penstock.stores.iceberg.table.IcebergTable;
import io.penstock.stores.iceberg.table.PartitionValues;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.catalog.TableIdentifier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Writes the packets of any tables into data files, and owns those until they are committed. */
public final class DataFileWriter {
  private static final Logger LOG = LoggerFactory.getLogger(DataFileWriter.class);

  /** What a finished file's metrics take in memory. */
  private static final long BYTES_PER_COLUMN = 512;

  private final Warehouse warehouse;
  private final WriteBudget budget;
  private final OpenPartitions<IcebergTable, PartitionValues> partitions;
  private final Map<IcebergTable, FileRules> rules = new HashMap<>();
  private final Map<TableIdentifier, WrittenFiles> finished = new LinkedHashMap<>();

  /** The files that no commit may have taken, finished or not. */
  private final List<NewFile> owned = new ArrayList<>();

  private final String namePrefix = "penstock-" + UUID.randomUUID() + "-";
  private int started;
  private long finishedBytes;

  public DataFileWriter(Warehouse warehouse, WriteBudget budget) {
    this.warehouse = warehouse;
    this.budget = budget;
    this.partitions = new OpenPartitions<>(budget, new Maker());
  }

  /** Takes packets of {@link IcebergTable#layout}. */
  public void add(List<Packet> packets) throws IOException {
    partitions.add(packets);
    partitions.closeFullFiles();
  }

  /** Whether memory or the scratch disk calls for a commit. */
  public boolean isFull() {
    return partitions.areDue();
  }

  public long heldBytes() {
    return partitions.heldBytes();
  }

  /** Puts every row into a finished file. No more can be added. */
  public Map<TableIdentifier, WrittenFiles> finish() throws IOException {
    partitions.finish();
    return finished;
  }

  public long finishedBytes() {
    return finishedBytes;
  }

  /** Gives up a table's files, because a snapshot names them or still may. */
  public void release(TableIdentifier table) {
    owned.removeIf(file -> file.identifier.equals(table));
  }

  /** Removes all files that were not released. It never throws. */
  public void abandon() {
    tidy(partitions::close);
    owned.forEach(file -> tidy(file::close));
    // If the storage is down, one attempt shows that.
    tidy(
        () -> {
          for (NewFile file : owned) {
            file.fileRules.io().deleteFile(file.location);
          }
        });
    owned.clear();
  }

  /** Runs a step of cleaning up, whose failure only leaves files behind. */
  public static void tidy(StorageFailure.Step step) {
    try {
      step.run();
    } catch (IOException | RuntimeException e) {
      LOG.info(
          "Some uncommitted files stay until the table's orphan files are removed: {}",
          e.getClass().getName());
    }
  }

  private FileRules rulesOf(IcebergTable table) {
    return rules.computeIfAbsent(
        table,
        unused ->
            new FileRules(table, warehouse.require(warehouse.identifierOf(table.name())), budget));
  }

  private final class Maker implements PartitionFiles<IcebergTable, PartitionValues> {
    @Override
    public long fileBytes(IcebergTable table) {
      return rulesOf(table).fileBytes;
    }

    @Override
    public long overheadBytes(IcebergTable table, PartitionValues partition) {
      return BYTES_PER_COLUMN * (2 + table.columns().size()) + 2L * partition.size();
    }

    @Override
    public OpenFile start(IcebergTable table, PartitionValues partition) throws IOException {
      NewFile file = new NewFile(table, partition.decode(table.spec()));
      owned.add(file);
      file.open();
      return file;
    }
  }

  private final class NewFile implements PartitionFiles.OpenFile {
    final IcebergTable table;
    final TableIdentifier identifier;
    final FileRules fileRules;
    final StructLike partition;
    final String location;
    private @Nullable OutputStream out;
    private @Nullable FileWriter writer;

    NewFile(IcebergTable table, StructLike partition) {
      this.table = table;
      this.identifier = warehouse.identifierOf(table.name());
      this.fileRules = rulesOf(table);
      this.partition = partition;
      this.location = fileRules.locationOf(partition, namePrefix + started++ + ".parquet");
    }

    void open() throws IOException {
      // The name is unique, so asking whether the file exists would only cost a request.
      out = fileRules.io().newOutputFile(location).createOrOverwrite();
      writer = fileRules.newWriter(out);
    }

    @Override
    public FileWriter writer() {
      return Objects.requireNonNull(writer);
    }

    @Override
    public void finish() throws IOException {
      writer().finish();
      DataFile file = fileRules.describe(writer(), location, partition);
      close();
      WrittenFiles written =
          finished.computeIfAbsent(
              identifier, unused -> new WrittenFiles(new HashSet<>(), new ArrayList<>()));
      written.descriptions().add(table);
      written.files().add(file);
      finishedBytes += file.fileSizeInBytes();
      budget.progress().run();
    }

    void close() throws IOException {
      OutputStream open = out;
      out = null;
      writer = null;
      if (open != null) {
        open.close();
      }
    }
  }
}
