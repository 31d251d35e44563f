package io.penstock.testing.load;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class TuneIT extends PostgresLoadScenario {
  @Test
  void triesSettingsOnAScratchTableAndPrintsOnesThatLoad() {
    store.execute("CREATE TABLE t (id bigint PRIMARY KEY, name text)", "INSERT INTO t VALUES (0)");
    Path file = file("a.csv", csv(1, 9000));
    String output =
        run("tune", "--scratch-table=trial", "--sample-rows=3000", "--rounds=1", file).succeeded();
    assertThat(
            output
                .lines()
                .filter(line -> line.matches(" +\\d+ +\\d+ +\\d+ +none +\\d+ +[1-9][\\d,]+ .+")))
        .hasSizeGreaterThanOrEqualTo(6);
    assertThat(output).contains(" 8000 ", "-Xmx256m", "Tasks ");
    assertThat(store.tables()).containsExactlyInAnyOrder("t", "trial");
    assertThat(store.rows("trial")).isEmpty();
    assertEachOnce(0, 0);

    String settings =
        output.lines().filter(line -> line.contains("Settings")).findFirst().orElseThrow();
    load(Stream.concat(
                Stream.of(settings.replace("Settings", "").strip().split(" ")), Stream.of(file))
            .toArray())
        .succeeded();
    assertEachOnce(0, 9000);
  }

  @Test
  void neverTakesATableWithRowsForScratch() {
    createTable();
    store.execute("INSERT INTO t VALUES (0)", "CREATE TABLE other AS TABLE t");
    Path file = file("a.csv", csv(1, 10));
    assertThat(run("tune", "--scratch-table=public.T", file).endedWith(2)).contains("another name");
    assertThat(run("tune", "--scratch-table=other", file).failed()).contains("has rows");
    assertThat(store.rows("other")).hasSize(1);
    assertEachOnce(0, 0);
  }

  @Test
  void neverTakesATableWhosePolicyHidesItsRows() {
    createTable();
    String role = "tenant_" + store.database().name();
    store.execute(
        "CREATE TABLE other AS SELECT 1 AS id, '' AS name",
        "ALTER TABLE other ENABLE ROW LEVEL SECURITY",
        "CREATE ROLE " + role + " LOGIN PASSWORD 'p'",
        "GRANT ALL ON t, other TO " + role);
    settings.putAll(store.database().as(role, "p").settings());

    assertThat(run("tune", "--scratch-table=other", file("a.csv", csv(1, 10))).failed())
        .contains("policy");
    assertThat(store.rows("other")).hasSize(1);
  }
}
