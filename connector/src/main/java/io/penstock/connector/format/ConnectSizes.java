package io.penstock.connector.format;

import io.penstock.spi.row.Value;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import org.apache.kafka.connect.data.Field;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.Struct;
import org.jspecify.annotations.Nullable;

/** Estimates the heap that a record's key or value retains. Schemas count as shared. */
public final class ConnectSizes {
  private static final int REFERENCE = 4;
  private static final int ARRAY = 16;
  private static final int SMALL_OBJECT = 24;
  private static final int MAP_ENTRY = 40;

  private ConnectSizes() {}

  public static long estimate(@Nullable Object value) {
    return estimate(value, 0);
  }

  /** Final classes come first: a failed test for an interface is the slow kind. */
  private static long estimate(@Nullable Object value, int depth) {
    if (value == null || value instanceof Boolean) {
      return 0;
    } else if (value instanceof byte[] bytes) {
      return ARRAY + (long) bytes.length;
    } else if (value instanceof String text) {
      // Only a scan could tell whether it is stored with one byte a character.
      return SMALL_OBJECT + ARRAY + 2L * text.length();
    } else if (value instanceof BigDecimal decimal) {
      return 4L * SMALL_OBJECT + decimal.precision() / 2;
    } else if (value instanceof Number || value instanceof java.util.Date) {
      return SMALL_OBJECT;
    }
    // Deeper values are refused when they are read.
    return depth > Value.MAX_DEPTH ? SMALL_OBJECT : container(value, depth + 1);
  }

  private static long container(Object value, int depth) {
    long size = SMALL_OBJECT + ARRAY;
    if (value instanceof Struct struct) {
      List<Field> fields = struct.schema().fields();
      for (int i = 0; i < fields.size(); i++) {
        Field field = fields.get(i);
        // Not looking at a number saves a miss in the cache.
        size +=
            REFERENCE
                + (isNumber(field.schema().type())
                    ? SMALL_OBJECT
                    : estimate(struct.get(field), depth));
      }
    } else if (value instanceof ByteBuffer buffer) {
      size += SMALL_OBJECT + (long) buffer.capacity();
    } else if (value instanceof Map<?, ?> map) {
      for (Map.Entry<?, ?> entry : map.entrySet()) {
        size += MAP_ENTRY + estimate(entry.getKey(), depth) + estimate(entry.getValue(), depth);
      }
    } else if (value instanceof Collection<?> elements) {
      for (Object element : elements) {
        size += REFERENCE + estimate(element, depth);
      }
    }
    return size;
  }

  private static boolean isNumber(Schema.Type type) {
    return type == Schema.Type.INT32 || type == Schema.Type.INT64 || type == Schema.Type.FLOAT64;
  }
}
