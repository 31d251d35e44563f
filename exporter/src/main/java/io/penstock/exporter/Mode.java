package io.penstock.exporter;

import java.util.stream.Stream;

/** The values of {@code mode}. */
public enum Mode {
  SNAPSHOT("snapshot"),
  BULK("bulk"),
  INCREMENTING("incrementing"),
  TIMESTAMP("timestamp"),
  TIMESTAMP_INCREMENTING("timestamp+incrementing"),
  LOG("log");

  private final String word;

  Mode(String word) {
    this.word = word;
  }

  static String[] words() {
    return Stream.of(values()).map(Mode::word).toArray(String[]::new);
  }

  static Mode of(String word) {
    return Stream.of(values()).filter(mode -> mode.word.equals(word)).findFirst().orElseThrow();
  }

  public String word() {
    return word;
  }

  public boolean hasCursor() {
    return hasTime() || hasCounter();
  }

  /** Whether the cursor is a time, so that an update moves a row ahead. */
  public boolean hasTime() {
    return this == TIMESTAMP || this == TIMESTAMP_INCREMENTING;
  }

  boolean hasCounter() {
    return this == INCREMENTING || this == TIMESTAMP_INCREMENTING;
  }
}
