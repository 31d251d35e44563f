package io.penstock.testing.faults;

import java.util.BitSet;
import java.util.List;
import java.util.stream.Stream;

/** Compares the numbered rows that have arrived with those that should have. */
final class Tally {
  private final BitSet seen = new BitSet();
  private final BitSet repeated = new BitSet();
  private final BitSet altered = new BitSet();

  void add(long number, boolean intact) {
    int bit = Math.toIntExact(number);
    if (seen.get(bit)) {
      repeated.set(bit);
    }
    if (!intact) {
      altered.set(bit);
    }
    seen.set(bit);
  }

  /** For dead letters, which are written at least once. */
  void forgiveRepeats() {
    repeated.clear();
  }

  int distinct() {
    return seen.cardinality();
  }

  /** Empty if each of these has come once and intact, and no other has. */
  List<String> violations(String what, BitSet expected) {
    return Stream.of(
            describe(what + " lost", minus(expected, seen)),
            describe(what + " repeated", repeated),
            describe(what + " altered", altered),
            describe(what + " unexpected", minus(seen, expected)))
        .flatMap(lines -> lines)
        .toList();
  }

  private static BitSet minus(BitSet all, BitSet some) {
    BitSet rest = (BitSet) all.clone();
    rest.andNot(some);
    return rest;
  }

  private static Stream<String> describe(String what, BitSet numbers) {
    return numbers.isEmpty()
        ? Stream.empty()
        : Stream.of(
            "%d %s, from %s to %d"
                .formatted(
                    numbers.cardinality(),
                    what,
                    numbers.stream().limit(5).boxed().toList(),
                    numbers.length() - 1));
  }
}
