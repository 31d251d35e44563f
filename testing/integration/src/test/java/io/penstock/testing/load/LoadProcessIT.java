package io.penstock.testing.load;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.penstock.cli.demo.cluster.ChildProcess;
import java.io.IOException;
import java.io.OutputStream;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The command in a process of its own, which can be killed and has a heap to keep to. */
class LoadProcessIT extends PostgresLoadScenario {
  private static final int ROWS = 60_000;

  /**
   * A lock that the test holds stops the load at a row of its choice, in the middle of a
   * transaction.
   */
  @BeforeEach
  void create() {
    createTable();
    store.execute(
        "INSERT INTO t VALUES (-1)",
        "CREATE FUNCTION gate(id bigint) RETURNS boolean LANGUAGE sql AS 'SELECT pg_advisory_xact_lock_shared(id) IS NOT NULL'",
        "ALTER TABLE t ADD CHECK (id % 10000 <> 5000 OR gate(id))");
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 20})
  void theSameCommandFinishesAKilledLoad(int files) throws IOException {
    int each = ROWS / files;
    for (int i = 0; i < files; i++) {
      String text = csv((long) i * each + 1, (i + 1L) * each) + "bad" + i + ",\n";
      file(
          "in/" + (100 + i) + (i % 2 == 0 ? ".csv" : ".csv.gz"),
          i % 2 == 0 ? text.getBytes(UTF_8) : LoadFormatsIT.gzip(text));
    }
    Path rejects = folder.resolve("bad.csv");
    Object[] command = {
      "--truncate",
      "--rejects",
      rejects,
      "--read-sources-concurrently=always",
      "--min-chunk-size=8K",
      "--set=commit.rows=4000",
      folder.resolve("in")
    };
    for (int id : List.of(15_000, 45_000)) {
      store.execute("SELECT pg_advisory_lock(" + id + ")");
      ChildProcess load = start("", command);
      load.awaitReady(() -> store.sinkBackendHas("wait_event = 'advisory'"));
      load.close();
      store.execute("SELECT pg_advisory_unlock_all()", "INSERT INTO t VALUES (0)");
      assertThat(count()).isBetween(1000L, ROWS - 1L);
    }
    assertThat(load(command).endedWith(3)).contains("Resuming");
    assertThat(store.values("DELETE FROM t WHERE id = 0 RETURNING id")).hasSize(2);
    assertEachOnce(1, ROWS);
    assertThat(Files.readAllLines(rejects))
        .filteredOn(line -> line.startsWith("bad"))
        .hasSize(files)
        .doesNotHaveDuplicates();
  }

  @Test
  void aFileOnStandardInputNeedsNoLastLineEnd() {
    String file = file("a.csv", csv(1, 3).strip()).toString();
    try (ChildProcess load =
        startThrough(List.of("sh", "-c", "exec \"$@\" <\"$0\"", file), "", "-")) {
      load.awaitSuccess();
    }
    assertThat(store.values("SELECT name FROM t WHERE id > 0 ORDER BY id"))
        .containsExactly("name 1", "name 2", "name 3");
  }

  @Test
  void aSignalCommitsWhatWasReadAndSaysSo() throws IOException {
    Path pipe = fifo("rows");
    try (ChildProcess load = start("", "--set=commit.interval.ms=600000", pipe);
        Writer out = Files.newBufferedWriter(pipe)) {
      out.append(csv(1, 5)).append("6,cut sh").flush();
      load.awaitReady(() -> store.sinkBackendHas("query LIKE 'COPY%'"));
      load.signal("TERM");
      load.awaitExit();
      assertThat(load.log()).contains("Committed 5 rows", "stopped", "through the row at line 6");
    }
    assertThat(count()).isEqualTo(6);
  }

  @Test
  void neitherALongLineNorAnOpenQuoteFillsTheHeap() throws IOException {
    Path pipe = fifo("rows");
    try (ChildProcess load = start("-Xmx64m", "--max-errors=1", pipe)) {
      try (OutputStream out = Files.newOutputStream(pipe)) {
        out.write("id,name\n1,a\n2,".getBytes(UTF_8));
        byte[] mebibyte = "x".repeat(1 << 20).getBytes(UTF_8);
        for (int i = 0; i < 200; i++) {
          out.write(mebibyte);
        }
        out.write("\n3,c\n4,\"open\n".getBytes(UTF_8));
        byte[] rows = "5,e\n".repeat(1 << 18).getBytes(UTF_8);
        assertThatThrownBy(
                () -> {
                  for (int i = 0; i < 200; i++) {
                    out.write(rows);
                  }
                })
            .isInstanceOf(IOException.class);
      }
      load.awaitExit();
      assertThat(load.log())
          .contains("Line 3 of", "209715202 bytes", "quote in the row at line 5 is not closed")
          .doesNotContain("OutOfMemory");
    }
    assertThat(ids()).containsExactly(-1L, 1L, 3L);
  }
}
