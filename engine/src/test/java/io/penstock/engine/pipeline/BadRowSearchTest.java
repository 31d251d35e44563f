package io.penstock.engine.pipeline;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.NavigableSet;
import java.util.OptionalInt;
import java.util.Random;
import java.util.TreeSet;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class BadRowSearchTest {
  private static final int SIZE = 10_000;

  @Test
  void findsExactlyTheFaultsWhateverTheStoreGuesses() {
    Random random = new Random(7);
    for (int round = 0; round < 300; round++) {
      TreeSet<Integer> faults = new TreeSet<>();
      random.ints(1 + random.nextInt(1 << random.nextInt(12)), 0, SIZE).forEach(faults::add);
      int error = 1 << random.nextInt(14);
      int tries =
          search(
              faults, right -> OptionalInt.of(Math.max(0, right + random.nextInt(-error, error))));
      assertThat(tries).isLessThan(200 + 100 * faults.size());
    }
  }

  @Test
  void needsAboutThreeTriesForAFaultThatTheStorePointsAt() {
    TreeSet<Integer> faults = new TreeSet<>();
    IntStream.range(1, 100).forEach(i -> faults.add(100 * i));

    assertThat(search(faults, OptionalInt::of)).isLessThan(310);
    assertThat(search(faults, right -> OptionalInt.empty())).isBetween(600, 1000);
  }

  /** Returns the number of ranges tried. */
  private static int search(NavigableSet<Integer> faults, IntFunction<OptionalInt> guess) {
    BadRowSearch search = new BadRowSearch(SIZE);
    List<Integer> rejected = new ArrayList<>();
    int settled = 0;
    int tries = 0;
    for (; !search.isDone(); tries++) {
      assertThat(search.from()).isEqualTo(settled).isLessThan(search.to());
      var held = faults.subSet(search.from(), search.to());
      if (!held.isEmpty() && search.to() - search.from() > 1) {
        search.refused(guess.apply(held.first() - search.from()));
      } else {
        rejected.addAll(held);
        settled = search.to();
        search.settled();
      }
    }
    assertThat(settled).isEqualTo(SIZE);
    assertThat(rejected).containsExactlyElementsOf(faults);
    return tries;
  }
}
