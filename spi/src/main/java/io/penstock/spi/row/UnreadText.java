package io.penstock.spi.row;

/** What is known of the checked JSON text of a list or map that has not been read into slots. */
public interface UnreadText {
  /**
   * Whether it has no white space and no escapes, and so is just what a writer would make of it.
   */
  boolean isCompact();

  /** Fills the value from its own slice. */
  void readInto(Value value);
}
