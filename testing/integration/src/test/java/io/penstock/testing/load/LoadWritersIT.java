package io.penstock.testing.load;

import static org.assertj.core.api.Assertions.assertThat;

import io.penstock.cli.demo.cluster.ChildProcess;
import io.penstock.testing.driver.Await;
import io.penstock.testing.servers.TcpProxy;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Several connections give the result of one. */
class LoadWritersIT extends PostgresLoadScenario {
  private static final int ROWS = 20_000;

  /**
   * Legs have about 1,500 rows. A check notes each row's backend, and waits while the test holds
   * the lock of its id.
   */
  @BeforeEach
  void create() {
    settings.put("memory.bytes", "1000000");
    store.execute(
        "CREATE FUNCTION backend(id bigint) RETURNS int IMMUTABLE LANGUAGE plpgsql AS"
            + " 'BEGIN IF id % 1000 = 0 THEN PERFORM pg_advisory_xact_lock_shared(id); END IF; RETURN pg_backend_pid(); END'",
        "CREATE TABLE t (id bigint PRIMARY KEY, name text, pid int GENERATED ALWAYS AS (backend(id)) STORED)");
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3})
  void eachWriterHasAConnection(int writers) {
    load(
            "--writers=" + writers,
            "--min-chunk-size=4K",
            file("a.csv", csv(1, 9000)),
            file("b.csv", csv(9001, ROWS)))
        .succeeded();

    assertEachOnce(1, ROWS);
    assertThat(backends()).isEqualTo(writers);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "--read-sources-concurrently=never",
        "--mode=upsert",
        "--set=commit.rows=5000",
        "ALTER TABLE t ADD arrival serial",
        "ALTER TABLE t ADD parent bigint REFERENCES t"
      })
  void oneWritesWhereTheOrderMayMatter(String cause) {
    boolean isFlag = cause.startsWith("--");
    if (!isFlag) {
      store.execute(cause);
    }

    load(isFlag ? cause : "--writers=2", "--min-chunk-size=4K", file("a.csv", csv(1, 8000)))
        .succeeded();

    assertEachOnce(1, 8000);
    assertThat(backends()).isOne();
  }

  @Test
  void theFirstBadRowStopsTheLoadWithNothingCommittedBeyondIt() {
    Path file = file("a.csv", csv(1, ROWS).replaceAll("\n(7000|8500),", "\nx,"));
    assertThat(load("--writers=3", "--min-chunk-size=4K", file).failed())
        .contains("Line 7001 of", "through the row at line 7000");
    assertEachOnce(1, 6999);

    load("--min-chunk-size=4K", file("a.csv", csv(1, ROWS))).succeeded();
    assertEachOnce(1, ROWS);
  }

  @Test
  void rejectsComeInOrderAndStopAtTheirLimit() throws IOException {
    Path file = file("a.csv", csv(1, ROWS).replaceAll("\n(\\d+500),", "\nx$1,"));
    Path rejects = folder.resolve("bad.csv");
    assertThat(load("--rejects", rejects, "--max-errors=9", "--min-chunk-size=4K", file).failed())
        .contains("Line 10501 of", "9 rejected");
    load("--rejects", rejects, "--min-chunk-size=4K", file).endedWith(3);

    assertThat(count()).isEqualTo(ROWS - 19);
    assertThat(Files.readAllLines(rejects))
        .filteredOn(line -> line.startsWith("x"))
        .isEqualTo(range(1, 19).stream().map(n -> "x%1$s500,name %1$s500".formatted(n)).toList());
  }

  /** The later writer has the key first, and the earlier one waits for it. */
  @Test
  void ofTwoRowsWithOneKeyTheEarlierStays() {
    Path file = file("a.csv", csv(1, 3500).replace("\n3300,", "\n2001,again\n3300,"));
    store.execute("SELECT pg_advisory_lock(2000)");
    CompletableFuture<Run> run =
        loadInBackground(
            "--max-errors=1",
            "--retries=0",
            "--min-chunk-size=1K",
            "--set=connection.timeout.ms=8000",
            file);
    Await.until(
        "the later writer has sent its rows",
        () ->
            store.sinkBackendHas("wait_event = 'advisory'")
                && store.sinkBackendHas("wait_event = 'ClientRead' AND backend_xid IS NOT NULL"));
    store.execute("SELECT pg_advisory_unlock_all()");

    assertThat(run.join().endedWith(3)).contains("with one writer", "duplicate key");
    assertEachOnce(1, 3500);
    assertThat(store.values("SELECT name FROM t WHERE id = 2001")).containsExactly("name 2001");
  }

  @Test
  void goesOnIfTheServerAllowsOneConnection() {
    String role = "single_" + store.database().name();
    store.execute(
        "CREATE ROLE " + role + " LOGIN PASSWORD 'p'",
        "GRANT ALL ON t TO " + role,
        "GRANT ALL ON SCHEMA public TO " + role);
    settings.putAll(store.database().as(role, "p").settings());
    store.execute("ALTER ROLE " + role + " CONNECTION LIMIT 1");

    assertThat(load("--min-chunk-size=4K", file("a.csv", csv(1, ROWS))).succeeded())
        .contains("with one writer");
    assertEachOnce(1, ROWS);
  }

  @Test
  void aFileThatThisRunHasFinishedIsNotReadAgain() {
    Path first = file("a.csv", csv(1, 10));
    store.execute("SELECT pg_advisory_lock(5000)");
    try (TcpProxy proxy = throughProxy()) {
      CompletableFuture<Run> run =
          loadInBackground("--min-chunk-size=4K", first, file("b.csv", csv(11, 8000)));
      Await.until("a later leg waits", () -> store.sinkBackendHas("wait_event = 'advisory'"));
      file("a.csv", csv(-9, -1));
      proxy.cut();
      store.execute("SELECT pg_advisory_unlock_all()");
      run.join().succeeded();
    }
    assertEachOnce(1, 8000);
  }

  @Test
  void settlesACommitWhoseAnswerIsLost() {
    try (TcpProxy proxy = throughProxy()) {
      CompletableFuture<Void> dropped = proxy.dropRepliesAfter(";finished=");
      CompletableFuture<Run> run =
          loadInBackground("--min-chunk-size=4K", file("a.csv", csv(1, ROWS)));
      CompletableFuture.anyOf(dropped, run).join();
      assertThat(dropped).isDone();
      proxy.heal();
      proxy.cut();
      run.join().succeeded();
    }
    assertEachOnce(1, ROWS);
  }

  /** A frozen load holds its keys on both connections. */
  @Test
  void theSameCommandFinishesAKilledOrFrozenLoad() {
    settings.put("postgres.claim.wait.ms", "100");
    Object[] command = {"--min-chunk-size=4K", file("a.csv", csv(1, ROWS))};
    for (int id : List.of(6000, 14_000)) {
      store.execute("SELECT pg_advisory_lock(" + id + ")");
      try (ChildProcess load = start("", command)) {
        load.awaitReady(
            () -> store.sinkBackendHas("wait_event = 'advisory' AND query LIKE 'COPY%'"));
        load.signal(id == 6000 ? "KILL" : "STOP");
        store.execute("SELECT pg_advisory_unlock_all()");
        assertThat(count()).isBetween(1000L, id - 1L);
        if (id > 6000) {
          assertThat(load(command).succeeded()).contains("Resuming");
        }
      }
    }
    assertEachOnce(1, ROWS);
  }

  private int backends() {
    return store.values("SELECT DISTINCT pid FROM t").size();
  }
}
