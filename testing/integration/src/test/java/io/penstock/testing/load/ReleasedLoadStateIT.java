package io.penstock.testing.load;

import static org.assertj.core.api.Assertions.assertThat;

import io.penstock.testing.TestStore;
import io.penstock.testing.fixture.SqlFixture;
import io.penstock.testing.upgrade.ReleasedSamples;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;

/** {@code penstock load} continues from the positions and rejects that the first release stored. */
class ReleasedLoadStateIT {
  abstract static class StateTable extends LoadScenario<SqlFixture> {
    private final TestStore kind;

    StateTable(TestStore kind) {
      super((SqlFixture) kind.newFixture());
      this.kind = kind;
      table = "loaded";
    }

    @BeforeEach
    void restore() throws IOException {
      ReleasedSamples.restore(kind, store, folder.toRealPath());
    }

    @Test
    void loadsOnlyTheRowsThatAreLeft() {
      assertThat(load(file("finished.csv", rows(0, 2))).succeeded()).contains("already loaded");
      assertThat(load(file("unfinished.csv", rows(3, 7))).succeeded()).contains("Loaded 3 rows");
      loadFromStandardInput(pipedRows(), "--max-errors=1").endedWith(3);

      assertThat(loaded()).isEqualTo(range(0, 13).stream().filter(n -> n != 9 && n != 12).toList());
    }

    static String rows(long first, long last) {
      return csv(first, last).replaceFirst("id", "n");
    }

    static String pipedRows() {
      return rows(8, 13).replace("\n9,", "\nx9,").replace("\n12,", "\nx12,");
    }

    List<Long> loaded() {
      return store.values("SELECT n FROM loaded ORDER BY n").stream().map(Long::valueOf).toList();
    }
  }

  @Nested
  class Postgres extends StateTable {
    Postgres() {
      super(TestStore.POSTGRES);
    }

    @Test
    void addsToTheRejectsFileWhichCanThenBeFixedAndLoaded() throws IOException {
      Path rejects = file("rejects", ReleasedSamples.text("rejects.txt"));

      loadFromStandardInput(pipedRows(), "--rejects", rejects).endedWith(3);
      Files.writeString(rejects, Files.readString(rejects).replace("\nx", "\n"));
      load(rejects).succeeded();

      assertThat(loaded()).filteredOn(n -> n >= 8).isEqualTo(range(8, 13));
    }
  }

  @Nested
  class MariaDb extends StateTable {
    MariaDb() {
      super(TestStore.MARIADB);
    }
  }

  @Nested
  class DuckDb extends StateTable {
    DuckDb() {
      super(TestStore.DUCKDB);
    }
  }

  @Nested
  class Jdbc extends StateTable {
    Jdbc() {
      super(TestStore.JDBC);
    }
  }

  @Nested
  class Sqlite extends StateTable {
    Sqlite() {
      super(TestStore.SQLITE);
    }
  }
}
