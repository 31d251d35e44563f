package io.penstock.testing.faults;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.BitSet;
import java.util.List;
import org.junit.jupiter.api.Test;

class TallyTest {
  @Test
  void namesEachKindOfViolation() {
    Tally tally = new Tally();
    List.of(0, 1, 1, 7).forEach(n -> tally.add(n, n != 0));
    BitSet firstThree = new BitSet();
    firstThree.set(0, 3);

    assertThat(tally.violations("rows", firstThree))
        .containsExactly(
            "1 rows lost, from [2] to 2",
            "1 rows repeated, from [1] to 1",
            "1 rows altered, from [0] to 0",
            "1 rows unexpected, from [7] to 7");
  }
}
