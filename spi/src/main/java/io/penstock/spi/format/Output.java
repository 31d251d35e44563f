package io.penstock.spi.format;

import io.penstock.spi.type.Field;
import io.penstock.spi.type.TypeName;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a {@link RowWriter} writes: the keys or the values of one topic.
 *
 * @param typeName the name of the whole record, if not the format's choice
 * @param contents one for each field
 */
public record Output(
    String topic,
    boolean isKey,
    @Nullable TypeName typeName,
    List<Field> fields,
    List<Content> contents) {
  /** Flat rows, whose fields are in these slots. */
  public Output(String topic, boolean isKey, List<Field> fields, List<Integer> slots) {
    this(topic, isKey, null, fields, Content.slots(slots));
  }

  /** The slots of flat rows. */
  public int[] slotArray() {
    return contents.stream().mapToInt(content -> ((Content.Slot) content).index()).toArray();
  }
}
