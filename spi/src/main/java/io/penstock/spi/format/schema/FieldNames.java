package io.penstock.spi.format.schema;

import io.penstock.spi.failure.BadRowException;
import io.penstock.spi.json.JsonCursor;
import io.penstock.spi.json.JsonValueWriter;
import io.penstock.spi.row.Value;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Numbers field names. Records mostly repeat their order, so it guesses that a name is followed by
 * the one that followed it last time, and a right guess costs one comparison of bytes. It belongs
 * to one thread.
 */
public final class FieldNames {
  /** An unknown name, and also the place before a record's first field. */
  public static final int NONE = -1;

  private static final int MAX_NAME_BYTES = 1024;
  private static final int MAX_BYTES_OF_CHAR = 3;

  private final List<String> names = new ArrayList<>();
  private final Map<String, Integer> indexes = new HashMap<>();
  private byte[][] utf8 = new byte[16][];

  /** Each name as compact JSON has it before its value. */
  private byte[][] labels = new byte[utf8.length][];

  private int[] followers = new int[utf8.length + 1];

  public FieldNames(List<String> initial) {
    initial.forEach(this::add);
  }

  /** Decodes a name, refusing bytes that are not UTF-8. */
  public static String decode(Value name) {
    String text = name.asString();
    if (text.indexOf(0xFFFD) >= 0 && !name.sliceEquals(text.getBytes(StandardCharsets.UTF_8))) {
      throw new BadRowException("a field name is not valid UTF-8");
    }
    return text;
  }

  public static BadRowException repeated(String name) {
    return new BadRowException(name, "the record has this field twice");
  }

  public static void checkLength(String name) {
    if (name.length() > MAX_NAME_BYTES / MAX_BYTES_OF_CHAR
        && name.getBytes(StandardCharsets.UTF_8).length > MAX_NAME_BYTES) {
      throw new BadRowException("a field name is longer than " + MAX_NAME_BYTES + " bytes");
    }
  }

  public List<String> list() {
    return names;
  }

  public int indexOf(String name) {
    return indexes.getOrDefault(name, NONE);
  }

  /** Finds a TEXT name that came after the field {@code previous}. */
  public int indexOf(Value name, int previous) {
    int guess = followers[previous + 1];
    if (guess < names.size() && name.sliceEquals(utf8[guess])) {
      return guess;
    }
    return lookUp(decode(name), previous);
  }

  /** Finds a name that came after the field {@code previous}. */
  public int indexOf(String name, int previous) {
    int guess = followers[previous + 1];
    return guess < names.size() && name.equals(names.get(guess)) ? guess : lookUp(name, previous);
  }

  private int lookUp(String name, int previous) {
    int index = indexOf(name);
    if (index != NONE) {
      followers[previous + 1] = index;
    }
    return index;
  }

  /**
   * Takes the likely name after the field {@code previous} if it comes next, without parsing it.
   */
  public int takeLikely(JsonCursor json, int previous) {
    int guess = followers[previous + 1];
    return guess < names.size() && json.take(labels[guess]) ? guess : NONE;
  }

  /** Adds a new name and returns its index. */
  public int add(String name) {
    checkLength(name);
    byte[] bytes = name.getBytes(StandardCharsets.UTF_8);
    int index = names.size();
    if (indexes.putIfAbsent(name, index) != null) {
      throw repeated(name);
    }
    if (index == utf8.length) {
      utf8 = Arrays.copyOf(utf8, 2 * index);
      labels = Arrays.copyOf(labels, 2 * index);
      followers = Arrays.copyOf(followers, 2 * index + 1);
    }
    names.add(name);
    utf8[index] = bytes;
    labels[index] = JsonValueWriter.label(bytes);
    followers[index + 1] = index + 1;
    return index;
  }
}
