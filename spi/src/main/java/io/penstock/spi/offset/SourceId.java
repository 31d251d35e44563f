package io.penstock.spi.offset;

/** An ordered stream of messages with offsets: a Kafka partition, under its original topic. */
public record SourceId(String name, int partition) {
  @Override
  public String toString() {
    return name + "-" + partition;
  }
}
