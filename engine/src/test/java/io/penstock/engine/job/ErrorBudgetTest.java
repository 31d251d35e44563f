package io.penstock.engine.job;

import static org.assertj.core.api.Assertions.assertThat;

import io.penstock.spi.config.Settings;
import java.time.Duration;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.kafka.common.config.ConfigDef;
import org.junit.jupiter.api.Test;

class ErrorBudgetTest {
  private long nanos = -Duration.ofMinutes(10).toNanos();

  private ErrorBudget budget(boolean tolerant, Map<String, String> limits) {
    ConfigDef definition = new ConfigDef();
    ErrorBudget.define(definition);
    return new ErrorBudget(new Settings(definition, limits), tolerant, () -> nanos);
  }

  @Test
  void withoutToleranceOnlyWarningsPass() {
    ErrorBudget budget = budget(false, Map.of());
    assertThat(budget.objection(new CommitCounts(), 0, 1_000_000)).isNull();
    assertThat(budget.objection(new CommitCounts(), 1, 0)).contains("errors.tolerance=all");
  }

  @Test
  void rejectionsCountForAnHour() {
    ErrorBudget budget = budget(true, Map.of("errors.max.rows", "3"));
    budget.spend(refusing(2));
    nanos += Duration.ofMinutes(40).toNanos();
    budget.spend(refusing(1));
    assertThat(budget.objection(new CommitCounts(), 1, 0)).contains("errors.max.rows");
    nanos += Duration.ofMinutes(21).toNanos();
    assertThat(budget.objection(new CommitCounts(), 2, 0)).isNull();
    assertThat(budget.objection(refusing(1), 2, 0)).contains("errors.max.rows");
    assertThat(budget.objection(new CommitCounts(), 3, 0)).contains("errors.max.rows");
  }

  @Test
  void warningsHaveTheirOwnLimit() {
    ErrorBudget budget = budget(true, Map.of("errors.max.warnings", "0"));
    assertThat(budget.objection(new CommitCounts(), 5, 0)).isNull();
    assertThat(budget.objection(new CommitCounts(), 0, 1)).contains("errors.max.warnings");
  }

  private static CommitCounts refusing(int records) {
    CommitCounts tally = new CommitCounts();
    IntStream.range(0, records).forEach(record -> tally.refused());
    return tally;
  }
}
