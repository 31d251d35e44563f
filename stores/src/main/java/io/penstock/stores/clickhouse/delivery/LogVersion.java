package io.penstock.stores.clickhouse.delivery;

import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.security.SecureRandom;

/**
 * The order of the state table's rows: by the claim that they were written under, and then in turn.
 *
 * @param writer random, to tell apart claims that raced to one epoch
 */
record LogVersion(long epoch, long writer, long sequence) {
  private static final SecureRandom RANDOM = new SecureRandom();

  static LogVersion claimAfter(long epoch) {
    return new LogVersion(epoch + 1, RANDOM.nextLong() >>> 1, 0);
  }

  LogVersion next() {
    return new LogVersion(epoch, writer, sequence + 1);
  }

  /** The value of the table's version column. */
  BigInteger number() {
    return new BigInteger(
        ByteBuffer.allocate(3 * Long.BYTES)
            .putLong(epoch)
            .putLong(writer)
            .putLong(sequence)
            .array());
  }

  @Override
  public String toString() {
    return "%d-%x-%d".formatted(epoch, writer, sequence);
  }
}
