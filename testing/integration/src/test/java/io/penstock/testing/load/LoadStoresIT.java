package io.penstock.testing.load;

import static io.penstock.testing.fixture.Spelling.row;
import static org.assertj.core.api.Assertions.assertThat;

import io.penstock.testing.clickhouse.ClickHouseFixture;
import io.penstock.testing.duckdb.DuckDbFixture;
import io.penstock.testing.fixture.StoreFixture;
import io.penstock.testing.iceberg.IcebergFixture;
import io.penstock.testing.jdbc.H2Fixture;
import io.penstock.testing.jdbc.SqliteFixture;
import io.penstock.testing.mariadb.MariaDbFixture;
import io.penstock.testing.parquet.ParquetFixture;
import io.penstock.testing.servers.ClickHouseDatabase;
import io.penstock.testing.servers.TcpProxy;
import java.nio.file.Path;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;

/** The same loads into each store. */
class LoadStoresIT {
  abstract static class AnyStore extends LoadScenario<StoreFixture> {
    AnyStore(StoreFixture store) {
      super(store);
    }

    @Test
    void createsResumesAndKnowsAFinishedFile() {
      Path first = file("in/a.csv", csv(1, 3));
      load("--create", "--dry-run", first).succeeded();
      assertThat(store.tables()).doesNotContain("t");
      load("--create", first).succeeded();
      file("in/b.csv", csv(4, 5) + "x,\n");
      load(folder.resolve("in")).failed();
      file("in/b.csv", csv(4, 7));
      assertThat(load(folder.resolve("in")).succeeded())
          .contains("already loaded", "Resuming", "Loaded 2 rows");
      assertEachOnce(1, 7);
      table = otherSpelling();
      assertThat(load(folder.resolve("in")).succeeded()).contains("Nothing to do");
      replace();
    }

    abstract String otherSpelling();

    void replace() {
      store.emptyTable("t");
      assertThat(load(folder.resolve("in")).failed()).contains("is empty");
      load("--restart", folder.resolve("in")).succeeded();
      load("--truncate", "--again", folder.resolve("in/a.csv")).succeeded();
      assertEachOnce(1, 3);
    }
  }

  abstract static class KeyedStore extends AnyStore {
    KeyedStore(StoreFixture store) {
      super(store);
    }

    @Test
    void aCopyKeepsItsPrimaryKey() {
      try (DuckDbFixture source = new DuckDbFixture()) {
        source.execute(
            "CREATE TABLE u (id int, name text, n int, PRIMARY KEY (name, id))",
            "INSERT INTO u VALUES (1, 'a', 1)");
        load("--create", "--from-url=" + source.settings().get("connection.url"), "--from-table=u")
            .succeeded();
      }
      load("--mode=upsert", file("a.csv", "id,name,n\n1,a,2\n1,b,3\n")).succeeded();
      assertThat(store.rows("t")).containsExactlyInAnyOrder(row(1, "a", 2), row(1, "b", 3));
    }

    @Test
    void upserts() {
      load("--create", "--mode=upsert", "--key=id", file("a.csv", csv(1, 2) + "1,new\n"))
          .succeeded();
      assertThat(store.rows("t")).containsExactlyInAnyOrder(row(1, "new"), row(2, "name 2"));
    }
  }

  @Nested
  class DuckDb extends KeyedStore {
    DuckDb() {
      super(new DuckDbFixture());
    }

    @Override
    String otherSpelling() {
      return "main.t";
    }
  }

  @Nested
  class MariaDb extends KeyedStore {
    MariaDb() {
      super(new MariaDbFixture());
    }

    @Override
    String otherSpelling() {
      return ((MariaDbFixture) store).database().name() + ".t";
    }
  }

  @Nested
  class H2 extends KeyedStore {
    H2() {
      super(new H2Fixture());
    }

    @Override
    String otherSpelling() {
      return "public.t";
    }
  }

  @Nested
  class Sqlite extends KeyedStore {
    Sqlite() {
      super(new SqliteFixture());
    }

    @Override
    String otherSpelling() {
      return "main.t";
    }
  }

  @Nested
  class ClickHouse extends AnyStore {
    ClickHouse() {
      super(new ClickHouseFixture());
    }

    @Override
    String otherSpelling() {
      return ((ClickHouseFixture) store).database().name() + ".t";
    }

    @Test
    void anInsertInDoubtIsRepeatedOnlyWithTheSameRows() {
      createTable();
      ClickHouseDatabase database = ((ClickHouseFixture) store).database();
      try (TcpProxy proxy = new TcpProxy(database.host(), database.port())) {
        settings.putAll(database.at(proxy.host(), proxy.port()).settings());
        var unused =
            proxy.dropRepliesAfter("insert_deduplication_token").thenRun(proxy::cutAndRefuse);
        load("--retries=0", file("a.csv", csv(1, 5))).failed();
      }
      settings.putAll(store.settings());
      assertThat(load(file("a.csv", csv(11, 15))).failed()).contains("no longer the same");
      load(file("a.csv", csv(1, 5))).succeeded();
      assertEachOnce(1, 5);
    }

    @Test
    void upsertsByAVersionColumn() {
      Path file = file("a.csv", "id,v,name\n1,2,new\n1,1,old\n");
      assertThat(load("--create", "--mode=upsert", "--key=id", file).endedWith(2))
          .contains("version.column");
      load("--create", "--mode=upsert", "--key=id", "--set=version.column=v", file).succeeded();
      assertThat(store.rows("t", "id", "name")).containsExactly(row(1, "new"));
    }
  }

  @Nested
  class Iceberg extends KeyedStore {
    Iceberg() {
      super(IcebergFixture.embedded());
    }

    @Override
    String otherSpelling() {
      return "default.t";
    }
  }

  @Nested
  class Parquet extends AnyStore {
    Parquet() {
      super(new ParquetFixture());
    }

    @Override
    String otherSpelling() {
      return "\"t\"";
    }

    @Override
    void replace() {
      assertThat(load("--truncate", "--again", folder.resolve("in")).failed())
          .contains("only adds rows");
      assertThat(load(folder.resolve("in")).succeeded()).contains("Nothing to do");
      load("--mode=upsert", folder.resolve("in")).endedWith(2);
      loadFromStandardInput(csv(8, 9)).succeeded();
      assertThat(
              run("tune", "--scratch-table=trial", "--rounds=1", folder.resolve("in")).succeeded())
          .contains("zstd");
      assertEachOnce(1, 9);
    }
  }
}
