package io.penstock.stores.iceberg.table;

import io.penstock.spi.type.DataType;
import io.penstock.spi.type.Field;
import io.penstock.storage.parquet.StoredTypes;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntSupplier;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;

/** Maps Iceberg's types to Penstock's, and back. */
public final class IcebergTypes {
  private static final int MICROS = 6;
  private static final int NANOS = 9;
  private static final int WIDEST_DECIMAL = 38;

  private IcebergTypes() {}

  /** Null if it is, or contains, a type that Penstock lacks, such as a variant. */
  public static @Nullable DataType dataTypeOf(Type type) {
    return switch (type.typeId()) {
      case BOOLEAN -> DataType.BOOLEAN;
      case INTEGER -> DataType.INT32;
      case LONG -> DataType.INT64;
      case FLOAT -> DataType.FLOAT32;
      case DOUBLE -> DataType.FLOAT64;
      case DECIMAL ->
          DataType.decimal(
              ((Types.DecimalType) type).precision(), ((Types.DecimalType) type).scale());
      case DATE -> DataType.DATE;
      case TIME -> DataType.time(MICROS);
      case TIMESTAMP -> moment(((Types.TimestampType) type).shouldAdjustToUTC(), MICROS);
      case TIMESTAMP_NANO -> moment(((Types.TimestampNanoType) type).shouldAdjustToUTC(), NANOS);
      case STRING -> DataType.TEXT;
      case UUID -> DataType.UUID;
      case FIXED -> StoredTypes.fixedBytes(((Types.FixedType) type).length());
      case BINARY -> DataType.BYTES;
      case STRUCT, LIST, MAP -> nested(type.asNestedType());
      default -> null;
    };
  }

  /** The type of a new column for such values. Whatever can be null in it is allowed to be. */
  static Type forNewColumn(DataType wanted, int formatVersion, IntSupplier ids) {
    DataType type = StoredTypes.forNewColumn(wanted);
    boolean nanos = type.scale() > MICROS && formatVersion >= 3;
    return switch (type.kind()) {
      case BOOLEAN -> Types.BooleanType.get();
      case INT -> type.size() <= Integer.SIZE ? Types.IntegerType.get() : Types.LongType.get();
      case UINT -> forNewColumn(DataType.signed(type.size() + 1), formatVersion, ids);
      case FLOAT32 -> Types.FloatType.get();
      case FLOAT64 -> Types.DoubleType.get();
      case DECIMAL ->
          type.size() <= WIDEST_DECIMAL
              ? Types.DecimalType.of(type.size(), type.scale())
              : Types.StringType.get();
      case DATE -> Types.DateType.get();
      case TIME -> Types.TimeType.get();
      case TIMESTAMP ->
          nanos ? Types.TimestampNanoType.withoutZone() : Types.TimestampType.withoutZone();
      case INSTANT -> nanos ? Types.TimestampNanoType.withZone() : Types.TimestampType.withZone();
      case UUID -> Types.UUIDType.get();
      case BYTES -> Types.BinaryType.get();
      case TEXT, ENUM, JSON, INTERVAL -> Types.StringType.get();
      case LIST, ARRAY ->
          Types.ListType.ofOptional(
              ids.getAsInt(), forNewColumn(type.element(), formatVersion, ids));
      case MAP ->
          Types.MapType.ofOptional(
              ids.getAsInt(),
              ids.getAsInt(),
              forNewColumn(type.element(), formatVersion, ids),
              forNewColumn(type.fields().get(1).type(), formatVersion, ids));
      case STRUCT ->
          Types.StructType.of(
              type.fields().stream()
                  .map(
                      field ->
                          NestedField.optional(
                              ids.getAsInt(),
                              field.name(),
                              forNewColumn(field.type(), formatVersion, ids)))
                  .toList());
    };
  }

  private static DataType moment(boolean hasZone, int digits) {
    return hasZone ? DataType.instant(digits) : DataType.timestamp(digits);
  }

  private static @Nullable DataType nested(Type.NestedType type) {
    List<Field> parts = new ArrayList<>();
    for (NestedField part : type.fields()) {
      DataType partType = dataTypeOf(part.type());
      if (partType == null) {
        return null;
      }
      Field field = new Field(part.name(), partType, part.isOptional());
      parts.add(
          part.writeDefault() == null
              ? field
              : field.withDefault(Defaults.encoded(part, partType)));
    }
    if (type.isStructType()) {
      return parts.isEmpty() ? null : DataType.struct(parts);
    }
    Field last = parts.get(parts.size() - 1);
    return type.isListType()
        ? DataType.list(last.type(), last.nullable())
        : DataType.map(parts.get(0).type(), last.type(), last.nullable());
  }
}
