package io.penstock.testing.export;

import static org.assertj.core.api.Assertions.assertThat;

import io.penstock.cli.demo.cluster.ChildProcess;
import io.penstock.testing.contract.export.ExportedRecords;
import io.penstock.testing.driver.LongOnly;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.kafka.common.IsolationLevel;
import org.junit.jupiter.api.Test;

/** What {@code penstock export --log} makes of each kind of change. */
class LogCommandIT extends LogScenario {
  @Test
  void exportsTheRowsAndThenEachChangeOnce() {
    store.execute("CREATE TABLE t (id int PRIMARY KEY, v text)", "INSERT INTO t VALUES (1, 'a')");
    assertThat(exported()).containsExactly("r {id:1,v:a}");

    store.execute(
        "INSERT INTO t VALUES (2, 'b')",
        "UPDATE t SET v = 'c' WHERE id = 1",
        "UPDATE t SET id = 3 WHERE id = 2",
        "DELETE FROM t WHERE id = 1",
        "TRUNCATE t");

    assertThat(exported())
        .containsExactly(
            "c {id:2,v:b}",
            "u {id:1,v:c}",
            "d {id:2,v:null}",
            "tombstone {id:2}",
            "c {id:3,v:b}",
            "d {id:1,v:null}",
            "tombstone {id:1}",
            "t");
    assertThat(exported()).isEmpty();
  }

  @Test
  void startsAfreshOnlyWhenToldToOnceItsSlotIsDropped() {
    store.execute("CREATE TABLE t (id int PRIMARY KEY)", "INSERT INTO t VALUES (1)");
    assertThat(run().succeeded()).contains("--drop " + slot);

    assertThat(slots("--drop", slot).succeeded())
        .contains("Dropped slot %1$s and publication %1$s.".formatted(slot));
    assertThat(slots("--drop", slot).endedWith(1)).contains("has no slot");

    assertThat(run().endedWith(1)).contains("without a gap", "--restart").doesNotContain("remains");
    assertThat(exported("--restart")).containsExactly("r {id:1}", "r {id:1}");
  }

  @Test
  void exportsTheOtherTablesAndThenFailsIfANewOneCannotBeFollowed() {
    store.execute("CREATE TABLE t (id int PRIMARY KEY)", "CREATE TABLE penstock_offsets (n int)");
    options.put("--table", "public.*");
    run().succeeded();
    store.execute("CREATE TABLE keyless (id int)", "INSERT INTO t VALUES (1)");

    assertThat(run().endedWith(1)).contains("public.keyless has no replica identity");
    assertThat(events("t")).containsExactly("c {id:1}");
  }

  @Test
  @LongOnly
  void leavesATableOnlyIfTheJobIsNamed() {
    store.execute("CREATE TABLE t (id int PRIMARY KEY)", "CREATE TABLE u (id int PRIMARY KEY)");
    options.remove("--job");
    run("--table", "u").succeeded();

    assertThat(run().endedWith(1)).contains("also exports table public.u");
  }

  @Test
  void refusesOtherStoresAndWhatALogCannotHonour() {
    store.execute("CREATE TABLE t (id int PRIMARY KEY)");

    assertThat(run("--where", "id > 1").endedWith(2)).contains("whole tables");
    assertThat(run("--cursor", "id").endedWith(2)).contains("--log cannot be used with --cursor");
    assertThat(run("--set", "store=jdbc").endedWith(2)).contains("Only PostgreSQL's log");
    options.put("--url", "jdbc:duckdb:" + folder.resolve("a.db"));
    assertThat(run().endedWith(2)).contains("Only PostgreSQL's log");
    assertThat(slots().endedWith(1)).contains("Only PostgreSQL's log");
  }

  @Test
  @LongOnly
  void streamsATransactionLargerThanItsHeapOnceThroughAKillAndATakeover() {
    int rows = 1_000_000;
    store.execute("CREATE TABLE t (id int PRIMARY KEY, pad text)");
    run().succeeded();
    store.execute("INSERT INTO t SELECT generate_series(1, " + rows + "), repeat('x', 300)");

    try (ChildProcess killed = start("-Xmx96m", "--max-rows-per-second=20000")) {
      killed.awaitReady(() -> stored() > 1000);
    }
    long first = stored();
    try (ChildProcess older = start("-Xmx96m", "--max-rows-per-second=20000", "--follow")) {
      older.awaitReady(() -> stored() > first + 50_000);
      assertThat(stored()).isLessThan(rows);
      try (ChildProcess newer = start("-Xmx96m")) {
        newer.awaitSuccess();
      }
    }

    AtomicInteger count = new AtomicInteger();
    ExportedRecords.read(
        topicOf("t"),
        record ->
            assertThat(LogEvents.parse(record.key()).get("id").asInt())
                .isEqualTo(count.incrementAndGet()));
    assertThat(count).hasValue(rows);
  }

  private long stored() {
    return ExportedRecords.end(topicOf("t"), IsolationLevel.READ_COMMITTED);
  }
}
