package io.penstock.testing.faults;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import org.apache.avro.io.BinaryData;

/**
 * The records of a run, each of which follows from the seed and its number alone. Some are cut
 * short, which the parser finds, and fewer have a negative amount, which only a store can refuse.
 *
 * @param oversized the numbers of the records that a fault has made both huge and malformed
 */
record Events(long seed, int negativeOneIn, Set<Long> oversized) {
  /** Within a producer's default limit, but not with the headers of a dead letter. */
  private static final int OVERSIZED_LABEL_BYTES = 1_048_300;

  private static final int MALFORMED_ONE_IN = 2000;
  private static final int SURELY_NEGATIVE = 3000;

  Events(long seed, int negativeOneIn) {
    this(seed, negativeOneIn, ConcurrentHashMap.newKeySet());
  }

  /** The versions differ in their text alone, so that each needs a look-up in the registry. */
  static String schema(int version) {
    return """
        {"type": "record", "name": "Event", "doc": "Version %d", "fields": [
          {"name": "n", "type": "long"},
          {"name": "label", "type": "string"},
          {"name": "amount", "type": "int"}]}
        """
        .formatted(version);
  }

  /** In Avro's binary encoding. */
  byte[] body(long n) {
    byte[] label = label(n).getBytes(UTF_8);
    byte[] body = new byte[label.length + 20];
    int at = BinaryData.encodeLong(n, body, 0);
    at += BinaryData.encodeInt(label.length, body, at);
    System.arraycopy(label, 0, body, at, label.length);
    at += label.length;
    return Arrays.copyOf(
        body, isMalformed(n) ? at - 1 : at + BinaryData.encodeInt(amount(n), body, at));
  }

  List<String> row(long n) {
    return List.of(Long.toString(n), label(n), Integer.toString(amount(n)));
  }

  /** Those of the first so many that must be rejected. */
  BitSet rejected(int count, boolean storeRefusesNegatives) {
    BitSet rejected = new BitSet();
    IntStream.range(0, count)
        .filter(n -> isMalformed(n) || (storeRefusesNegatives && amount(n) < 0))
        .forEach(rejected::set);
    return rejected;
  }

  private boolean isMalformed(long n) {
    return oversized.contains(n) || hash(n) % MALFORMED_ONE_IN == 1;
  }

  private String label(long n) {
    return oversized.contains(n)
        ? "x".repeat(OVERSIZED_LABEL_BYTES)
        : "é" + Long.toHexString(hash(n));
  }

  private int amount(long n) {
    long hash = hash(n) >> 16;
    return n == SURELY_NEGATIVE || hash % negativeOneIn == 0 ? -1 : (int) (hash % 1_000_000);
  }

  private long hash(long n) {
    return new SplittableRandom(seed << 32 ^ n).nextLong() >>> 1;
  }
}
