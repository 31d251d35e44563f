package io.penstock.testing.contract;

import static org.assertj.core.api.Assertions.assertThat;

import io.penstock.testing.driver.TaskDriver;
import io.penstock.testing.fixture.Backup;
import io.penstock.testing.fixture.StoreFixture;
import org.junit.jupiter.api.Test;

/** What a task does when its store goes back in time, by a restore or a failover. */
abstract class RestoresContract extends SinkScenario<StoreFixture> {
  RestoresContract(StoreFixture store) {
    super(store);
    createNumbersTable();
    produceNumbers(T0, 0, 10);
  }

  @Test
  void reloadsWhatWasLostWhileTheTopicIsQuiet() {
    TaskDriver task = sink.set("offsets.check.interval.ms", 200).start().drain();
    Backup backup = store.backup();
    produceNumbers(T0, 10, 20);
    task.drain();

    backup.restore();
    task.runUntil("the lost rows are back", () -> numbers("t").size() >= 20);

    assertNumbers(0, 20);
  }

  @Test
  @Essential
  void reloadsWhatWasLostBeforeItCommitsNewRecords() {
    TaskDriver task = sink.set("offsets.check.interval.ms", 0).start().drain();
    Backup backup = store.backup();
    produceNumbers(T0, 10, 20);
    task.drain();

    backup.restore();
    produceNumbers(T0, 20, 30);
    task.drain();

    assertNumbers(0, 30);
  }

  @Test
  @EngineOnly
  void stopsAtAPartitionThatHadNoOffsetYetUntilItIsGivenOne() {
    sink.startTask().assign(T0, T1).drain().stop();
    Backup backup = store.backup();
    produceNumbers(T0, 10, 20);
    produceNumbers(T1, 20, 30);
    sink.load();

    backup.restore();
    assertStopsAgainAndAgain("t-1");
    assertNumbers(0, 10);

    sink.alterOffset(T1, 0);
    sink.load();
    assertNumbers(0, 30);
  }

  @Test
  void stopsAtARestoreToBeforeTheStateTableUntilOffsetsAreReset() {
    Backup backup = store.backup();
    sink.load();

    backup.restore();
    assertStopsAgainAndAgain("t-0");

    sink.resetOffsets();
    sink.load();
    assertNumbers(0, 10);
  }

  private void assertStopsAgainAndAgain(String partition) {
    for (int start = 0; start < 2; start++) {
      assertThat(sink.loadUntilFailure())
          .contains("stored offset of " + partition + " is gone", "PATCH", "DELETE");
    }
  }
}
