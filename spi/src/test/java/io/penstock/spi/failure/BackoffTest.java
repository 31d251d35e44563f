package io.penstock.spi.failure;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class BackoffTest {
  @Test
  void doublesUpToItsLimitHoweverManyRetriesThereWere() {
    Backoff backoff = new Backoff(200, 1000);
    assertThat(IntStream.of(0, 1, 2, 3, 64, Integer.MAX_VALUE).mapToLong(backoff::millisAfter))
        .containsExactly(200L, 400L, 800L, 1000L, 1000L, 1000L);
  }
}
