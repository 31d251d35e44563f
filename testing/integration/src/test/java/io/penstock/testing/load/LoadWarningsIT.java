package io.penstock.testing.load;

import static org.assertj.core.api.Assertions.assertThat;

import io.penstock.testing.postgres.PostgresFixture;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The command words its warnings as the sink does. */
class LoadWarningsIT extends LoadScenario<PostgresFixture> {
  private Path file;

  LoadWarningsIT() {
    super(new PostgresFixture());
  }

  @BeforeEach
  void writeValuesThatChange() {
    store.execute("CREATE TABLE t (price numeric(5,1), at time(0), rates real[], note text)");
    file =
        file(
            "t.csv",
            """
            price,at,rates,note
            1.5,10:00:00,{1},a
            1.25,10:00:00,{1},a
            2.25,10:00:00.4,{0.123456789},a\7
            """);
  }

  @Test
  void eachColumnGetsOneWarningThatSaysWhatChanged() {
    String output = load("--set", "control.characters=strip", file).succeeded();

    assertThat(output).contains("5 warnings");
    assertThat(output.lines().filter(line -> line.startsWith("Warning: ")))
        .satisfiesExactly(
            line ->
                assertThat(line)
                    .contains(
                        "Line 3", "table t, column \"price\": a number was rounded to 1 fraction"),
            line ->
                assertThat(line)
                    .contains(
                        "Line 4", "table t, column \"at\": a fraction of a second was rounded"),
            line -> assertThat(line).contains("table t, column \"rates\": a number lost digits"),
            line ->
                assertThat(line)
                    .contains("table t, column \"note\": control characters were stripped"));
  }

  @Test
  void theStopAtTheLimitNamesTheWarning() {
    assertThat(load("--max-warnings=0", file).failed())
        .contains("Line 3", "table t, column \"price\": a number was rounded", "--max-warnings");
  }
}
