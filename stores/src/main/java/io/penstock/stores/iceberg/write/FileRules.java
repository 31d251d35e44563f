package io.penstock.stores.iceberg.write;

import io.penstock.spi.failure.FatalException;
import io.penstock.storage.parquet.FileWriter;
import io.penstock.storage.parquet.FloatSummary;
import io.penstock.storage.parquet.PageCodec;
import io.penstock.storage.partition.WriteBudget;
import io.penstock.stores.iceberg.table.IcebergTable;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.FieldMetrics;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.MetricsConfig;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.LocationProvider;
import org.apache.iceberg.parquet.ParquetSchemaUtil;
import org.apache.iceberg.parquet.ParquetUtil;
import org.apache.iceberg.util.PropertyUtil;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.hadoop.metadata.BlockMetaData;
import org.apache.parquet.hadoop.metadata.ParquetMetadata;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.PrimitiveType;

/** How one description of a table gets its files, by the table's own write properties. */
final class FileRules {
  /** File systems allow 255 bytes for a folder's name, and S3 allows 1,024 for a whole key. */
  private static final int LONGEST_PARTITION_PATH = 255;

  final long fileBytes;

  private final IcebergTable table;

  /** A REST catalog closes a table's storage client once nothing refers to the table. */
  private final BaseTable live;

  private final LocationProvider locations;
  private final MessageType parquetSchema;
  private final MetricsConfig metrics;
  private final FileWriter.Options options;

  FileRules(IcebergTable table, BaseTable live, WriteBudget budget) {
    Map<String, String> properties = live.properties();
    this.table = table;
    this.live = live;
    locations = live.locationProvider();
    parquetSchema = ParquetSchemaUtil.convert(table.fileSchema(), "table");
    metrics = MetricsConfig.forTable(live);
    fileBytes =
        number(
            properties,
            TableProperties.WRITE_TARGET_FILE_SIZE_BYTES,
            TableProperties.WRITE_TARGET_FILE_SIZE_BYTES_DEFAULT);
    long rowGroupBytes =
        number(
            properties,
            TableProperties.PARQUET_ROW_GROUP_SIZE_BYTES,
            TableProperties.PARQUET_ROW_GROUP_SIZE_BYTES_DEFAULT);
    options =
        new FileWriter.Options(
            codecOf(properties),
            (int)
                number(properties, TableProperties.PARQUET_COMPRESSION_LEVEL, PageCodec.ZSTD_LEVEL),
            rowGroupBytes,
            Math.max(1, budget.pageBytes(fileBytes, rowGroupBytes)));
  }

  FileIO io() {
    return live.io();
  }

  /** Readers take a file's partition from its manifest, so its folder is only a convenience. */
  String locationOf(StructLike partition, String fileName) {
    return table.spec().isUnpartitioned()
            || table.spec().partitionToPath(partition).length() > LONGEST_PARTITION_PATH
        ? locations.newDataLocation(fileName)
        : locations.newDataLocation(table.spec(), partition, fileName);
  }

  FileWriter newWriter(OutputStream out) throws IOException {
    return new FileWriter(table.fileFields(), parquetSchema, options, out);
  }

  DataFile describe(FileWriter finished, String location, StructLike partition) {
    ParquetMetadata footer = finished.footer();
    Stream<FieldMetrics<?>> floats =
        finished.floats().entrySet().stream()
            .map(column -> metricsOf(column.getKey(), column.getValue(), footer));
    DataFiles.Builder file =
        DataFiles.builder(table.spec())
            .withPath(location)
            .withFormat(FileFormat.PARQUET)
            .withFileSizeInBytes(finished.size())
            .withMetrics(ParquetUtil.footerMetrics(footer, floats, metrics))
            .withSplitOffsets(ParquetUtil.getSplitOffsets(footer));
    return (table.spec().isUnpartitioned() ? file : file.withPartition(partition)).build();
  }

  private static FieldMetrics<?> metricsOf(
      ColumnDescriptor column, FloatSummary floats, ParquetMetadata footer) {
    int index = footer.getFileMetaData().getSchema().getColumns().indexOf(column);
    long values = 0;
    long nulls = 0;
    for (BlockMetaData rowGroup : footer.getBlocks()) {
      values += rowGroup.getColumns().get(index).getValueCount();
      nulls += rowGroup.getColumns().get(index).getStatistics().getNumNulls();
    }
    int id = column.getPrimitiveType().getId().intValue();
    if (!floats.hasNumbers()) {
      return new FieldMetrics<>(id, values, nulls, floats.nans());
    }
    return column.getPrimitiveType().getPrimitiveTypeName() == PrimitiveType.PrimitiveTypeName.FLOAT
        ? new FieldMetrics<>(
            id, values, nulls, floats.nans(), (float) floats.least(), (float) floats.greatest())
        : new FieldMetrics<>(id, values, nulls, floats.nans(), floats.least(), floats.greatest());
  }

  private static PageCodec codecOf(Map<String, String> properties) {
    String codec = properties.getOrDefault(TableProperties.PARQUET_COMPRESSION, "zstd");
    return switch (codec.toLowerCase(Locale.ROOT)) {
      case "uncompressed", "none" -> PageCodec.NONE;
      case "snappy" -> PageCodec.SNAPPY;
      case "gzip" -> PageCodec.GZIP;
      case "lz4", "lz4_raw" -> PageCodec.LZ4;
      // Each file names its codec, so one that Penstock lacks is no reason to stop.
      default -> PageCodec.ZSTD;
    };
  }

  private long number(Map<String, String> properties, String key, long fallback) {
    try {
      return PropertyUtil.propertyAsLong(properties, key, fallback);
    } catch (NumberFormatException e) {
      throw new FatalException(
          "Property " + key + " of table " + table.name() + " must be a whole number.", e);
    }
  }
}
