package io.penstock.spi.json;

import io.penstock.spi.row.UnreadText;
import io.penstock.spi.row.Value;
import java.util.Arrays;

/** A list or map that a cursor has checked and skipped, at some depth of its record. */
record SkippedJson(int depth, boolean isCompact) implements UnreadText {
  /** Text is skipped once for each level above it that is read later, so few levels may do it. */
  static final int MAX_DEPTH = 3;

  private static final SkippedJson[] ALL = new SkippedJson[2 * (MAX_DEPTH + 1)];

  static {
    Arrays.setAll(ALL, i -> new SkippedJson(i / 2, i % 2 == 1));
  }

  static SkippedJson of(int depth, boolean isCompact) {
    return ALL[2 * depth + (isCompact ? 1 : 0)];
  }

  @Override
  public void readInto(Value value) {
    JsonCursor cursor = new JsonCursor();
    cursor.reset(value.bytes(), value.offset(), value.length());
    cursor.readChildren(value, depth);
  }
}
