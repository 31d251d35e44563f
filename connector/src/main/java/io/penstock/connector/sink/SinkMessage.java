package io.penstock.connector.sink;

import io.penstock.spi.offset.SourceId;
import org.jspecify.annotations.Nullable;

/** A record of an assigned partition, as the pipeline sees it. */
abstract sealed class SinkMessage implements RecordMessage permits ConvertedMessage, RawMessage {
  /** What is the same for all records of a partition. */
  record Origin(
      SourceId source, String transforms, @Nullable String topicId, boolean isWholeTopic) {}

  private final Origin origin;
  private final boolean followsGap;

  SinkMessage(Origin origin, boolean followsGap) {
    this.origin = origin;
    this.followsGap = followsGap;
  }

  Origin origin() {
    return origin;
  }

  @Override
  public SourceId source() {
    return origin.source();
  }

  @Override
  public String fingerprint() {
    return Fingerprint.of(timestamp(), origin).toString();
  }

  @Override
  public boolean isWholeTopic() {
    return origin.isWholeTopic();
  }

  @Override
  public boolean followsGap() {
    return followsGap;
  }

  @Override
  public String place() {
    SourceId source = source();
    return "Record %s@%s (topic %s, partition %s, offset %s)"
        .formatted(source, offset(), source.name(), source.partition(), offset());
  }
}
