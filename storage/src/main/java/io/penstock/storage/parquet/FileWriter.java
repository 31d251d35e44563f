package io.penstock.storage.parquet;

import io.penstock.spi.type.Field;
import java.io.IOException;
import java.io.OutputStream;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.ParquetProperties;
import org.apache.parquet.hadoop.ParquetFileWriter;
import org.apache.parquet.hadoop.metadata.ParquetMetadata;
import org.apache.parquet.io.OutputFile;
import org.apache.parquet.io.PositionOutputStream;
import org.apache.parquet.schema.MessageType;
import org.jspecify.annotations.Nullable;

/** Writes one file from packed rows. parquet-java writes its page headers, indexes and footer. */
public final class FileWriter {
  /** About what the footer keeps in memory for a column of a row group. */
  private static final long FOOTER_BYTES_PER_CHUNK = 2048;

  /**
   * How files are laid out.
   *
   * @param pageBytes for the open pages of all columns together, before compression
   */
  public record Options(PageCodec codec, int zstdLevel, long rowGroupBytes, long pageBytes) {}

  private final List<Field> fields;
  private final MessageType schema;
  private final Options options;
  private final Output output;
  private final ParquetFileWriter file;
  private final Map<ColumnDescriptor, FloatSummary> floats = new HashMap<>();
  private @Nullable RowGroup group;
  private long footerBytes;

  public FileWriter(List<Field> fields, Options options, OutputStream out) throws IOException {
    this(fields, StoredTypes.schemaOf(fields), options, out);
  }

  /** The schema may name and annotate the fields in its own way, but must store them as we do. */
  public FileWriter(List<Field> fields, MessageType schema, Options options, OutputStream out)
      throws IOException {
    this.fields = fields;
    this.schema = schema;
    this.options = options;
    this.output = new Output(out);
    this.file =
        new ParquetFileWriter(
            output,
            schema,
            ParquetFileWriter.Mode.CREATE,
            options.rowGroupBytes(),
            0,
            null,
            ParquetProperties.builder().build());
    file.start();
  }

  /** Adds whole rows, at least one, that {@link RowEncoder} packed. */
  public void add(byte[] packedRows, int length) throws IOException {
    if (group == null) {
      group =
          new RowGroup(
              fields,
              schema,
              options,
              column -> floats.computeIfAbsent(column, unused -> new FloatSummary()));
    }
    group.add(packedRows, length);
    if (group.packedBytes() >= options.rowGroupBytes()) {
      endRowGroup();
    }
  }

  /** Its size so far, less the open pages. */
  public long size() {
    return output.position + (group == null ? 0 : group.packedBytes());
  }

  /** The memory that {@link #endRowGroup} frees. */
  public long rowGroupBytes() {
    return group == null ? 0 : group.heldBytes();
  }

  public long heldBytes() {
    return rowGroupBytes() + footerBytes;
  }

  public void endRowGroup() throws IOException {
    if (group != null) {
      group.writeTo(file);
      group = null;
      footerBytes += FOOTER_BYTES_PER_CHUNK * schema.getPaths().size();
    }
  }

  /** Leaves the stream open. */
  public void finish() throws IOException {
    endRowGroup();
    file.end(Map.of());
  }

  /** The footer of the finished file. */
  public ParquetMetadata footer() {
    return file.getFooter();
  }

  /** The finished file's columns of floats, except those that have only nulls. */
  public Map<ColumnDescriptor, FloatSummary> floats() {
    return floats;
  }

  private static final class Output extends PositionOutputStream implements OutputFile {
    private final OutputStream out;
    long position;

    Output(OutputStream out) {
      this.out = out;
    }

    @Override
    public long getPos() {
      return position;
    }

    @Override
    public void write(int single) throws IOException {
      out.write(single);
      position++;
    }

    @Override
    public void write(byte[] bytes, int from, int count) throws IOException {
      out.write(bytes, from, count);
      position += count;
    }

    @Override
    public PositionOutputStream create(long blockSize) {
      return this;
    }

    @Override
    public PositionOutputStream createOrOverwrite(long blockSize) {
      return this;
    }

    @Override
    public boolean supportsBlockSize() {
      return false;
    }

    @Override
    public long defaultBlockSize() {
      return 0;
    }
  }
}
