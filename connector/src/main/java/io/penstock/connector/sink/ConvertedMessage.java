package io.penstock.connector.sink;

import io.penstock.connector.format.ConnectSizes;
import org.apache.kafka.connect.header.Header;
import org.apache.kafka.connect.sink.SinkRecord;

/** A message that keeps Connect's record, from which Connect writes its dead letter. */
final class ConvertedMessage extends SinkMessage {
  /** The objects that the consumer and the runtime make for each record, and this one. */
  private static final int RECORD_OVERHEAD = 400;

  private static final int HEADER_OVERHEAD = 150;

  private final SinkRecord record;
  private final int valueBytes;
  private final int heldBytes;

  ConvertedMessage(SinkRecord record, Origin origin, boolean followsGap) {
    super(origin, followsGap);
    this.record = record;
    Object value = record.value();
    long valueSize = value instanceof byte[] bytes ? bytes.length : ConnectSizes.estimate(value);
    long held = RECORD_OVERHEAD + (value instanceof byte[] ? valueSize : withRawBytes(valueSize));
    held += withRawBytes(ConnectSizes.estimate(record.key()));
    if (!record.headers().isEmpty()) {
      for (Header header : record.headers()) {
        held += HEADER_OVERHEAD + withRawBytes(ConnectSizes.estimate(header.value()));
      }
    }
    // A string's estimate counts two bytes a character, which is not its size in the topic.
    this.valueBytes = clamp(value instanceof String text ? text.length() : valueSize);
    this.heldBytes = clamp(held);
  }

  @Override
  public SinkRecord record() {
    return record;
  }

  @Override
  public long offset() {
    return record.originalKafkaOffset();
  }

  @Override
  public long valueBytes() {
    return valueBytes;
  }

  @Override
  public long heldBytes() {
    return heldBytes;
  }

  /** The runtime keeps the bytes that a value was converted from, which we cannot see. */
  private static long withRawBytes(long converted) {
    return converted + converted / 2;
  }

  private static int clamp(long bytes) {
    return (int) Math.min(bytes, Integer.MAX_VALUE);
  }
}
