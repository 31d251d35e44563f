package io.penstock.spi.metrics;

/** Something that threads spend time on, as the metrics present it. */
public interface Stage {
  String name();

  String description();
}
