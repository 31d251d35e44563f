package io.penstock.exporter;

import io.penstock.spi.metrics.Stage;

/** What a thread of an export can be doing. */
public enum ExportActivity implements Stage {
  READING("The readers query the store and encode its rows; summed over them."),
  AWAITING_KAFKA("The readers wait, since their batches are not being taken; summed over them."),
  AWAITING_ROWS("The thread that sends to Kafka has nothing to send.");

  private final String description;

  ExportActivity(String description) {
    this.description = description;
  }

  @Override
  public String description() {
    return description;
  }
}
