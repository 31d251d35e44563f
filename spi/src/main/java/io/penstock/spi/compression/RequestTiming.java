package io.penstock.spi.compression;

import java.time.Duration;

/**
 * What a request took.
 *
 * @param rawBytes its size before any compression
 * @param writing until the socket had taken its last byte
 * @param total until the store had answered
 */
public record RequestTiming(long rawBytes, long sentBytes, Duration writing, Duration total) {
  /** What the kernel may take in at once, however slow the link. */
  private static final long SOCKET_BUFFER_BYTES = 4 << 20;

  /**
   * The time that the link took. A small request hides in the socket's buffers, so there the
   * store's own work cannot be told from it, and counts too.
   */
  double linkNanos() {
    return sentBytes < 2 * SOCKET_BUFFER_BYTES
        ? total.toNanos()
        : Math.min(
            (double) total.toNanos(),
            (double) writing.toNanos() * sentBytes / (sentBytes - SOCKET_BUFFER_BYTES));
  }
}
