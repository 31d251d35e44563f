package io.penstock.connector.format;

import io.penstock.spi.failure.BadRowException;
import io.penstock.spi.failure.Reason;
import io.penstock.spi.format.schema.LogicalType;
import io.penstock.spi.format.schema.SourceType;
import io.penstock.spi.format.schema.SourceType.Form;
import io.penstock.spi.format.schema.UnionValues;
import io.penstock.spi.row.Value;
import io.penstock.spi.row.ValueKind;
import io.penstock.spi.type.DataType;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.Collection;
import java.util.Date;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.connect.data.Struct;
import org.jspecify.annotations.Nullable;

/**
 * Reads Connect's objects by their classes. A schema, where there is one, only adds what they stand
 * for, so an object that contradicts it is never misread.
 */
final class ConnectValues {
  private static final long MILLIS_PER_DAY = TimeUnit.DAYS.toMillis(1);
  private static final LogicalType INSTANT =
      LogicalType.of(LogicalType.Encoding.INSTANT_MILLIS, DataType.instant(3));

  private final ConnectPlans plans;
  private final ReplacedNulls replacedNulls;
  private final UnionValues unions = new UnionValues();

  ConnectValues(ConnectPlans plans, ReplacedNulls replacedNulls) {
    this.plans = plans;
    this.replacedNulls = replacedNulls;
  }

  void readField(String field, @Nullable SourceType type, @Nullable Object value, Value into) {
    try {
      read(field, type, value, into, 1);
    } catch (BadRowException e) {
      throw e.inColumn(field);
    }
  }

  private void read(
      String field, @Nullable SourceType type, @Nullable Object value, Value into, int depth) {
    if (value == null) {
      into.setNull();
      return;
    }
    LogicalType logical = null;
    if (type != null) {
      logical = type.logical();
      if (type.fallback() != null) {
        replacedNulls.check(type, value, field);
      }
    }
    if (value instanceof Date date) {
      readDate(date, logical, into);
      return;
    }
    if (!readScalar(value, into)) {
      readNested(field, type, value, into, depth);
    }
    if (logical != null && type != null && into.kind() == plainKind(type.form())) {
      logical.apply(into);
    }
  }

  private static boolean readScalar(Object value, Value into) {
    if (value instanceof String text) {
      into.setText(text);
    } else if (value instanceof Long number) {
      into.setLong(number);
    } else if (value instanceof Integer number) {
      into.setLong(number);
    } else if (value instanceof Double number) {
      into.setDouble(number);
    } else if (value instanceof Boolean flag) {
      into.setBoolean(flag);
    } else if (value instanceof BigDecimal number) {
      into.setDecimal(number);
    } else if (value instanceof Float number) {
      into.setFloat(number);
    } else if (value instanceof Short || value instanceof Byte) {
      into.setLong(((Number) value).longValue());
    } else if (value instanceof byte[] bytes) {
      into.setSlice(ValueKind.BYTES, bytes);
    } else if (value instanceof ByteBuffer buffer) {
      byte[] copy = into.buffer(buffer.remaining());
      buffer.get(buffer.position(), copy, 0, buffer.remaining());
      into.setSlice(ValueKind.BYTES, copy, 0, buffer.remaining());
    } else if (value instanceof BigInteger number) {
      into.setDecimal(new BigDecimal(number));
    } else {
      return false;
    }
    return true;
  }

  @SuppressWarnings(
      "JavaUtilDate") // Connect's API uses it; only its count of milliseconds is read.
  private static void readDate(Date date, @Nullable LogicalType logical, Value into) {
    long millis = date.getTime();
    LogicalType.Encoding encoding = logical == null ? INSTANT.encoding() : logical.encoding();
    switch (encoding) {
      case DAYS -> {
        if (millis % MILLIS_PER_DAY != 0) {
          throw new BadRowException("a Connect date is not at midnight UTC");
        }
        into.setDate(millis / MILLIS_PER_DAY);
      }
      case TIME_MILLIS -> into.setTime(TimeUnit.MILLISECONDS.toNanos(millis));
      default -> {
        into.setLong(millis);
        INSTANT.apply(into);
      }
    }
  }

  private void readNested(
      String field, @Nullable SourceType type, Object value, Value into, int depth) {
    if (depth >= Value.MAX_DEPTH) {
      throw Value.tooDeep();
    }
    if (value instanceof Struct struct) {
      readStruct(field, struct, into, depth);
    } else if (value instanceof Collection<?> elements) {
      SourceType element = childOf(type, Form.ARRAY, 0);
      into.setList();
      for (Object each : elements) {
        read(field, element, each, into.addChild(), depth + 1);
      }
    } else if (value instanceof Map<?, ?> map) {
      into.setMap();
      for (Map.Entry<?, ?> entry : map.entrySet()) {
        read(field, childOf(type, Form.MAP, 0), entry.getKey(), into.addChild(), depth + 1);
        read(field, childOf(type, Form.MAP, 1), entry.getValue(), into.addChild(), depth + 1);
      }
    } else {
      throw new BadRowException(
          Reason.plain("a " + value.getClass().getName() + " is not a Connect value"));
    }
  }

  private void readStruct(String field, Struct struct, Value into, int depth) {
    ConnectPlan plan = plans.of(struct.schema());
    SourceType type = plan.type();
    if (type.form() == Form.UNION) {
      readUnion(field, plan, struct, into, depth);
      return;
    }
    into.setMap();
    for (int i = 0; i < type.childCount(); i++) {
      type.name(i, into.addChild());
      read(field, type.child(i), plan.valueOf(struct, i), into.addChild(), depth + 1);
    }
    LogicalType logical = type.logical();
    if (logical != null) {
      logical.apply(into);
    }
  }

  private void readUnion(String field, ConnectPlan plan, Struct struct, Value into, int depth) {
    SourceType union = plan.type();
    into.setNull();
    for (int i = 0; i < union.childCount(); i++) {
      Object branch = plan.valueOf(struct, i);
      if (branch != null) {
        if (!into.isMissing()) {
          throw new BadRowException("a union has more than one branch set");
        }
        read(field, union.child(i), branch, unions.open(union, i, into), depth + 1);
      }
    }
    if (union.isMixed()) {
      unions.close(into);
    }
  }

  private static @Nullable SourceType childOf(@Nullable SourceType type, Form form, int index) {
    return type != null && type.form() == form ? type.child(index) : null;
  }

  /** The kind that a scalar logical type of this form starts from. */
  private static ValueKind plainKind(Form form) {
    return switch (form) {
      case STRING -> ValueKind.TEXT;
      case BYTES -> ValueKind.BYTES;
      case INT32, INT64 -> ValueKind.LONG;
      default -> ValueKind.ABSENT;
    };
  }
}
