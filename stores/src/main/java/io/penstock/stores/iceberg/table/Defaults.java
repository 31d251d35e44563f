package io.penstock.stores.iceberg.table;

import io.penstock.spi.bytes.ByteSink;
import io.penstock.spi.failure.FatalException;
import io.penstock.spi.row.Value;
import io.penstock.spi.row.ValueCodec;
import io.penstock.spi.row.ValueKind;
import io.penstock.spi.type.DataType;
import io.penstock.spi.type.TypeKind;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.util.UUID;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.iceberg.util.ByteBuffers;

/** Turns a column's write default into the value that a record would have given. */
final class Defaults {
  private static final long MICROS_PER_SECOND = 1_000_000;
  private static final long NANOS_PER_SECOND = 1_000_000_000;

  private Defaults() {}

  /** The default of a struct's field, in the form that its {@code Field} holds. */
  static ByteBuffer encoded(NestedField field, DataType type) {
    ByteSink bytes = new ByteSink(Long.BYTES);
    ValueCodec.write(of(field, type), bytes);
    return ByteBuffer.wrap(bytes.drain());
  }

  /** It is null for a column that has none. */
  static Value of(NestedField column, DataType type) {
    Value value = new Value();
    Object given = column.writeDefault();
    if (given == null) {
      value.setNull();
      return value;
    }
    switch (type.kind()) {
      case BOOLEAN -> value.setBoolean((Boolean) given);
      case INT -> value.setLong(((Number) given).longValue());
      case FLOAT32 -> value.setFloat((Float) given);
      case FLOAT64 -> value.setDouble((Double) given);
      case DECIMAL -> value.setDecimal(((BigDecimal) given).setScale(type.scale()));
      case DATE -> value.setDate((Integer) given);
      case TIME -> value.setTime((Long) given * (NANOS_PER_SECOND / MICROS_PER_SECOND));
      case TIMESTAMP, INSTANT ->
          value.setTicks(
              type.kind() == TypeKind.INSTANT ? ValueKind.INSTANT : ValueKind.TIMESTAMP,
              (Long) given,
              column.type().typeId() == Type.TypeID.TIMESTAMP
                  ? MICROS_PER_SECOND
                  : NANOS_PER_SECOND);
      case TEXT -> value.setText(given.toString());
      case UUID ->
          value.setUuid(
              ((UUID) given).getMostSignificantBits(), ((UUID) given).getLeastSignificantBits());
      case BYTES -> value.setSlice(ValueKind.BYTES, ByteBuffers.toByteArray((ByteBuffer) given));
      default ->
          throw new FatalException(
              "Penstock cannot write the default of column " + column.name() + ".");
    }
    return value;
  }
}
