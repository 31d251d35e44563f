package io.penstock.stores.iceberg.read;

import io.penstock.spi.failure.FatalException;
import io.penstock.stores.iceberg.catalog.ManifestThreads;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileContent;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.MetadataColumns;
import org.apache.iceberg.Schema;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.data.BaseDeleteLoader;
import org.apache.iceberg.data.DeleteFilter;
import org.apache.iceberg.data.DeleteLoader;
import org.apache.iceberg.data.GenericDataUtil;
import org.apache.iceberg.data.InternalRecordWrapper;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.deletes.DeleteCounter;
import org.apache.iceberg.deletes.Deletes;
import org.apache.iceberg.deletes.PositionDeleteIndex;
import org.apache.iceberg.formats.FormatModelRegistry;
import org.apache.iceberg.formats.ReadBuilder;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.mapping.NameMappingParser;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.util.PartitionUtil;
import org.jspecify.annotations.Nullable;

/** Reads a table's files. It belongs to one thread, and throws what Iceberg's library throws. */
public final class TableReader {
  private static final long CACHED_DELETE_BYTES = 32 << 20;

  private final Table table;
  private final KnownDeletes known;
  private final DeleteLoader deleteLoader;

  public TableReader(BaseTable table) {
    this(table, new KnownDeletes());
  }

  public TableReader(BaseTable table, KnownDeletes known) {
    // A catalog's own table would report each scan to the catalog and to the log.
    this.table = new BaseTable(table.operations(), table.name(), report -> {});
    this.known = known;
    this.deleteLoader = new CachingLoader(table);
  }

  /** A set of row positions, to be filled. */
  public static PositionDeleteIndex noPositions() {
    return Deletes.toPositionIndex(CloseableIterable.empty());
  }

  public static PositionDeleteIndex union(PositionDeleteIndex some, PositionDeleteIndex others) {
    PositionDeleteIndex union = noPositions();
    union.merge(some);
    union.merge(others);
    return union;
  }

  /** The position in its file of a record that {@link #records} gave. */
  public static long positionOf(Record record) {
    return record.get(record.size() - 1, Long.class);
  }

  /** The snapshot's data files, each with the delete files that apply to it, in a fixed order. */
  public List<FileScanTask> filesOf(long snapshotId) throws IOException {
    List<FileScanTask> files = new ArrayList<>();
    try (CloseableIterable<FileScanTask> tasks =
        ManifestThreads.planning(table.newScan()).useSnapshot(snapshotId).planFiles()) {
      tasks.forEach(files::add);
    }
    // Oldest first, which is close to the order in which the rows were written.
    files.sort(
        Comparator.comparing(
                (FileScanTask task) -> task.file().dataSequenceNumber(),
                Comparator.nullsFirst(Comparator.naturalOrder()))
            .thenComparing(task -> task.file().location()));
    return files;
  }

  /**
   * All rows of a piece, deleted ones too, with these columns and then the row's position. Columns
   * are found by field id. A record is overwritten by the next.
   */
  public CloseableIterable<Record> records(FilePiece piece, List<Types.NestedField> columns) {
    return read(piece, withPosition(columns));
  }

  /** The rows of a data file that these delete files remove, whatever their kind. */
  public PositionDeleteIndex deletedRows(FileScanTask task, List<DeleteFile> deletes)
      throws IOException {
    PositionDeleteIndex deleted = noPositions();
    List<DeleteFile> unknown = new ArrayList<>();
    for (DeleteFile file : deletes) {
      PositionDeleteIndex positions = known.positionsOf(file, task.file().location());
      if (positions == null) {
        unknown.add(file);
      } else {
        deleted.merge(positions);
      }
    }
    if (unknown.isEmpty()) {
      return deleted;
    }
    Filter filter = new Filter(task, unknown);
    if (filter.hasPosDeletes()) {
      deleted.merge(filter.deletedRowPositions());
    }
    if (filter.hasEqDeletes()) {
      try (CloseableIterable<Record> rows =
          filter.findEqualityDeleteRows(read(FilePiece.whole(task), filter.requiredSchema()))) {
        rows.forEach(row -> deleted.delete(filter.pos(row)));
      }
    }
    return deleted;
  }

