package io.penstock.testing.load;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Patterns, folders and named pipes. */
class LoadLocalIT extends PostgresLoadScenario {
  @Test
  void findsFilesByPatternAndFolder() {
    createTable();
    file("in/a1.csv", csv(1, 1));
    file("in/deep/er/a2.csv", csv(2, 2));
    file("in/[x].csv", csv(3, 3));
    file("in/.hidden.csv", csv(0, 0));
    file("in/_temporary/a.csv", csv(0, 0));
    load(folder + "/in/**/a?.csv").succeeded();
    assertEachOnce(1, 2);
    assertThat(load(folder + "/in/[x].csv", "file://" + folder + "/in").succeeded())
        .contains("Loaded 1 rows", "_temporary");
    assertEachOnce(1, 3);
  }

  @Test
  void underNeverRowsArriveInSourceOrder() throws IOException {
    createTable();
    Object[] files = {
      "--read-sources-concurrently=never",
      "--readers=4",
      "--parsers=3",
      "--min-chunk-size=1K",
      "--set=block.rows=100",
      file("z.csv", csv(1, 9000)),
      file("a.csv.gz", LoadFormatsIT.gzip(csv(9001, 15_000))),
      file("b.csv.gz", LoadFormatsIT.gzip(csv(15_001, 15_010)))
    };
    store.execute("ALTER TABLE t ADD arrival serial");
    load(files).succeeded();
    assertThat(store.values("SELECT count(*) FROM t WHERE id = arrival")).containsExactly("15010");
  }

  @Test
  void loadsMoreFilesThanOnePipelineClaims() {
    createTable();
    IntStream.rangeClosed(1, 450).forEach(id -> file("in/" + id + ".csv", csv(id, id)));
    load("--read-sources-concurrently=always", folder.resolve("in")).succeeded();
    load("--again", "--truncate", folder.resolve("in")).succeeded();
    assertEachOnce(1, 450);
  }

  @ParameterizedTest
  @ValueSource(strings = {"allow", "never", "2"})
  void oneWriterMayFeedThePipesInAnyOrder(String policy) throws IOException {
    createTable();
    store.execute("ALTER TABLE t ADD arrival serial");
    List<Path> pipes = List.of(fifo("a"), fifo("b"), fifo("c"));
    CompletableFuture<Run> run =
        loadInBackground(
            "--readers=1",
            "--read-sources-concurrently=" + policy,
            pipes.get(0),
            pipes.get(1),
            pipes.get(2));
    for (int i = 2; i >= 0; i--) {
      Files.writeString(pipes.get(i), csv(10_000L * i + 1, 10_000L * (i + 1)));
    }
    run.join().succeeded();
    assertEachOnce(1, 30_000);
    if (policy.equals("never")) {
      assertThat(store.values("SELECT count(*) FROM t WHERE id = arrival"))
          .containsExactly("30000");
    }
  }

  @Test
  void aNewTableIsInferredFromAPipeThatIsStillLoadedWhole() {
    loadFromStandardInput(csv(1, 25_000), "--create").succeeded();
    assertEachOnce(1, 25_000);
    assertThat(columnTypes()).containsExactly("id bigint", "name text");
  }

  @Test
  void everyWriteModeKeepsTheOrderOfTheFiles() throws IOException {
    store.execute("CREATE TABLE t (id bigint PRIMARY KEY, name text)");
    load(
            "--mode=upsert",
            file("1.csv.gz", LoadFormatsIT.gzip(csv(1, 20_000) + "1,first\n")),
            file("2.csv.gz", LoadFormatsIT.gzip("id,name\n1,second\n")))
        .succeeded();
    load("--mode=update", file("3.csv", "id,name\n2,updated\n-1,no\n")).succeeded();
    load("--mode=ignore", file("4.csv", "id,name\n3,no\n0,new\n")).succeeded();
    load("--mode=delete", file("5.csv", "id\n4\n")).succeeded();
    assertThat(store.values("SELECT name FROM t WHERE id < 6 ORDER BY id"))
        .containsExactly("new", "second", "updated", "name 3", "name 5");
  }
}
