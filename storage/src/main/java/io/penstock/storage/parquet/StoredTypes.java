package io.penstock.storage.parquet;

import io.penstock.spi.type.DataType;
import io.penstock.spi.type.Field;
import io.penstock.spi.type.TypeKind;
import java.math.BigInteger;
import java.util.List;
import org.apache.parquet.schema.GroupType;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.TimeUnit;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.apache.parquet.schema.Type;
import org.apache.parquet.schema.Types;
import org.jspecify.annotations.Nullable;

/** The types that our files have, and how Parquet spells them. */
public final class StoredTypes {
  /** What a decimal of no declared size becomes. */
  public static final DataType UNBOUNDED_DECIMAL = DataType.decimal(38, 18);

  private static final List<String> FIXED = List.of("fixed");

  private StoredTypes() {}

  /** Binary values that all have this length, and are stored without it. */
  public static DataType fixedBytes(int length) {
    return new DataType(TypeKind.BYTES, length, 0, List.of(), FIXED);
  }

  /** The type of a new column for such values. Whatever can be null is allowed to be. */
  public static DataType forNewColumn(DataType type) {
    return switch (type.kind()) {
      case INT, UINT -> {
        if (type.size() > Long.SIZE) {
          yield DataType.decimal((int) Math.ceil(type.size() * Math.log10(2)), 0);
        }
        int bits = Math.max(Byte.SIZE, Integer.highestOneBit(type.size() - 1) << 1);
        yield type.kind() == TypeKind.INT ? DataType.signed(bits) : DataType.unsigned(bits);
      }
      case DECIMAL ->
          type.size() == DataType.UNBOUNDED
              ? UNBOUNDED_DECIMAL
              : DataType.decimal(
                  Math.max(type.size() - Math.min(type.scale(), 0), type.scale()),
                  Math.max(type.scale(), 0));
      // Parquet's interval has no sign, and an enum's labels would have to be kept up by hand.
      case TEXT, ENUM, INTERVAL -> DataType.TEXT;
      case BYTES -> DataType.BYTES;
      case LIST, ARRAY -> DataType.list(forNewColumn(type.element()), true);
      case MAP ->
          DataType.map(
              forNewColumn(type.element()), forNewColumn(type.fields().get(1).type()), true);
      case STRUCT ->
          type.fields().isEmpty()
              ? DataType.JSON
              : DataType.struct(type.fields().stream().map(StoredTypes::forNewColumn).toList());
      default -> type;
    };
  }

  public static Field forNewColumn(Field field) {
    return new Field(field.name(), forNewColumn(field.type()), true, field.inferred());
  }

  static MessageType schemaOf(List<Field> fields) {
    return new MessageType(
        "row", fields.stream().map(field -> spell(field.name(), field)).toList());
  }

  /** The bytes of a plain value, or 0 if it starts with its length. */
  static int widthOf(DataType type) {
    return switch (type.kind()) {
      case BOOLEAN -> 1;
      case INT, UINT -> type.size() <= Integer.SIZE ? 4 : 8;
      case FLOAT32, DATE -> 4;
      case FLOAT64, TIMESTAMP, INSTANT -> 8;
      case TIME -> type.scale() <= 3 ? 4 : 8;
      case UUID -> 16;
      case BYTES -> type.symbols().equals(FIXED) ? type.size() : 0;
      case DECIMAL ->
          type.size() <= 9
              ? 4
              : type.size() <= 18 ? 8 : BigInteger.TEN.pow(type.size()).bitLength() / Byte.SIZE + 1;
      default -> 0;
    };
  }

  static long ticksPerSecond(DataType time) {
    return switch (unitOf(time)) {
      case MILLIS -> 1_000;
      case MICROS -> 1_000_000;
      case NANOS -> 1_000_000_000;
    };
  }

  private static TimeUnit unitOf(DataType time) {
    return time.scale() <= 3
        ? TimeUnit.MILLIS
        : time.scale() <= 6 ? TimeUnit.MICROS : TimeUnit.NANOS;
  }

  private static Type spell(String name, Field field) {
    DataType type = field.type();
    Type.Repetition repetition =
        field.nullable() ? Type.Repetition.OPTIONAL : Type.Repetition.REQUIRED;
    List<Field> parts = type.fields();
    return switch (type.kind()) {
      case LIST -> Types.list(repetition).element(spell("element", parts.get(0))).named(name);
      case MAP ->
          Types.buildGroup(repetition)
              .as(LogicalTypeAnnotation.mapType())
              .addField(
                  new GroupType(
                      Type.Repetition.REPEATED,
                      "key_value",
                      spell("key", parts.get(0)),
                      spell("value", parts.get(1))))
              .named(name);
      case STRUCT ->
          new GroupType(
              repetition, name, parts.stream().map(part -> spell(part.name(), part)).toList());
      default -> {
        PrimitiveTypeName physical = physicalOf(type);
        yield Types.primitive(physical, repetition)
            .length(physical == PrimitiveTypeName.FIXED_LEN_BYTE_ARRAY ? widthOf(type) : 0)
            .as(logicalOf(type))
            .named(name);
      }
    };
  }

  private static PrimitiveTypeName physicalOf(DataType type) {
    return switch (widthOf(type)) {
      case 0 -> PrimitiveTypeName.BINARY;
      case 1 -> PrimitiveTypeName.BOOLEAN;
      case 4 -> type.kind() == TypeKind.FLOAT32 ? PrimitiveTypeName.FLOAT : PrimitiveTypeName.INT32;
      case 8 ->
          type.kind() == TypeKind.FLOAT64 ? PrimitiveTypeName.DOUBLE : PrimitiveTypeName.INT64;
      default -> PrimitiveTypeName.FIXED_LEN_BYTE_ARRAY;
    };
  }

  private static @Nullable LogicalTypeAnnotation logicalOf(DataType type) {
    return switch (type.kind()) {
      case INT ->
          type.size() < Integer.SIZE ? LogicalTypeAnnotation.intType(type.size(), true) : null;
      case UINT -> LogicalTypeAnnotation.intType(type.size(), false);
      case DECIMAL -> LogicalTypeAnnotation.decimalType(type.scale(), type.size());
      case TEXT, ENUM -> LogicalTypeAnnotation.stringType();
      case JSON -> LogicalTypeAnnotation.jsonType();
      case UUID -> LogicalTypeAnnotation.uuidType();
      case DATE -> LogicalTypeAnnotation.dateType();
      case TIME -> LogicalTypeAnnotation.timeType(false, unitOf(type));
      case TIMESTAMP, INSTANT ->
          LogicalTypeAnnotation.timestampType(type.kind() == TypeKind.INSTANT, unitOf(type));
      default -> null;
    };
  }
}
