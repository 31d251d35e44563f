package io.penstock.stores.iceberg.keys;

import io.penstock.stores.iceberg.read.KnownDeletes;
import io.penstock.stores.iceberg.read.TableReader;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileContent;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.RowDelta;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.TableUtil;
import org.apache.iceberg.data.GenericFileWriterFactory;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.deletes.BaseDVFileWriter;
import org.apache.iceberg.deletes.DVFileWriter;
import org.apache.iceberg.deletes.PositionDelete;
import org.apache.iceberg.deletes.PositionDeleteIndex;
import org.apache.iceberg.deletes.PositionDeleteWriter;
import org.apache.iceberg.io.OutputFileFactory;
import org.apache.iceberg.types.Comparators;
import org.apache.iceberg.util.ContentFileUtil;
import org.apache.iceberg.util.PartitionMap;

/** The delete files that remove some stored rows from one snapshot. */
final class RowDeletes {
  private static final int FIRST_VERSION_WITH_VECTORS = 3;

  private final BaseTable table;
  private final int formatVersion;

  /** The files that keep some rows, each with those that it loses. */
  private final Map<IndexedFile, PositionDeleteIndex> thinned = new LinkedHashMap<>();

  private final List<DataFile> emptied = new ArrayList<>();

  /** Each file's state when the deletes were planned. */
  private final Map<IndexedFile, Long> deletedBefore = new HashMap<>();

  private final List<DeleteFile> written = new ArrayList<>();
  private final KnownDeletes contents = new KnownDeletes();

  /** The index must be at the table's snapshot, here and in the methods that are given a table. */
  RowDeletes(BaseTable table, RowSet rows) {
    this.table = table;
    this.formatVersion = TableUtil.formatVersion(table);
    rows.byFile()
        .forEach(
            (file, positions) -> {
              deletedBefore.put(file, file.deleted().cardinality());
              if (positions.cardinality() == file.liveRows()) {
                emptied.add(file.task().file());
              } else {
                thinned.put(file, positions);
              }
            });
  }

  void write(Runnable progress) throws IOException {
    if (formatVersion >= FIRST_VERSION_WITH_VECTORS) {
      writeVectors();
      return;
    }
    PartitionMap<List<IndexedFile>> partitions = PartitionMap.create(table.specs());
    for (IndexedFile file : thinned.keySet()) {
      partitions
          .computeIfAbsent(file.task().spec().specId(), file.task().partition(), ArrayList::new)
          .add(file);
    }
    for (List<IndexedFile> files : partitions.values()) {
      writePositions(files);
      progress.run();
    }
  }

  /** Whether its files can be committed to this later state of the table, too. */
  boolean fit(BaseTable now) {
    return TableUtil.formatVersion(now) == formatVersion
        && deletedBefore.entrySet().stream()
            .allMatch(file -> file.getKey().deleted().cardinality() == file.getValue());
  }

  void addTo(RowDelta update) {
    emptied.forEach(update::removeRows);
    written.forEach(update::addDeletes);
    if (formatVersion >= FIRST_VERSION_WITH_VECTORS) {
      thinned.keySet().stream()
          .flatMap(file -> file.task().deletes().stream())
          .filter(old -> old.content() == FileContent.POSITION_DELETES)
          .filter(ContentFileUtil::isFileScoped)
          .forEach(update::removeDeletes);
    }
  }

  KnownDeletes contents() {
    return contents;
  }

  void removeFiles() {
    locations().forEach(table.io()::deleteFile);
  }

  private List<String> locations() {
    return written.stream().map(DeleteFile::location).distinct().toList();
  }

  /** A data file has one vector at most, which must include all its earlier deletes. */
  private void writeVectors() throws IOException {
    Map<String, PositionDeleteIndex> vectors = new HashMap<>();
    DVFileWriter writer = new BaseDVFileWriter(names(FileFormat.PUFFIN), path -> null);
    try (writer) {
      thinned.forEach(
          (file, positions) -> {
            PositionDeleteIndex all = TableReader.union(file.deleted(), positions);
            vectors.put(file.location(), all);
            writer.delete(file.location(), all, file.task().spec(), file.task().partition());
          });
    }
    written.addAll(writer.result().deleteFiles());
    locations().forEach(puffin -> contents.add(puffin, vectors));
  }

  /** One file for a partition, with only the new deletes, in the order that the format asks for. */
  private void writePositions(List<IndexedFile> files) throws IOException {
    files.sort(Comparator.comparing(IndexedFile::location, Comparators.charSequences()));
    PartitionSpec spec = files.get(0).task().spec();
    StructLike partition = files.get(0).task().partition();
    OutputFileFactory names = names(FileFormat.PARQUET);
    PositionDeleteWriter<Record> writer =
        new GenericFileWriterFactory.Builder(table)
            .deleteFileFormat(FileFormat.PARQUET)
            .build()
            .newPositionDeleteWriter(
                spec.isPartitioned() ? names.newOutputFile(spec, partition) : names.newOutputFile(),
                spec,
                partition);
    Map<String, PositionDeleteIndex> positions = new LinkedHashMap<>();
    files.forEach(
        file -> positions.put(file.location(), Objects.requireNonNull(thinned.get(file))));
    PositionDelete<Record> delete = PositionDelete.create();
    try (writer) {
      positions.forEach((path, rows) -> rows.forEach(row -> writer.write(delete.set(path, row))));
    }
    written.add(writer.toDeleteFile());
    contents.add(writer.toDeleteFile().location(), positions);
  }

  private OutputFileFactory names(FileFormat format) {
    return OutputFileFactory.builderFor(table, 0, 0).format(format).suffix("deletes").build();
  }
}
