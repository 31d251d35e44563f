package io.penstock.formats.protobuf;

import com.squareup.wire.schema.Location;
import com.squareup.wire.schema.internal.parser.MessageElement;
import com.squareup.wire.schema.internal.parser.ProtoParser;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The numbers of exported columns. Consumers with generated classes know a field by its number
 * alone, so a column keeps the one that it has in the subject's newest schema, and the number of a
 * dropped column is never used again.
 *
 * @param highest the highest number that any version has used
 */
record FieldNumbers(List<Integer> ofFields, int highest) {
  /** For the schema's first message, which is that of the whole record. */
  static FieldNumbers of(List<String> names, @Nullable String newestSchema) {
    return of(names, newestSchema, null);
  }

  static FieldNumbers of(
      List<String> names, @Nullable String newestSchema, @Nullable String messageName) {
    Map<String, Integer> earlier = new HashMap<>();
    int highest = 0;
    MessageElement message = newestSchema == null ? null : message(newestSchema, messageName);
    if (message != null) {
      message.getFields().forEach(field -> earlier.put(field.getName(), field.getTag()));
      highest =
          Stream.concat(
                  earlier.values().stream(),
                  message.getReserveds().stream().flatMap(each -> each.getValues().stream()))
              .mapToInt(value -> value instanceof Integer number ? number : 0)
              .max()
              .orElse(0);
    }
    List<Integer> numbers = new ArrayList<>();
    for (String name : names) {
      numbers.add(earlier.containsKey(name) ? earlier.get(name) : ++highest);
    }
    return new FieldNumbers(numbers, highest);
  }

  static FieldNumbers inOrder(int count) {
    return new FieldNumbers(IntStream.rangeClosed(1, count).boxed().toList(), count);
  }

  /** The highest number if its column is gone. New ones start after it, so the others are safe. */
  boolean reservesHighest() {
    return highest > 0 && !ofFields.contains(highest);
  }

  /** The message of that name, or with no name the first. */
  private static @Nullable MessageElement message(String text, @Nullable String name) {
    try {
      return ProtoParser.Companion.parse(Location.get(""), text).getTypes().stream()
          .filter(MessageElement.class::isInstance)
          .map(MessageElement.class::cast)
          .filter(message -> name == null || message.getName().equals(name))
          .findFirst()
          .orElse(null);
    } catch (IllegalStateException writtenByAnother) {
      return null;
    }
  }
}
