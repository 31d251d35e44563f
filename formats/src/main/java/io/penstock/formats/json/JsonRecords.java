package io.penstock.formats.json;

import io.penstock.spi.format.MessageBytes;
import io.penstock.spi.format.Payload;
import io.penstock.spi.json.JsonCursor;
import io.penstock.spi.row.Value;

/**
 * Steps through the records of a message: one object, an array of objects, or several of either in
 * a row. The caller reads each record from the cursor. It belongs to one thread.
 */
final class JsonRecords {
  private final JsonCursor json;
  private final Value message = new Value();
  private boolean inArray;

  JsonRecords(JsonCursor json) {
    this.json = json;
  }

  /** Points the cursor at the start of a message. */
  void open(Payload payload) {
    MessageBytes.text(payload, JsonFormatProvider.NAME, message);
    json.reset(message.bytes(), message.offset(), message.length());
    inArray = false;
  }

  /** Moves to the first record. Only empty arrays have none. */
  boolean first() {
    while (json.take('[')) {
      if (!json.take(']')) {
        inArray = true;
        return true;
      }
      if (!hasMoreValues()) {
        return false;
      }
    }
    return true;
  }

  /**
   * Moves on from the end of a record. Call it before handing that record over, so that a record
   * with garbage after it has no effect.
   */
  boolean next() {
    if (inArray) {
      if (json.hasMore(']')) {
        return true;
      }
      inArray = false;
    }
    return hasMoreValues() && first();
  }

  /** Skips the list at the cursor quickly. The caller must read it later to check it. */
  void skipList() {
    int end = JsonLists.endOf(json.text(), json.position(), message.offset() + message.length());
    if (end == JsonLists.UNCLOSED) {
      json.skipValue(Value.MAX_DEPTH);
    } else {
      json.moveTo(end);
    }
  }

  private boolean hasMoreValues() {
    int next = json.peek();
    if (next != JsonCursor.END && next != '{' && next != '[') {
      throw json.expected("the end of the text");
    }
    return next != JsonCursor.END;
  }
}
