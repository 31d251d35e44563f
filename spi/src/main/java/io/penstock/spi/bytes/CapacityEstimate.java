package io.penstock.spi.bytes;

/**
 * Learns from the last packet how large to make the next, so that its buffer seldom has to grow.
 */
public final class CapacityEstimate {
  private static final int MOST_BYTES = 1 << 20;

  private long bytesPerRow;

  public void learn(int bytes, int rows) {
    bytesPerRow = bytes / Math.max(1, rows);
  }

  /** A little to spare saves growing the buffer for its last rows. */
  public int bytesFor(int rows) {
    return (int) Math.min(rows * (bytesPerRow + bytesPerRow / 16 + 1), MOST_BYTES);
  }
}
