package io.penstock.testing.memory;

import static org.assertj.core.api.Assertions.assertThat;

import io.penstock.spi.failure.OutageException;
import io.penstock.spi.offset.Claim;
import java.util.EnumSet;
import java.util.Random;
import java.util.Set;

/**
 * Makes a database fail at random steps. An outage after a write or a commit is a lost answer, and
 * a raised epoch is a claim by another writer.
 */
final class RandomFaults {
  private final MemoryFixture fixture;
  private final Random random = new Random(Long.getLong("seed", 1));
  private final Set<Database.Step> reached = EnumSet.noneOf(Database.Step.class);

  /** Each step fails the first time, so that no run misses one, and then once in so many times. */
  RandomFaults(CommitProtocol protocol, int oneIn) {
    fixture = new MemoryFixture(protocol);
    fixture.database.injectFaults(
        step -> {
          if (reached.add(step) || random.nextInt(oneIn) == 0) {
            throw new OutageException("An injected outage at " + step);
          }
          if (random.nextInt(2 * oneIn) == 0) {
            fixture.database.claims.replaceAll(
                (key, old) ->
                    new Claim(old.source(), old.epoch() + 1, old.position(), old.tables()));
          }
        });
  }

  MemoryFixture fixture() {
    return fixture;
  }

  void assertFailedAt(Database.Step... steps) {
    synchronized (fixture.database) {
      assertThat(reached).contains(steps);
    }
  }
}
