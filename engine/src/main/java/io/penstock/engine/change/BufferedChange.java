package io.penstock.engine.change;

import io.penstock.spi.bytes.ByteSink;
import io.penstock.spi.row.Value;
import io.penstock.spi.row.ValueCodec;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** One change. It equals another if their keys have the same bytes. */
final class BufferedChange implements Comparable<BufferedChange> {
  /** This object, its array's header, and its entry in a map. */
  private static final int OVERHEAD_BYTES = 112;

  private static final Value MISSING = new Value();

  final long number;
  private final byte[] bytes;
  private final int keyLength;
  private final int hash;

  /** Set while planning: the one instance for all equal kinds of the span. */
  ChangeKind kind;

  /** Set while planning: the change to the same key that must be applied before this one. */
  @Nullable BufferedChange previous;

  BufferedChange(ChangeKind kind, Value[] values, long number, ByteSink scratch) {
    this.kind = kind;
    this.number = number;
    int keyColumns = kind.change.key().size();
    scratch.truncate(0);
    int keyEnd = 0;
    for (int i = 0; i < values.length; i++) {
      Value value = values[kind.keptOrder[i]];
      // A key must have the same bytes whether its null was explicit or left out.
      ValueCodec.write(i < keyColumns && value.isMissing() ? MISSING : value, scratch);
      keyEnd = i < keyColumns ? scratch.size() : keyEnd;
    }
    bytes = Arrays.copyOf(scratch.array(), scratch.size());
    keyLength = keyEnd;
    int mixed = 0;
    for (int i = 0; i < keyLength; i++) {
      mixed = mixed * 0x01000193 + bytes[i];
    }
    hash = mixed;
  }

  void readInto(Value[] values) {
    kind.read(ByteBuffer.wrap(bytes), values);
  }

  Value[] values() {
    Value[] values = kind.newValues();
    readInto(values);
    return values;
  }

  long heldBytes() {
    return OVERHEAD_BYTES + (long) bytes.length;
  }

  /** Lets a hash map stay fast even if the keys were chosen to collide. */
  @Override
  public int compareTo(BufferedChange other) {
    return Arrays.compare(bytes, 0, keyLength, other.bytes, 0, other.keyLength);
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
