package io.penstock.testing.load;

import static org.assertj.core.api.Assertions.assertThat;

import io.penstock.testing.postgres.PostgresFixture;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class LoadWideFileIT extends LoadScenario<PostgresFixture> {
  LoadWideFileIT() {
    super(new PostgresFixture());
  }

  @Test
  void createsATableOfMoreColumnsThanASinkWould() {
    String header =
        IntStream.range(0, 1100).mapToObj(i -> "c" + i).collect(Collectors.joining(","));

    load("--create", file("t.csv", header + "\n" + ",".repeat(1099) + "7\n")).succeeded();

    assertThat(store.columns("t")).hasSize(1100);
    assertThat(store.values("SELECT c1099 FROM t")).containsExactly("7");
  }
}
