package io.penstock.stores.iceberg.table;

import io.penstock.spi.bytes.ByteSink;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.apache.iceberg.PartitionData;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.types.Conversions;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/**
 * The values of one partition. Each is a length, which is -1 for null, and then the bytes of
 * Iceberg's single-value serialization.
 */
public final class PartitionValues {
  static final int NULL = -1;

  private final byte[] bytes;
  private final int hash;

  PartitionValues(byte[] bytes, int hash) {
    this.bytes = bytes;
    this.hash = hash;
  }

  public PartitionData decode(PartitionSpec spec) {
    Types.StructType type = spec.partitionType();
    PartitionData data = new PartitionData(type);
    ByteBuffer in = ByteBuffer.wrap(bytes);
    for (int i = 0; i < type.fields().size(); i++) {
      int length = in.getInt();
      if (length != NULL) {
        byte[] serialized = new byte[length];
        in.get(serialized);
        Object value =
            Conversions.fromByteBuffer(type.fields().get(i).type(), ByteBuffer.wrap(serialized));
        data.set(i, value instanceof CharSequence text ? text.toString() : value);
      }
    }
    return data;
  }

  public int size() {
    return bytes.length;
  }

  boolean isSpelled(ByteSink other) {
    return Arrays.equals(bytes, 0, bytes.length, other.array(), 0, other.size());
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof PartitionValues values && Arrays.equals(bytes, values.bytes);
  }

  @Override
  public int hashCode() {
    return hash;
  }
}
