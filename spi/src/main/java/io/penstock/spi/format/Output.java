package io.penstock.spi.format;

import io.penstock.spi.type.Field;
import java.util.List;

/**
 * What a {@link RowWriter} writes: the keys or the values of one topic.
 *
 * @param slots where in the row each field is
 */
public record Output(String topic, boolean isKey, List<Field> fields, List<Integer> slots) {
  public int[] slotArray() {
    return slots.stream().mapToInt(Integer::intValue).toArray();
  }
}
