package io.penstock.testing.postgres;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

/** Validation explains what new users tend to get wrong. */
class FirstMistakesIT extends PostgresScenario {
  @Test
  void aPlaceholderThatTheWorkerLeft() {
    String key = "connection.password";
    assertThat(sink.set(key, "${env:CANARY}").validate().get(key))
        .contains("authentication failed", "config.providers")
        .doesNotContain("CANARY");
    assertThat(sink.set(key, "wrong").validate().get(key)).doesNotContain("config.providers");
  }

  @Test
  void aFormatBehindAConverterThatParses() {
    sink.takeConvertedValues().set("auto.create", true);
    assertThat(sink.validate()).isEmpty();
    assertThat(sink.set("value.format", "json").validate().get("value.format"))
        .contains("ByteArrayConverter");
    assertThat(sink.set("transforms", "extract").validate()).isEmpty();
  }

  @Test
  void aFormatForTheStringsThatAnotherFormatsConverterMakes() {
    sink.takeConvertedValues()
        .set("auto.create", true)
        .set("value.format", "csv")
        .set("csv.columns", "a,b");
    assertThat(sink.validate()).isEmpty();
  }

  @Test
  void aKeyOfAnotherSinkThatWasToKeepAFieldOut() {
    sink.set("auto.create", true).set("schema.evolution", "none").set("field.exclude.list", "card");
    assertThat(sink.validate()).containsOnlyKeys("field.exclude.list");
  }
}
