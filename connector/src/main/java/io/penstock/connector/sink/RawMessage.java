package io.penstock.connector.sink;

import io.penstock.engine.job.Message;
import io.penstock.spi.bytes.ByteSink;
import java.nio.ByteBuffer;
import java.util.List;
import org.apache.kafka.common.record.TimestampType;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.sink.SinkRecord;
import org.jspecify.annotations.Nullable;

/**
 * A message that no converter or transform has changed. It does not keep Connect's record, whose
 * many objects the garbage collector would copy until the span ends. For a dead letter it makes an
 * equal record, which {@code ByteArrayConverter} turns back into the same bytes.
 */
final class RawMessage extends SinkMessage {
  /** This object, its place in a list, and the headers of two arrays. */
  private static final int OVERHEAD_BYTES = 96;

  /** What {@link #writeTo} writes besides the key and the value. */
  private static final int PACKED_OVERHEAD_BYTES = 2 + 2 * Long.BYTES + 2 * Integer.BYTES;

  private static final int NULL_LENGTH = -1;
  private static final TimestampType[] TIMESTAMP_TYPES = TimestampType.values();

  private final byte @Nullable [] key;
  private final byte @Nullable [] value;
  private final long offset;
  private final long timestamp;
  private final TimestampType timestampType;

  RawMessage(SinkRecord record, Origin origin, boolean followsGap) {
    super(origin, followsGap);
    key = (byte[]) record.key();
    value = (byte[]) record.value();
    offset = record.originalKafkaOffset();
    timestamp = record.timestamp();
    timestampType = record.timestampType();
  }

  /** Reads what {@link #writeTo} wrote. */
  RawMessage(ByteBuffer packed, Origin origin) {
    super(origin, packed.get() != 0);
    timestampType = TIMESTAMP_TYPES[packed.get()];
    offset = packed.getLong();
    timestamp = packed.getLong();
    key = readArray(packed);
    value = readArray(packed);
  }

  /** Headers have been through a converter that may not give their bytes back. */
  static boolean canStandFor(SinkRecord record) {
    return record.headers().isEmpty() && record.timestamp() != null;
  }

  @Override
  public SinkRecord record() {
    return new SinkRecord(
        route(),
        source().partition(),
        keySchema(),
        key,
        valueSchema(),
        value,
        offset,
        timestamp,
        timestampType);
  }

  @Override
  public long offset() {
    return offset;
  }

  @Override
  public String route() {
    return source().name();
  }

  @Override
  public Long timestamp() {
    return timestamp;
  }

  @Override
  public @Nullable Object convertedKey() {
    return key;
  }

  @Override
  public Schema keySchema() {
    return Schema.OPTIONAL_BYTES_SCHEMA;
  }

  @Override
  public @Nullable Object value() {
    return value;
  }

  @Override
  public Schema valueSchema() {
    return Schema.OPTIONAL_BYTES_SCHEMA;
  }

  @Override
  public @Nullable Object header(String name) {
    return null;
  }

  @Override
  public long valueBytes() {
    return value == null ? 0 : value.length;
  }

  @Override
  public long heldBytes() {
    return OVERHEAD_BYTES + valueBytes() + (key == null ? 0 : key.length);
  }

  @Override
  public List<Message> compact(List<Message> block) {
    return PackedMessages.of(block);
  }

  long packedBytes() {
    return heldBytes() - OVERHEAD_BYTES + PACKED_OVERHEAD_BYTES;
  }

  @SuppressWarnings("EnumOrdinal") // The bytes never outlive the process.
  void writeTo(ByteSink packed) {
    packed.putByte(followsGap() ? 1 : 0);
    packed.putByte(timestampType.ordinal());
    packed.putLong(offset);
    packed.putLong(timestamp);
    writeArray(key, packed);
    writeArray(value, packed);
  }

  private static void writeArray(byte @Nullable [] array, ByteSink packed) {
    packed.putInt(array == null ? NULL_LENGTH : array.length);
    if (array != null) {
      packed.put(array);
    }
  }

  private static byte @Nullable [] readArray(ByteBuffer packed) {
    int length = packed.getInt();
    if (length == NULL_LENGTH) {
      return null;
    }
    byte[] array = new byte[length];
    packed.get(array);
    return array;
  }
}