  private CloseableIterable<Record> read(FilePiece piece, Schema projection) {
    DataFile file = piece.task().file();
    if (file.format() != FileFormat.PARQUET && file.format() != FileFormat.AVRO) {
      throw new FatalException(
          "Table %s has %s files, which Penstock cannot read. Rewrite them as Parquet."
              .formatted(table.name(), file.format()));
    }
    ReadBuilder<Record, ?> builder =
        FormatModelRegistry.readBuilder(file.format(), Record.class, table.io().newInputFile(file));
    // Files that were imported from Hive have no field ids.
    String mapping = table.properties().get(TableProperties.DEFAULT_NAME_MAPPING);
    if (mapping != null) {
      builder = builder.withNameMapping(NameMappingParser.fromJson(mapping));
    }
    return builder
        .project(projection)
        .idToConstant(PartitionUtil.constantsMap(piece.task(), GenericDataUtil::internalToGeneric))
        .split(piece.start(), piece.length())
        .reuseContainers()
        .build();
  }

  private static Schema withPosition(List<Types.NestedField> columns) {
    return new Schema(
        Stream.concat(columns.stream(), Stream.of(MetadataColumns.ROW_POSITION)).toList());
  }

  private Schema equalityColumns(List<DeleteFile> deletes) {
    Set<Integer> ids =
        deletes.stream()
            .filter(file -> file.content() == FileContent.EQUALITY_DELETES)
            .flatMap(file -> file.equalityFieldIds().stream())
            .collect(Collectors.toSet());
    return withPosition(TypeUtil.select(table.schema(), ids).columns());
  }

  /** An equality delete still applies after its column has been dropped. */
  private Types.@Nullable NestedField droppedField(int id) {
    return table.schemas().values().stream()
        .filter(schema -> schema.findField(id) != null)
        .max(Comparator.comparingInt(Schema::schemaId))
        .map(schema -> schema.findField(id).asOptional())
        .orElse(null);
  }

  private final class Filter extends DeleteFilter<Record> {
    private final InternalRecordWrapper wrapper;

    Filter(FileScanTask task, List<DeleteFile> deletes) {
      super(
          task.file().location(),
          deletes,
          TableReader.this::droppedField,
          equalityColumns(deletes),
          new DeleteCounter(),
          true);
      wrapper = new InternalRecordWrapper(requiredSchema().asStruct());
    }

    @Override
    protected long pos(Record record) {
      return super.pos(record);
    }

    @Override
    protected StructLike asStructLike(Record record) {
      return wrapper.wrap(record);
    }

    @Override
    protected InputFile getInputFile(String location) {
      return table.io().newInputFile(location);
    }

    @Override
    protected DeleteLoader newDeleteLoader() {
      return deleteLoader;
    }
  }

  /** One delete file may apply to every data file of a partition. */
  private static final class CachingLoader extends BaseDeleteLoader {
    private final Map<String, Object> cache = new HashMap<>();
    private long cachedBytes;

    /** With no pool, it loads on the caller's thread. */
    CachingLoader(Table table) {
      super(file -> table.io().newInputFile(file), null);
    }

    @Override
    protected boolean canCache(long size) {
      return size <= CACHED_DELETE_BYTES;
    }

    @Override
    @SuppressWarnings("unchecked") // A file's location always yields the same kind of value.
    protected <V> V getOrLoad(String location, Supplier<V> loader, long size) {
      if (!cache.containsKey(location)) {
        if (cachedBytes + size > CACHED_DELETE_BYTES) {
          cache.clear();
          cachedBytes = 0;
        }
        cache.put(location, loader.get());
        cachedBytes += size;
      }
      return (V) Objects.requireNonNull(cache.get(location));
    }
  }
}
