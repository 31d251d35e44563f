package io.penstock.stores.iceberg.read;

import io.penstock.spi.failure.FatalException;
import io.penstock.spi.row.Value;
import io.penstock.spi.row.ValueKind;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/** Turns the objects in Iceberg's generic records into values. */
public enum RecordValues {
  /** As conversion leaves them for an encoder: a struct is a list of its fields. */
  FOR_WRITING,
  /** As an export takes them: a struct is a map by field name. */
  FOR_EXPORT;

  /** The value shares nothing with the object, which the reader may overwrite. */
  public void set(Type type, @Nullable Object object, Value into) {
    if (object == null) {
      into.setNull();
      return;
    }
    switch (type.typeId()) {
      case BOOLEAN -> into.setBoolean((Boolean) object);
      case INTEGER, LONG -> into.setLong(((Number) object).longValue());
      case FLOAT -> into.setFloat((Float) object);
      case DOUBLE -> into.setDouble(((Number) object).doubleValue());
      case DECIMAL -> into.setDecimal((BigDecimal) object);
      case STRING -> into.setText(object.toString());
      case DATE -> into.setDate(((LocalDate) object).toEpochDay());
      case TIME -> into.setTime(((LocalTime) object).toNanoOfDay());
      case TIMESTAMP, TIMESTAMP_NANO -> setMoment(type, object, into);
      case UUID -> {
        UUID uuid = (UUID) object;
        into.setUuid(uuid.getMostSignificantBits(), uuid.getLeastSignificantBits());
      }
      case FIXED, BINARY -> setBytes(object, into);
      case LIST -> {
        into.setList();
        for (Object element : (List<?>) object) {
          set(type.asListType().elementType(), element, into.addChild());
        }
      }
      case MAP -> {
        into.setMap();
        for (Map.Entry<?, ?> entry : ((Map<?, ?>) object).entrySet()) {
          set(type.asMapType().keyType(), entry.getKey(), into.addChild());
          set(type.asMapType().valueType(), entry.getValue(), into.addChild());
        }
      }
      case STRUCT -> setStruct(type.asStructType(), (StructLike) object, into);
      default -> throw new FatalException("Penstock cannot read Iceberg's type " + type + ".");
    }
  }

  private void setStruct(Types.StructType type, StructLike struct, Value into) {
    if (this == FOR_EXPORT) {
      into.setMap();
    } else {
      into.setList();
    }
    for (int i = 0; i < type.fields().size(); i++) {
      Types.NestedField field = type.fields().get(i);
      if (this == FOR_EXPORT) {
        into.addChild().setText(field.name());
      }
      set(field.type(), struct.get(i, Object.class), into.addChild());
    }
  }

  /** The table's type decides, since a file may hold a date or the other kind of timestamp. */
  private static void setMoment(Type type, Object object, Value into) {
    Instant moment;
    if (object instanceof OffsetDateTime zoned) {
      moment = zoned.toInstant();
    } else if (object instanceof LocalDate date) {
      moment = date.atStartOfDay().toInstant(ZoneOffset.UTC);
    } else {
      moment = ((LocalDateTime) object).toInstant(ZoneOffset.UTC);
    }
    boolean hasZone =
        type instanceof Types.TimestampType micros
            ? micros.shouldAdjustToUTC()
            : ((Types.TimestampNanoType) type).shouldAdjustToUTC();
    into.setMoment(
        hasZone ? ValueKind.INSTANT : ValueKind.TIMESTAMP,
        moment.getEpochSecond(),
        moment.getNano());
  }

  private static void setBytes(Object object, Value into) {
    ByteBuffer bytes =
        object instanceof byte[] array ? ByteBuffer.wrap(array) : ((ByteBuffer) object).duplicate();
    int length = bytes.remaining();
    byte[] copy = into.buffer(length);
    bytes.get(copy, 0, length);
    into.setSlice(ValueKind.BYTES, copy, 0, length);
  }
}
