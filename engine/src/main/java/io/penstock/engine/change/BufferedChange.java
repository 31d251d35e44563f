package io.penstock.engine.change;

import io.penstock.spi.bytes.ByteSink;
import io.penstock.spi.row.Value;
import io.penstock.spi.row.ValueCodec;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * A view of one change. Its packet's buffer has the values that planning needs, the key first, and
 * then the row in the store's encoding.
 *
 * @param number its place among the span's changes
 */
record BufferedChange(SpanChanges span, int number) {
  ChangeKind kind() {
    return origin().kind;
  }

  TableChanges table() {
    return origin().table;
  }

  /** The place of its block in the span. */
  int block() {
    return origin().block;
  }

  /** The place of its message in the block. */
  int message() {
    return span.message[number];
  }

  KeyHistory key() {
    return new KeyHistory(span, span.firstOfKey[number]);
  }

  /**
   * Joins the history of an earlier change with the same key, and returns whether there was one.
   */
  boolean joinKey(ValueIndex keys) {
    span.firstOfKey[number] =
        kind().keyColumns == 0
            ? number
            : keys.putIfAbsent(origin().buffer, span.start[number], span.keyEnd[number], number);
    return span.firstOfKey[number] != number;
  }

  boolean isRefused() {
    return span.refused.get(number);
  }

  void refuse() {
    span.refused.set(number);
    table().refused++;
  }

  /** Whether the store is known to accept it, so that folding it away hides no rejection. */
  boolean isVouched() {
    return !span.unvouched.get(number);
  }

  /** Notes that the store may refuse it, so that it is no longer vouched for. */
  void doubt() {
    span.unvouched.set(number);
  }

  /** Whether the change before it is sure to leave a row with its key. */
  boolean findsRow() {
    return span.findsRow.get(number);
  }

  void noteThatItFindsRow() {
    span.findsRow.set(number);
  }

  /** The change to the same key that must be applied before this one. */
  @Nullable BufferedChange previous() {
    return span.getOrNull(span.previous[number]);
  }

  /** Sets {@link #previous}. */
  void follow(@Nullable BufferedChange previous) {
    span.previous[number] = previous == null ? SpanChanges.NONE : previous.number;
  }

  /** Reads the kept values into an array that has a place for each column of the table. */
  Value[] readInto(Value[] byColumn) {
    int start = span.start[number];
    ByteBuffer in = ByteBuffer.wrap(origin().buffer, start, span.rowStart[number] - start);
    for (int column : kind().keptColumns) {
      ValueCodec.read(in, byColumn[column]);
    }
    return byColumn;
  }

  /** Whether it is of the same kind as the other, and keeps the same values. */
  boolean repeats(BufferedChange other) {
    return kind() == other.kind()
        && Arrays.equals(
            origin().buffer,
            span.start[number],
            span.rowStart[number],
            other.origin().buffer,
            span.start[other.number],
            span.rowStart[other.number]);
  }

  int keyBytes() {
    return span.keyEnd[number] - span.start[number];
  }

  /** Four bytes of the key as an unsigned number, with zeros after the key's end. */
  long keyDigit(int offset) {
    byte[] buffer = origin().buffer;
    int from = span.start[number] + offset;
    long digit = 0;
    for (int at = from; at < from + Integer.BYTES; at++) {
      digit = digit << Byte.SIZE | (at < span.keyEnd[number] ? buffer[at] & 0xFF : 0);
    }
    return digit;
  }

  int rowBytes() {
    return span.end[number] - span.rowStart[number];
  }

  void copyRowTo(ByteSink out) {
    out.put(origin().buffer, span.rowStart[number], rowBytes());
  }

  private SpanChanges.Origin origin() {
    return span.origins.get(span.origin[number]);
  }
}
