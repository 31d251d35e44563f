package io.penstock.engine.pipeline;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** The blocks that have been sent since the store's last verdict. */
final class Span {
  private final List<ParsedBlock> blocks = new ArrayList<>();
  private long startedAt;
  private long heldBytes;
  private long messageBytes;
  private long rows;
  private int messages;
  private int rejections;

  /**
   * Adds a block that is about to be sent.
   *
   * @param queued the same messages as they left the queue, which is what the memory was taken for
   */
  void add(ParsedBlock sent, ParsedBlock queued) {
    if (blocks.isEmpty()) {
      startedAt = System.nanoTime();
    }
    blocks.add(sent);
    heldBytes += queued.heldBytes;
    messageBytes += queued.messageBytes;
    rows += sent.rows;
    rejections += sent.rejections.size();
    messages += queued.size;
  }

  List<ParsedBlock> blocks() {
    return blocks;
  }

  boolean isEmpty() {
    return blocks.isEmpty();
  }

  Duration age() {
    return Duration.ofNanos(System.nanoTime() - startedAt);
  }

  long heldBytes() {
    return heldBytes;
  }

  /** What its messages take in memory, even if they are dropped. */
  long messageBytes() {
    return messageBytes;
  }

  long rows() {
    return rows;
  }

  int messages() {
    return messages;
  }

  int rejections() {
    return rejections;
  }
}
