package io.penstock.connector.format;

import io.penstock.spi.format.Payload;
import org.apache.kafka.connect.data.Schema;
import org.jspecify.annotations.Nullable;

/** A message as a converter made it. */
public interface ConnectPayload extends Payload {
  /** The schema of {@link #value}, or null if it has none. */
  @Nullable Schema valueSchema();
}
