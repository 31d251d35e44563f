package io.penstock.loader.run;

import static io.penstock.storage.source.SourceFile.Kind.LOCAL;
import static io.penstock.storage.source.SourceFile.Kind.RANGED;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.penstock.engine.job.SourceConcurrency;
import io.penstock.loader.input.FileFormat;
import io.penstock.loader.input.FileInput;
import io.penstock.loader.input.FileRules;
import io.penstock.loader.input.Input;
import io.penstock.loader.input.Shard;
import io.penstock.spi.config.Settings;
import io.penstock.storage.source.SourceFile;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ConcurrencyTest {
  private static List<Input> files(SourceFile.Kind... kinds) {
    FileRules rules =
        new FileRules(FileFormat.JSON, null, UTF_8, null, null, false, 1, null, true, false);
    return Stream.of(kinds)
        .<Input>map(
            kind ->
                FileInput.of(new SourceFile("f", "f", 1, "", kind, null), rules, Shard.ALL, false))
        .toList();
  }

  @Test
  void stridesWithinFastFilesAndSpreadsAcrossSlowOnes() {
    assertThat(Concurrency.of(policy("allow"), files(LOCAL, LOCAL, RANGED), 4, 8, false))
        .isEqualTo(new Concurrency(1, 4, false));
    assertThat(Concurrency.of(policy("allow"), files(LOCAL, RANGED, RANGED), 4, 8, false))
        .isEqualTo(new Concurrency(3, 1, false));
    assertThat(Concurrency.of(policy("always"), files(LOCAL, LOCAL), 4, 8, false))
        .isEqualTo(new Concurrency(2, 2, false));
  }

  @Test
  void keepsToTheLimitsAndToTheOrderOfChanges() {
    assertThat(Concurrency.of(policy("3"), files(RANGED, RANGED, RANGED), 8, 2, false))
        .isEqualTo(new Concurrency(2, 1, true));
    assertThat(Concurrency.of(policy("never"), files(RANGED, RANGED), 8, 2, false))
        .isEqualTo(new Concurrency(1, 2, true));
    assertThat(Concurrency.of(policy("allow"), files(RANGED, RANGED), 4, 8, true).inputs()).isOne();
  }

  private static SourceConcurrency policy(String value) {
    return SourceConcurrency.from(
        new Settings(
            LoadPlan.definition(),
            Map.of(SourceConcurrency.SETTING, value, "connection.url", "jdbc:postgresql:unused")));
  }
}
