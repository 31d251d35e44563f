package io.penstock.storage.parquet;

import io.penstock.spi.row.Value;
import io.penstock.spi.type.DataType;
import io.penstock.spi.type.Field;
import io.penstock.spi.type.TypeKind;
import java.util.List;
import org.apache.parquet.schema.GroupType;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.DateLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.DecimalLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.EnumLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.Float16LogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.IntLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.IntervalLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.JsonLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.ListLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.MapKeyValueTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.MapLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.StringLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.TimeLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.TimestampLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.UUIDLogicalTypeAnnotation;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.parquet.schema.Type;
import org.jspecify.annotations.Nullable;

/** Maps the types of any Parquet file to ours, the older layouts of lists and maps included. */
final class FileTypes {
  private FileTypes() {}

  static List<Field> fieldsOf(GroupType group) {
    return fieldsOf(group, 0);
  }

  /** The element of a list, or null if the repeated field is itself the element. */
  static @Nullable Type wrappedElement(GroupType list) {
    Type repeated = list.getType(0);
    boolean wraps =
        !repeated.isPrimitive()
            && repeated.asGroupType().getFieldCount() == 1
            && !repeated.asGroupType().getType(0).isRepetition(Type.Repetition.REPEATED)
            && !repeated.getName().equals("array")
            && !repeated.getName().equals(list.getName() + "_tuple");
    return wraps ? repeated.asGroupType().getType(0) : null;
  }

  static TypeKind kindOf(GroupType group) {
    LogicalTypeAnnotation logical = group.getLogicalTypeAnnotation();
    if (logical instanceof MapLogicalTypeAnnotation
        || logical instanceof MapKeyValueTypeAnnotation) {
      // A map with no values is a set, which loads as the list of its keys.
      return group.getType(0).asGroupType().getFieldCount() == 1 ? TypeKind.LIST : TypeKind.MAP;
    }
    if (logical != null && !(logical instanceof ListLogicalTypeAnnotation)) {
      throw new IllegalArgumentException("column " + group.getName() + " has the type " + logical);
    }
    return logical == null ? TypeKind.STRUCT : TypeKind.LIST;
  }

  static DataType scalarOf(PrimitiveType type) {
    LogicalTypeAnnotation logical = type.getLogicalTypeAnnotation();
    if (logical instanceof IntLogicalTypeAnnotation integer) {
      return integer.isSigned()
          ? DataType.signed(integer.getBitWidth())
          : DataType.unsigned(integer.getBitWidth());
    } else if (logical instanceof DecimalLogicalTypeAnnotation decimal) {
      return DataType.decimal(decimal.getPrecision(), decimal.getScale());
    } else if (logical instanceof TimeLogicalTypeAnnotation time) {
      return DataType.time(digitsOf(time.getUnit()));
    } else if (logical instanceof TimestampLogicalTypeAnnotation stamp) {
      int digits = digitsOf(stamp.getUnit());
      return stamp.isAdjustedToUTC() ? DataType.instant(digits) : DataType.timestamp(digits);
    } else if (logical instanceof DateLogicalTypeAnnotation) {
      return DataType.DATE;
    } else if (logical instanceof StringLogicalTypeAnnotation
        || logical instanceof EnumLogicalTypeAnnotation) {
      return DataType.TEXT;
    } else if (logical instanceof JsonLogicalTypeAnnotation) {
      return DataType.JSON;
    } else if (logical instanceof UUIDLogicalTypeAnnotation) {
      return DataType.UUID;
    } else if (logical instanceof IntervalLogicalTypeAnnotation) {
      return DataType.interval(3);
    } else if (logical instanceof Float16LogicalTypeAnnotation) {
      return DataType.FLOAT32;
    }
    return switch (type.getPrimitiveTypeName()) {
      case BOOLEAN -> DataType.BOOLEAN;
      case INT32 -> DataType.INT32;
      case INT64 -> DataType.INT64;
      case FLOAT -> DataType.FLOAT32;
      case DOUBLE -> DataType.FLOAT64;
      case INT96 -> DataType.instant(9);
      case BINARY, FIXED_LEN_BYTE_ARRAY -> DataType.BYTES;
    };
  }

  private static List<Field> fieldsOf(GroupType group, int depth) {
    return group.getFields().stream().map(type -> fieldOf(type, depth)).toList();
  }

  private static Field fieldOf(Type type, int depth) {
    DataType one = typeOf(type, depth);
    return new Field(
        type.getName(),
        type.isRepetition(Type.Repetition.REPEATED) ? DataType.list(one, false) : one,
        type.isRepetition(Type.Repetition.OPTIONAL));
  }

  private static DataType typeOf(Type type, int depth) {
    if (type.isPrimitive()) {
      return scalarOf(type.asPrimitiveType());
    }
    if (depth > Value.MAX_DEPTH) {
      throw Value.tooDeep();
    }
    GroupType group = type.asGroupType();
    return switch (kindOf(group)) {
      case LIST -> {
        Type element = wrappedElement(group);
        yield element == null
            ? DataType.list(typeOf(group.getType(0), depth + 1), false)
            : DataType.list(
                typeOf(element, depth + 1), element.isRepetition(Type.Repetition.OPTIONAL));
      }
      case MAP -> {
        List<Field> entry = fieldsOf(group.getType(0).asGroupType(), depth + 1);
        yield DataType.map(entry.get(0).type(), entry.get(1).type(), entry.get(1).nullable());
      }
      default -> DataType.struct(fieldsOf(group, depth + 1));
    };
  }

  private static int digitsOf(LogicalTypeAnnotation.TimeUnit unit) {
    return switch (unit) {
      case MILLIS -> 3;
      case MICROS -> 6;
      case NANOS -> 9;
    };
  }
}
