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

/** A load of many commits keeps the order of its rows, and goes on from its last commit. */
class LoadCommitsIT extends PostgresLoadScenario {
  private static final int ROWS = 20_000;

  /** A generated column makes a row wait while the test holds the lock of its id. */
  @BeforeEach
  void create() {
    settings.put("memory.bytes", "1000000");
    settings.put("commit.rows", "1500");
    store.execute(
        "CREATE FUNCTION backend(id bigint) RETURNS int IMMUTABLE LANGUAGE plpgsql AS"
            + " 'BEGIN IF id % 1000 = 0 THEN PERFORM pg_advisory_xact_lock_shared(id); END IF; RETURN pg_backend_pid(); END'",
        "CREATE TABLE t (id bigint PRIMARY KEY, name text, pid int GENERATED ALWAYS AS (backend(id)) STORED)");
  }

  @Test
  void theFirstBadRowStopsTheLoadWithNothingCommittedBeyondIt() {
    Path file = file("a.csv", csv(1, ROWS).replaceAll("\n(7000|8500),", "\nx,"));
    assertThat(load("--min-chunk-size=4K", file).failed())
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

  @Test
  void needsOnlyOneConnection() {
    String role = "single_" + store.database().name();
    store.execute(
        "CREATE ROLE " + role + " LOGIN PASSWORD 'p'",
        "GRANT ALL ON t TO " + role,
        "GRANT ALL ON SCHEMA public TO " + role);
    settings.putAll(store.database().as(role, "p").settings());
    store.execute("ALTER ROLE " + role + " CONNECTION LIMIT 1");

    load("--min-chunk-size=4K", file("a.csv", csv(1, ROWS))).succeeded();
    assertEachOnce(1, ROWS);
  }

  @Test
  void aFileThatThisRunHasFinishedIsNotReadAgain() {
    Path first = file("a.csv", csv(1, 10));
    store.execute("SELECT pg_advisory_lock(5000)");
    try (TcpProxy proxy = throughProxy()) {
      CompletableFuture<Run> run =
          loadInBackground("--min-chunk-size=4K", first, file("b.csv", csv(11, 8000)));
      Await.until("the second file waits", () -> store.sinkBackendHas("wait_event = 'advisory'"));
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
}
