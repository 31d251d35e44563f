package io.penstock.core.convert;

import io.penstock.core.bytes.ByteSink;
import io.penstock.core.failure.BadRowException;
import io.penstock.core.failure.Reason;
import io.penstock.core.json.JsonValueReader;
import io.penstock.core.json.JsonValueWriter;
import io.penstock.core.row.Value;
import io.penstock.core.row.ValueKind;

/** Turns a value into JSON text and back, in place. */
final class Json {
  private static final int MAX_KEPT_SCRATCH = 1 << 16;

  private final JsonValueReader reader = new JsonValueReader();
  private final JsonValueWriter writer = new JsonValueWriter();
  private final Cursor text = new Cursor();
  private ByteSink scratch = new ByteSink(0);

  /** Replaces a slice with what its document holds. */
  void expand(Value slice) {
    check(slice);
    reader.read(slice.bytes(), slice.offset(), slice.length(), slice);
  }

  /** Expands text that starts with this bracket, and leaves any other value alone. */
  void expandIfOpens(Value value, char bracket) {
    if (value.kind() == ValueKind.TEXT && isWrittenInJson(value, bracket)) {
      expand(value);
    }
  }

  /** Whether it is a document, or text that starts with this bracket. */
  boolean isWrittenInJson(Value value, char bracket) {
    if (value.kind() != ValueKind.TEXT) {
      return value.kind() == ValueKind.JSON;
    }
    text.open(value);
    return text.peek() == bracket;
  }

  void check(Value slice) {
    try {
      reader.check(slice.bytes(), slice.offset(), slice.length());
    } catch (BadRowException e) {
      throw Rejections.of(slice, Reason.of("is not a JSON document: %s", e.reason()));
    }
  }

  boolean isDocument(Value slice) {
    try {
      reader.check(slice.bytes(), slice.offset(), slice.length());
      return true;
    } catch (BadRowException e) {
      return false;
    }
  }

  /** Replaces a value with its JSON. */
  void makeDocument(Value value) {
    scratch.truncate(0);
    writer.write(value, scratch);
    handOver(ValueKind.JSON, value);
  }

  /** Replaces a value with its readable TEXT. */
  void makeReadable(Value value) {
    scratch.truncate(0);
    writer.writeBare(value, scratch);
    handOver(ValueKind.TEXT, value);
  }

  String readable(Value value) {
    ByteSink out = new ByteSink(32);
    writer.writeBare(value, out);
    return out.text();
  }

  private void handOver(ValueKind kind, Value value) {
    int size = scratch.size();
    if (size > MAX_KEPT_SCRATCH) {
      value.setSlice(kind, scratch.array(), 0, size);
      scratch = new ByteSink(0);
    } else {
      byte[] own = value.buffer(size);
      System.arraycopy(scratch.array(), 0, own, 0, size);
      value.setSlice(kind, own, 0, size);
    }
  }
}
