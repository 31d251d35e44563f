package io.penstock.testing.memory;

import static org.assertj.core.api.Assertions.assertThat;

import io.penstock.spi.failure.OutageException;
import io.penstock.testing.contract.export.ExportScenario;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** An export has each row once, whatever reads fail and wherever its tasks crash. */
class ExportFaultsTest extends ExportScenario<MemoryFixture> {
  private static final int ROWS = 500;

  ExportFaultsTest() {
    super(new MemoryFixture(CommitProtocol.SAVEPOINTS));
  }

  @ParameterizedTest
  @CsvSource({"snapshot,1", "snapshot,2", "incrementing,3", "incrementing,4"})
  void exportsEachRowOnce(String mode, long seed) {
    createTableWithIds();
    insert(0, ROWS, id -> "{'id':" + id * 7 % ROWS + "}");
    Random faults = new Random(seed);
    AtomicInteger outages = new AtomicInteger();
    store.database.injectFaults(
        step -> {
          if (step == Database.Step.READ && outages.get() < 3 && faults.nextInt(150) == 0) {
            outages.incrementAndGet();
            throw new OutageException("An injected outage");
          }
        });
    source.set("mode", mode).set("timestamp.delay.interval.ms", 1).set("split.ranges", 3);

    Random random = new Random(seed);
    for (int total = 1; total < ROWS; total += random.nextInt(1, 200)) {
      source
          .set("batch.max.rows", random.nextInt(5, 90))
          .maxTasks(random.nextInt(1, 3))
          .crashAt(total);
    }
    source.start().awaitExactly(ROWS);

    assertIds(0, ROWS);
    assertThat(outages).hasPositiveValue();
  }
}
