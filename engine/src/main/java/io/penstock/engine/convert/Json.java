package io.penstock.engine.convert;

import io.penstock.spi.bytes.ByteSink;
import io.penstock.spi.failure.BadRowException;
import io.penstock.spi.failure.Reason;
import io.penstock.spi.json.JsonValueReader;
import io.penstock.spi.json.JsonValueWriter;
import io.penstock.spi.row.Value;
import io.penstock.spi.row.ValueKind;

/** Turns a value into JSON text and back, in place. */
public final class Json {
  private static final int MAX_KEPT_SCRATCH = 1 << 16;

  private final JsonValueReader reader = new JsonValueReader();
  private final JsonValueWriter writer = new JsonValueWriter();
  private final TextScanner text = new TextScanner();
  private ByteSink scratch = new ByteSink(0);

  /** Replaces a slice with what its document holds. */
  public void expand(Value slice) {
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
