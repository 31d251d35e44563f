package io.penstock.storage.parquet;

import io.penstock.spi.export.RowStream;
import io.penstock.spi.failure.FatalException;
import io.penstock.spi.row.Row;
import io.penstock.spi.type.Field;
import io.penstock.storage.filesystem.Entry;
import io.penstock.storage.filesystem.Storage;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Map;
import org.apache.parquet.ParquetReadOptions;
import org.apache.parquet.column.page.PageReadStore;
import org.apache.parquet.conf.PlainParquetConfiguration;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.metadata.BlockMetaData;
import org.apache.parquet.hadoop.metadata.ColumnChunkMetaData;
import org.apache.parquet.io.ColumnIOFactory;
import org.apache.parquet.io.RecordReader;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.apache.parquet.schema.Type;

/**
 * Reads any Parquet file into rows, holding one compressed row group at a time. It belongs to one
 * thread and has nothing to close. Damage is a {@link FatalException} that names the file; a
 * failing source is as {@link StorageFailure} has it.
 */
public final class ParquetReader {
  /** Where the bytes come from. */
  public interface Source {
    InputStream read(long offset, long length) throws IOException;
  }

  /** Unless this is as low as the file allows, a count in the footer can ask for a gigabyte. */
  private static final String METADATA_LIMIT = "parquet.thrift.string.size.limit";

  private static final long MOST_METADATA_BYTES = 100 << 20;

  private final RangedFile file;
  private final ParquetFileReader reader;
  private final MessageType schema;
  private final List<Field> fields;

  /** Reads the footer. The name is for messages. */
  public ParquetReader(String name, long size, Source source) {
    file = new RangedFile(name, size, source);
    try {
      reader =
          ParquetFileReader.open(
              file,
              ParquetReadOptions.builder(
                      new PlainParquetConfiguration(
                          Map.of(
                              METADATA_LIMIT, Long.toString(Math.min(size, MOST_METADATA_BYTES)))))
                  .withCodecFactory(new Decompressors())
                  .withUseHadoopVectoredIo(false)
                  .usePageChecksumVerification()
                  .build());
      schema = reader.getFileMetaData().getSchema();
      fields = FileTypes.fieldsOf(schema);
      reader.getRowGroups().forEach(group -> requireWithin(size, group));
    } catch (IOException | RuntimeException e) {
      throw failure(file, e);
    }
  }

  public static ParquetReader open(Storage storage, Entry file) {
    return new ParquetReader(
        storage.urlOf(file.path()),
        file.size(),
        (offset, length) -> storage.read(file.path(), offset, length));
  }

  public List<Field> fields() {
    return fields;
  }

  /** Whether the column is in the old layout of timestamps, which claims nanoseconds for all. */
  public boolean isLegacyTimestamp(String column) {
    Type type = schema.getType(column);
    return type.isPrimitive()
        && type.asPrimitiveType().getPrimitiveTypeName() == PrimitiveTypeName.INT96;
  }

  /** The number of rows in each row group. */
  public List<Long> rowGroups() {
    return reader.getRowGroups().stream().map(BlockMetaData::getRowCount).toList();
  }

  /** The rows of one group, with a slot for each of {@link #fields}. */
  public RowStream read(int rowGroup) {
    return read(rowGroup, fields.stream().map(Field::name).toList());
  }

  /** The same with a slot for each of these columns, which is null if the file lacks it. */
  public RowStream read(int rowGroup, List<String> columns) {
    MessageType wanted =
        new MessageType(
            schema.getName(),
            schema.getFields().stream().filter(type -> columns.contains(type.getName())).toList());
    RowMaker maker = new RowMaker(wanted, columns);
    long rows = reader.getRowGroups().get(rowGroup).getRowCount();
    RecordReader<Row> records =
        rows == 0 || wanted.getFieldCount() == 0 ? null : records(rowGroup, wanted, maker);
    return new RowStream() {
      private long left = rows;

      @Override
      public boolean next(Row row) {
        if (left == 0) {
          return false;
        }
        left--;
        maker.fill(row);
        try {
          return records == null || records.read() != null;
        } catch (RuntimeException e) {
          throw failure(file, e);
        }
      }
    };
  }

  private RecordReader<Row> records(int rowGroup, MessageType wanted, RowMaker maker) {
    try {
      reader.setRequestedSchema(wanted);
      PageReadStore pages = reader.readRowGroup(rowGroup);
      return new ColumnIOFactory(reader.getFileMetaData().getCreatedBy())
          .getColumnIO(wanted, schema)
          .getRecordReader(pages, maker);
    } catch (IOException | RuntimeException e) {
      throw failure(file, e);
    }
  }

  /** The library allocates what the footer says before it reads. */
  private static void requireWithin(long size, BlockMetaData group) {
    for (ColumnChunkMetaData chunk : group.getColumns()) {
      if (chunk.getStartingPos() < 0
          || chunk.getTotalSize() < 0
          || chunk.getTotalSize() > size - chunk.getStartingPos()) {
        throw new IllegalArgumentException("column " + chunk.getPath() + " lies outside the file");
      }
    }
  }

  private static RuntimeException failure(RangedFile file, Exception e) {
    return file.failure != null
        ? file.failure
        : new FatalException(file + " cannot be read as Parquet: " + e.getMessage(), e);
  }
}
