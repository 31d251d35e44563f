package io.penstock.spi.json;

import io.penstock.spi.bytes.ByteSink;
import io.penstock.spi.failure.BadRowException;
import io.penstock.spi.row.UnreadText;
import io.penstock.spi.row.Value;
import io.penstock.spi.row.ValueKind;
import java.util.UUID;

/**
 * Writes any value as compact JSON, or as bare text, and loses nothing of it. It belongs to one
 * thread. Faults are thrown as {@link BadRowException}; UTF-8 is not checked.
 */
public final class JsonValueWriter {
  /** Each key inside a key doubles the backslashes. */
  private static final int MAX_KEY_DEPTH = 3;

  private final JsonValueReader embedded = new JsonValueReader();
  private final int keyDepth;

  public JsonValueWriter() {
    this(0);
  }

  private JsonValueWriter(int keyDepth) {
    if (keyDepth > MAX_KEY_DEPTH) {
      throw new BadRowException("map keys are nested more than " + MAX_KEY_DEPTH + " keys deep");
    }
    this.keyDepth = keyDepth;
  }

  /** A member's name in quotes, and its colon. */
  public static byte[] label(byte[] name) {
    ByteSink label = new ByteSink(name.length + 3);
    JsonStrings.quote(name, 0, name.length, label);
    label.putByte(':');
    return label.drain();
  }

  /** Appends JSON. What JSON has no type for, such as a date or NaN, is its bare text in quotes. */
  public void write(Value value, ByteSink out) {
    switch (value.kind()) {
      case TEXT -> JsonStrings.quote(value.bytes(), value.offset(), value.length(), out);
      case LONG -> ScalarText.integer(value.asLong(), out);
      case LIST, MAP -> writeNested(value, out);
      case JSON -> {
        // Unchecked, it could close the container around it and add members of its own.
        embedded.check(value.bytes(), value.offset(), value.length());
        writeBare(value, out);
      }
      case NUMBER -> writeBare(value, out);
      case ABSENT, NULL, BOOLEAN, DECIMAL, BIG_DECIMAL -> ScalarText.write(value, out);
      case FLOAT, DOUBLE -> {
        if (Double.isFinite(value.asDouble())) {
          writeBare(value, out);
        } else {
          writeAsString(value, out);
        }
      }
      case BYTES, DATE, TIME, TIMESTAMP, INSTANT, INTERVAL, UUID -> writeAsString(value, out);
    }
  }

  /**
   * Appends a scalar's text with no quotes or escapes: exact decimals, ISO 8601 times with all
   * their digits, base64 bytes. A list or a map is written as JSON.
   */
  public void writeBare(Value value, ByteSink out) {
    switch (value.kind()) {
      case TEXT, NUMBER, JSON -> out.put(value.bytes(), value.offset(), value.length());
      case LIST, MAP -> write(value, out);
      default -> ScalarText.write(value, out);
    }
  }

  private void writeNested(Value value, ByteSink out) {
    UnreadText unread = value.unread();
    if (unread != null && unread.isCompact()) {
      out.put(value.bytes(), value.offset(), value.length());
    } else if (unread != null) {
      embedded.compact(value.bytes(), value.offset(), value.length(), out);
    } else if (value.kind() == ValueKind.LIST) {
      writeList(value, out);
    } else {
      writeMap(value, out);
    }
  }

  private void writeList(Value list, ByteSink out) {
    out.putByte('[');
    for (int i = 0; i < list.size(); i++) {
      if (i > 0) {
        out.putByte(',');
      }
      write(list.child(i), out);
    }
    out.putByte(']');
  }

  private void writeMap(Value map, ByteSink out) {
    out.putByte('{');
    for (int i = 0; i < map.size(); i += 2) {
      if (i > 0) {
        out.putByte(',');
      }
      writeAsString(map.child(i), out);
      out.putByte(':');
      write(map.child(i + 1), out);
    }
    out.putByte('}');
  }

  private void writeAsString(Value value, ByteSink out) {
    switch (value.kind()) {
      case TEXT, JSON -> JsonStrings.quote(value.bytes(), value.offset(), value.length(), out);
      case LIST, MAP -> {
        ByteSink json = new ByteSink(64);
        new JsonValueWriter(keyDepth + 1).write(value, json);
        JsonStrings.quote(json.array(), 0, json.size(), out);
      }
      default -> {
        out.putByte('"');
        writeBare(value, out);
        out.putByte('"');
      }
    }
  }
}
