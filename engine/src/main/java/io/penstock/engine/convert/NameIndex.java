package io.penstock.engine.convert;

import io.penstock.spi.row.Value;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Finds a slice among fixed names without decoding it. */
final class NameIndex {
  private static final int MAX_LISTED = 10;

  private final List<String> names;
  private final Map<ByteBuffer, Integer> indexes = new HashMap<>();

  NameIndex(List<String> names) {
    this.names = names;
    for (int i = 0; i < names.size(); i++) {
      indexes.put(ByteBuffer.wrap(names.get(i).getBytes(StandardCharsets.UTF_8)), i);
    }
  }

  /** The index of the name that the slice spells exactly, or -1. */
  int indexOf(Value slice) {
    return indexes.getOrDefault(ByteBuffer.wrap(slice.bytes(), slice.offset(), slice.length()), -1);
  }

  /** The first few, for a message. */
  @Override
  public String toString() {
    return names.stream()
        .limit(MAX_LISTED)
        .collect(Collectors.joining(", ", "(", names.size() > MAX_LISTED ? ", ...)" : ")"));
  }
}
