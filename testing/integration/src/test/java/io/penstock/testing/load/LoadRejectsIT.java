package io.penstock.testing.load;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.penstock.testing.driver.Await;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LoadRejectsIT extends PostgresLoadScenario {
  @BeforeEach
  void create() {
    store.execute("CREATE TABLE t (id bigint CHECK (id <> 77777), name text, total numeric(4,1))");
  }

  @Test
  void rejectsOfSeveralLayoutsCanBeFixedAndLoaded() throws IOException {
    Path first = file("a.csv", "id,name\n1,a\nx2,\"b,\r\n\"\"c\"\"\"\n77777,d\n");
    Path second = file("b.csv", "Name;ID\ne;4\nf;x5\n");
    Path rejects = folder.resolve("bad.txt");
    assertThat(load("--rejects", rejects, first, second).endedWith(3))
        .contains("Loaded 2 rows", "3 rejected");
    String text = Files.readString(rejects);
    assertThat(text)
        .contains(
            "Line 3 of " + first + ": column 'id': 'x2' is not a number",
            "Line 5 of " + first,
            "check constraint",
            "Line 3 of " + second);
    Files.writeString(
        rejects, text.replace("\nx2", "\n2").replace("\n77777", "\n3").replace(";x5", ";5"));
    load("--rejects", rejects, rejects).endedWith(2);
    load(rejects).succeeded();
    assertEachOnce(1, 5);
    assertThat(store.values("SELECT name FROM t WHERE id = 2")).containsExactly("b,\r\n\"c\"");
  }

  @Test
  void theStoreMayRefuseARowFarIntoAPipe() {
    assertThat(
            loadFromStandardInput(csv(1, 80_000), "--max-errors=1", "--set=commit.rows=10000")
                .endedWith(3))
        .contains("Line 77778 of standard input");
    assertThat(count()).isEqualTo(79_999);
  }

  @Test
  void stopsAtTheLimitsAndListsEachRejectOnceAcrossRuns() throws IOException {
    Path file = file("a.csv", "id,total\nx,1\n1,1.25\ny,1\n2,1.25\nz,1\n");
    Path rejects = folder.resolve("bad.csv");
    assertThat(load("--rejects", rejects, "--max-errors=1", file).failed())
        .contains("Line 4", "--max-errors");
    // As a run would leave it that was killed before its commit.
    String kept = Files.readString(rejects);
    Files.writeString(
        rejects, kept + kept.lines().toList().get(2).replace(":0]", ":2]") + "\ny,1\n#penst");
    assertThat(load("--rejects", rejects, "--max-warnings=0", file).failed())
        .contains("Line 5", "--max-warnings");
    assertThat(load("--rejects", rejects, file).endedWith(3)).contains("1 warnings");
    assertThat(Files.readAllLines(rejects))
        .filteredOn(line -> !line.startsWith("#penstock "))
        .containsExactly("x,1", "y,1", "z,1");
    assertEachOnce(1, 2);
  }

  @Test
  void neitherADryRunNorAnotherTableRemovesOrRepeatsEntries() throws IOException {
    store.execute("CREATE TABLE u (LIKE t)");
    Path file = file("a.csv", "id\nx\n77777\n");
    Path rejects = folder.resolve("bad.csv");
    load("--dry-run", "--rejects", rejects, file).endedWith(3);
    load("--rejects", rejects, file).endedWith(3);
    assertThat(load("--dry-run", "--rejects", rejects, file).failed()).contains("real load");
    table = "u";
    load("--rejects", rejects, file).endedWith(3);
    assertThat(Files.readAllLines(rejects))
        .filteredOn(line -> !line.startsWith("#penstock "))
        .containsExactlyInAnyOrder("x", "77777", "x");
  }

  @Test
  void twoLoadsCannotShareARejectsFile() throws IOException {
    Path pipe = fifo("rows");
    Path rejects = folder.resolve("bad.csv");
    CompletableFuture<Run> first =
        loadInBackground("--rejects", rejects, "--set=commit.interval.ms=0", pipe);
    try (Writer out = Files.newBufferedWriter(pipe)) {
      out.append(csv(1, 1)).flush();
      Await.until("the first load runs", () -> count() == 1);
      assertThat(load("--rejects", rejects, file("a.csv", csv(2, 2))).failed())
          .contains("Another load");
    }
    first.join().succeeded();
  }

  @Test
  void leavesAFileThatIsNoRejectsFileAlone() {
    Path other = file("other.csv", "precious");
    assertThat(load("--rejects", other, file("a.csv", "id\nx\n")).failed())
        .contains("rejects file");
    assertThat(other).hasContent("precious");
  }

  @Test
  void aDryRunChecksEveryRowAndWritesNothing() {
    store.execute("INSERT INTO t VALUES (0)");
    assertThat(
            load("--dry-run", "--truncate", "--max-errors=9", file("a.csv", csv(1, 5) + "x,\n"))
                .endedWith(3))
        .contains("checked 5 rows", "Line 7");
    assertThat(store.tables()).containsExactly("t");
    assertEachOnce(0, 0);
  }

  @Test
  void reportsInJson() throws IOException {
    Path file = file("a.csv.gz", LoadFormatsIT.gzip(csv(1, 3000) + "x,\n"));
    Path json = folder.resolve("report.json");
    load("--report", json, "--rejects", folder.resolve("bad"), file).endedWith(3);
    JsonNode report = new ObjectMapper().readTree(json.toFile());
    assertThat(report.get("status").asText()).isEqualTo("done");
    assertThat(List.of("rowsAdded", "rowsRejected", "warnings", "bytesRead"))
        .map(name -> report.get(name).asLong())
        .containsExactly(3000L, 1L, 0L, Files.size(file));
    assertThat(
            List.of("rowsPerSecond", "readBytesPerSecond", "writeBytesPerSecond", "peakHeldBytes"))
        .allMatch(name -> report.get(name).asLong() > 0);
    assertThat(report.get("sourceCompressionRatio").asDouble()).isGreaterThan(2);
    assertThat(report.get("limitedBy").asText()).isNotBlank();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "--shard=0/2",
        "--shard=3/2",
        "--readers=0",
        "--mode=merge",
        "--format=yaml",
        "--set=comit.rows=1",
        "--date-style=dym",
        "--number-style=1,5",
        "--widths=x",
        "--min-chunk-size=0",
        "--read-sources-concurrently=often",
        "--from-table=u",
        "--set=topic.table.map=a:b"
      })
  void refusesWrongUsage(String option) {
    load(option, file("a.csv", csv(1, 1))).endedWith(2);
    assertThat(count()).isZero();
  }
}
