package io.penstock.stores.iceberg.table;

import io.penstock.spi.failure.BadRowException;
import io.penstock.spi.failure.FatalException;
import io.penstock.spi.failure.Reason;
import io.penstock.spi.row.Value;
import io.penstock.spi.store.Column;
import io.penstock.spi.store.InferredMark;
import io.penstock.spi.store.Layout;
import io.penstock.spi.store.TableName;
import io.penstock.spi.store.TableTraits;
import io.penstock.spi.type.DataType;
import io.penstock.spi.type.Field;
import io.penstock.storage.parquet.RowEncoder;
import io.penstock.storage.partition.PartitionLayout;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;

/** A table with one schema and one partition spec. */
public class IcebergTable implements io.penstock.spi.store.Table {
  private final TableName name;
  private final TableMetadata metadata;
  private final List<Column> columns;

  /** The indexes of the columns that files have: all but those of types that Penstock lacks. */
  private final List<Integer> written;

  public IcebergTable(TableName name, TableMetadata metadata) {
    requireWritable(name, metadata);
    this.name = name;
    this.metadata = metadata;
    List<NestedField> fields = metadata.schema().columns();
    this.columns = fields.stream().map(this::columnOf).toList();
    this.written =
        IntStream.range(0, fields.size())
            .filter(i -> IcebergTypes.dataTypeOf(fields.get(i).type()) != null)
            .boxed()
            .toList();
  }

  @Override
  public TableName name() {
    return name;
  }

  @Override
  public List<Column> columns() {
    return columns;
  }

  @Override
  public TableTraits traits() {
    return TableTraits.of(TableTraits.Trait.TEXT_HOLDS_NUL, TableTraits.Trait.WIDENS_ALL_KINDS);
  }

  @Override
  public List<Integer> primaryKey() {
    return IntStream.range(0, columns.size())
        .filter(i -> schema().identifierFieldIds().contains(fieldId(i)))
        .boxed()
        .toList();
  }

  /** An inferred column would have to become text, or a decimal of another scale. */
  @Override
  public boolean mayWiden(int column) {
    return !columns.get(column).inferred() && written.contains(column);
  }

  @Override
  public boolean mayWidenTo(int column, DataType type) {
    return !Promotions.towards(metadata, fieldId(column), type).isEmpty();
  }

  @Override
  public Layout layout(List<Integer> columnIndexes) {
    int[] slots = written.stream().mapToInt(Integer::intValue).toArray();
    Layout whole =
        new PartitionLayout<>(
            this, new Partitioner(spec())::partitionOf, new RowEncoder(fileFields(), slots));
    return columnIndexes.size() == columns.size() && written.size() == columns.size()
        ? whole
        : new CompletingLayout(this, columnIndexes, whole);
  }

  /** It tells this table from a later one of the same name. */
  public String uuid() {
    return metadata.uuid();
  }

  public Schema schema() {
    return metadata.schema();
  }

  public PartitionSpec spec() {
    return metadata.spec();
  }

  public int fieldId(int column) {
    return schema().columns().get(column).fieldId();
  }

  /** Whether files have this column. If not, its value must be null. */
  public boolean isWritten(int column) {
    return written.contains(column);
  }

  /** Rejects any other value for a column that files lack. */
  public void requireNull(int column, Value value) {
    if (!value.isMissing()) {
      NestedField field = schema().columns().get(column);
      throw new BadRowException(
          field.name(), Reason.plain("Penstock cannot write values of the type " + field.type()));
    }
  }

  /** The columns that files have. */
  public List<Field> fileFields() {
    return written.stream()
        .map(columns::get)
        .map(column -> new Field(column.name(), column.type(), column.nullable()))
        .toList();
  }

  /** The same, with their field ids. */
  public Schema fileSchema() {
    return new Schema(written.stream().map(schema().columns()::get).toList());
  }

  /** What the column holds in a new row that lacks it: its write default, or else null. */
  public Value defaultOf(int column) {
    return Defaults.of(schema().columns().get(column), columns.get(column).type());
  }

  /** Whether both describe the same table, schema and partition spec, under whatever names. */
  public boolean hasLayoutOf(IcebergTable other) {
    return uuid().equals(other.uuid())
        && schema().schemaId() == other.schema().schemaId()
        && spec().specId() == other.spec().specId();
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof IcebergTable table && name.equals(table.name) && hasLayoutOf(table);
  }

  @Override
  public int hashCode() {
    return Objects.hash(name, schema().schemaId(), spec().specId());
  }

  private Column columnOf(NestedField field) {
    DataType type = IcebergTypes.dataTypeOf(field.type());
    if (type == null && (field.isRequired() || field.writeDefault() != null)) {
      throw new FatalException(
          "Column %s of table %s has the type %s, which Penstock cannot write. Make the column optional, with no default."
              .formatted(field.name(), name, field.type()));
    }
    return new Column(
        field.name(),
        type == null ? DataType.TEXT : type,
        field.isOptional(),
        field.writeDefault() == null ? Column.Fill.NONE : Column.Fill.DEFAULT,
        InferredMark.isIn(field.doc()));
  }

  private static void requireWritable(TableName name, TableMetadata metadata) {
    int version = metadata.formatVersion();
    if (version != 2 && version != 3) {
      throw new FatalException(
          "Table %s has format version %s, and Penstock writes versions 2 and 3.%s"
              .formatted(
                  name,
                  version,
                  version == 1
                      ? " Set its property format-version to 2, which rewrites no data."
                      : ""));
    }
    if (metadata.properties().containsKey("encryption.key-id")) {
      throw new FatalException(
          "Table "
              + name
              + " is encrypted, and Penstock cannot write encrypted files. Use the storage's own encryption instead.");
    }
    Partitioner.requireKnown(name, metadata.spec());
  }
}
