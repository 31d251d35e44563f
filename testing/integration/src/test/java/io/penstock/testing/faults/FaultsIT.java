package io.penstock.testing.faults;

import static org.assertj.core.api.Assertions.assertThat;

import io.penstock.testing.driver.LongOnly;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The short form of the fault harness. */
class FaultsIT {
  static final long SEED = Long.getLong("penstock.faults.seed", 1);
  private static final List<Fault> FREEZES = Collections.nCopies(2, Fault.FREEZE_WORKER);

  @Test
  void sinksAndExportsComeThroughCrashesALostReplyAndAZombie() throws Exception {
    List<Party> parties = List.of(Party.POSTGRES, Party.ICEBERG_REST, Party.EXPORTER, Party.LOG);
    List<Fault> faults =
        List.of(
            Fault.DROP_COMMIT_REPLY, Fault.FREEZE_WORKER, Fault.RESTART_STORE, Fault.KILL_WORKER);

    assertThat(new FaultRun(parties, faults, 10_000, SEED, Plugins.complete()).violations())
        .isEmpty();
  }

  @Test
  @LongOnly
  void serversAndTheExporterComeThroughEachKindOfFault() throws Exception {
    List<Party> parties =
        List.of(Party.POSTGRES, Party.MARIADB, Party.JDBC, Party.PARQUET, Party.EXPORTER);
    // A worker is frozen or killed under each protocol.
    List<Fault> faults =
        List.of(
            Fault.RECREATE_TOPIC_WHILE_PAUSED,
            Fault.STALL_LINK,
            Fault.REBALANCE_NEW_PROTOCOL,
            Fault.FREEZE_WORKER,
            Fault.DROP_COMMIT_REPLY,
            Fault.REBALANCE_COOPERATIVE,
            Fault.RECREATE_TOPIC_WHILE_HELD_BACK,
            Fault.KILL_WORKER,
            Fault.RESTORE_STORE,
            Fault.RESTART_STORE,
            Fault.DELAY_COMMIT,
            Fault.REBALANCE_EAGER,
            Fault.OVERSIZE_DEAD_LETTER,
            Fault.CUT_LINK,
            Fault.FREEZE_WORKER,
            Fault.STOP_REGISTRY,
            Fault.RESTART_BROKER);
    assertThat(faults).contains(Fault.values());

    assertThat(new FaultRun(parties, faults, 50_000, SEED, Plugins.complete()).violations())
        .isEmpty();
  }

  @Test
  @LongOnly
  void changesToRelatedTablesEndAsInTheModelAndAStrayRowIsFound() throws Exception {
    List<Party> parties = List.of(Party.POSTGRES_CHANGES, Party.MARIADB_CHANGES);
    List<Fault> faults = List.of(Fault.DROP_COMMIT_REPLY, Fault.RESTART_STORE, Fault.KILL_WORKER);
    assertThat(
            new FaultRun(parties, faults, 6000, SEED, Plugins.complete())
                .violationsAfter(sink -> ((ShopSink) sink).addANote()))
        .isEqualTo(
            parties.stream()
                .map(party -> party.word() + ": rows of notes beyond the model's: {[0]=1}")
                .toList());
  }

  @Test
  @LongOnly
  void clickHouseComesThroughTheFaultsThatLeaveAnInsertInDoubt() throws Exception {
    List<Fault> faults = List.of(Fault.DROP_COMMIT_REPLY, Fault.RESTART_STORE, Fault.KILL_WORKER);

    assertThat(
            new FaultRun(List.of(Party.CLICKHOUSE), faults, 10_000, SEED, Plugins.complete())
                .violations())
        .isEmpty();
  }

  @Test
  @LongOnly
  void embeddedStoresComeThroughTheFaultsOfTheirWorker() throws Exception {
    List<Party> parties = List.of(Party.DUCKDB, Party.H2, Party.SQLITE);
    List<Fault> faults =
        List.of(
            Fault.KILL_WORKER,
            Fault.FREEZE_WORKER,
            Fault.REBALANCE_NEW_PROTOCOL,
            Fault.KILL_WORKER);

    assertThat(new FaultRun(parties, faults, 30_000, SEED, Plugins.complete()).violations())
        .isEmpty();
  }

  @Test
  @LongOnly
  void fencingStopsAZombieThatStillTrustsItsConnection() throws Exception {
    List<Party> parties = List.of(Party.POSTGRES, Party.MARIADB, Party.PARQUET, Party.ICEBERG_REST);

    assertThat(new FaultRun(parties, FREEZES, 20_000, SEED, Plugins.complete()).violations())
        .isEmpty();
  }

  /**
   * A zombie repeats rows only if it commits before it notices its state, so there may be several
   * runs.
   */
  @Test
  @LongOnly
  void findsRepeatsWithFencingSwitchedOffAndFindsWhatIsLost() throws Exception {
    Path unfenced = Plugins.withoutFencing();

    String violations = "";
    for (int seed = 1; seed <= 10 && !violations.contains("rows repeated"); seed++) {
      violations =
          new FaultRun(List.of(Party.POSTGRES), FREEZES, 20_000, seed, unfenced)
              .violationsAfter(sink -> ((Sink) sink).loseARowAndAllDeadLetters())
              .toString();
    }

    assertThat(violations).contains("rows repeated", "1 rows lost", "dead letters lost");
  }
}
