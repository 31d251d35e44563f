package io.penstock.testing.faults;

import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import java.util.List;
import io.penstock.testing.driver.LongOnly;
import static org.assertj.core.api.Assertions.assertThat;
/** PostgreSQL's log, our source, Kafka, our sink, and a second PostgreSQL. */
class LogFaultsIT {
  @Test
  void theTablesEndEqualThroughCrashesOfTheServersAndAWorker() throws Exception {
    assertSurvives(Party.LOG, List.of(Fault.RESTART_STORE, Fault.KILL_WORKER), 3000);
  }

  @ParameterizedTest
  @EnumSource(names = {"LOG", "LOG_NEWEST"})
  @LongOnly
  void theTablesEndEqualThroughEachKindOfFault(Party party) throws Exception {
    assertSurvives(party, Fault.draw(Fault.ofChanges(), 16, FaultsIT.SEED), 100_000);
  }

  private static void assertSurvives(Party party, List<Fault> faults, int rows) throws Exception {
    assertThat(new FaultRun(List.of(party), faults, rows, FaultsIT.SEED, Plugins.complete()).violations()).isEmpty();
  }
}
