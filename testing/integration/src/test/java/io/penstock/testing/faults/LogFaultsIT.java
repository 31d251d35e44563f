package io.penstock.testing.faults;

import static org.assertj.core.api.Assertions.assertThat;

import io.penstock.testing.driver.LongOnly;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * PostgreSQL's log, our source, Kafka, our sink, and a second PostgreSQL. The short form is in
 * {@link FaultsIT}.
 */
@LongOnly
class LogFaultsIT {
  @ParameterizedTest
  @EnumSource(names = {"LOG", "LOG_NEWEST"})
  void theTablesEndEqualThroughEachKindOfFault(Party party) throws Exception {
    List<Fault> faults = Fault.draw(Fault.ofChanges(), 12, FaultsIT.SEED);

    assertThat(
            new FaultRun(List.of(party), faults, 100_000, FaultsIT.SEED, Plugins.complete())
                .violations())
        .isEmpty();
  }
}
