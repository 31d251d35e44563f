package io.penstock.engine.change;

import io.penstock.spi.bytes.ByteSink;
import io.penstock.spi.row.Value;
import io.penstock.spi.row.ValueCodec;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One change, in its packet's buffer: the values that planning needs, the key first, and then the
 * row in the store's encoding. It equals another if their keys have the same bytes.
 */
final class BufferedChange implements Comparable<BufferedChange> {
  /** This object, and its share of its key's history. */
  static final int OVERHEAD_BYTES = 128;

  final int message;
  private final byte[] buffer;
  private final int start;
  private final int keyEnd;
  private final int rowStart;
  private final int end;
  private final int hash;

  /** Its place among its block's changes and, once it is in a plan, among the span's. */
  int number;

  /** The one instance for all equal kinds of the span. */
  final ChangeKind kind;

  // The plan sets the fields below.

  int block;
  boolean isRefused;

  /** Whether the store is known to accept it, so that folding it away hides no rejection. */
  boolean isVouched;

  /** Whether the change before it is sure to leave a row with its key. */
  boolean findsRow;

  /** The change to the same key that must be applied before this one. */
  @Nullable BufferedChange previous;

  private @Nullable KeyHistory key;

  BufferedChange(
      ChangeKind kind, int message, byte[] buffer, int start, int keyEnd, int rowStart, int end) {
    this.kind = kind;
    this.message = message;
    this.buffer = buffer;
    this.start = start;
    this.keyEnd = keyEnd;
    this.rowStart = rowStart;
    this.end = end;
    hash = ValueBytes.hash(buffer, start, keyEnd);
  }

  KeyHistory key() {
    return Objects.requireNonNull(key);
  }

  void belongTo(KeyHistory history) {
    key = history;
  }

  /** Reads the kept values into an array that has a place for each column of the table. */
  Value[] readInto(Value[] byColumn) {
    ByteBuffer in = ByteBuffer.wrap(buffer, start, rowStart - start);
    for (int column : kind.keptColumns) {
      ValueCodec.read(in, byColumn[column]);
    }
    return byColumn;
  }

  /** Whether it is of the same kind as the other, and keeps the same values. */
  boolean repeats(BufferedChange other) {
    return kind == other.kind
        && Arrays.equals(buffer, start, rowStart, other.buffer, other.start, other.rowStart);
  }

  int rowBytes() {
    return end - rowStart;
  }

  void copyRowTo(ByteSink out) {
    out.put(buffer, rowStart, end - rowStart);
  }

  /** The eight bytes after the key's first, which order most keys without a look at the rest. */
  long keyPrefix() {
    long prefix = 0;
    for (int i = start + 1; i <= start + Long.BYTES; i++) {
      prefix = prefix << Byte.SIZE | (i < keyEnd ? buffer[i] & 0xFF : 0);
    }
    return prefix;
  }

  /** It also lets a hash map stay fast if the keys were chosen to collide. */
  @Override
  public int compareTo(BufferedChange other) {
    return Arrays.compareUnsigned(buffer, start, keyEnd, other.buffer, other.start, other.keyEnd);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof BufferedChange row && compareTo(row) == 0;
  }

  @Override
  public int hashCode() {
    return hash;
  }
}
