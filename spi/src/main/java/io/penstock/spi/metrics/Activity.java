package io.penstock.spi.metrics;

import java.util.EnumSet;
import java.util.Set;

/** What a thread of a load can be doing. */
public enum Activity implements Stage {
  AWAITING_QUEUE("The reader waits, since the queue of blocks is full."),
  AWAITING_MEMORY("The reader waits, since `memory.bytes` is used up."),
  PARSING("The parsers parse, encode and compress; summed over them."),
  CONNECTING("The sender connects and claims its sources."),
  AWAITING_RECORDS("The sender has nothing to send."),
  AWAITING_PARSERS("The sender waits for its next block to be parsed."),
  AWAITING_DEAD_LETTERS("The sender waits for dead letters to be acknowledged."),
  SENDING("The sender streams packets, or waits for the store's verdict on them."),
  BISECTING("The sender loads refused rows again in parts, to find those at fault."),
  COMMITTING("The sender commits.");

  private final String description;

  Activity(String description) {
    this.description = description;
  }

  @Override
  public String description() {
    return description;
  }

  /** All of a sender's time goes to one of these. */
  public static Set<Activity> ofSender() {
    return EnumSet.range(CONNECTING, COMMITTING);
  }
}
