package io.penstock.spi.json;

import io.penstock.spi.bytes.ByteSink;
import io.penstock.spi.row.Value;

/**
 * Reads whole JSON documents. It belongs to one thread. Faults are thrown as {@link
 * io.penstock.spi.failure.BadRowException}; UTF-8 is not checked.
 */
public final class JsonValueReader {
  private final JsonCursor cursor = new JsonCursor();
  private final Value string = new Value();

  /**
   * Objects become a MAP with TEXT keys, repeated ones included. Integers that fit become a LONG,
   * and every other number, {@code -0} too, a NUMBER. The result points into the input, which may
   * be {@code into}'s own slice or buffer.
   */
  public void read(byte[] utf8, int offset, int length, Value into) {
    cursor.reset(utf8, offset, length);
    cursor.readValue(into, 0);
    cursor.expectEnd();
  }

  /** Copies a document that has been checked, with the spacing and escapes that a writer uses. */
  void compact(byte[] utf8, int offset, int length, ByteSink out) {
    cursor.reset(utf8, offset, length);
    for (int next = cursor.peek(); next != JsonCursor.END; next = cursor.peek()) {
      if (next == '"') {
        cursor.readValue(string, 0);
        JsonStrings.quote(string.bytes(), string.offset(), string.length(), out);
      } else {
        out.putByte(next);
        cursor.moveTo(cursor.position() + 1);
      }
    }
  }

  /** Checks grammar and depth as {@link #read} does, and builds nothing. */
  public void check(byte[] utf8, int offset, int length) {
    cursor.reset(utf8, offset, length);
    cursor.skipValue(Value.MAX_DEPTH);
    cursor.expectEnd();
  }
}
