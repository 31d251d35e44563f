package io.penstock.testing.manual;

import static io.penstock.testing.fixture.Spelling.row;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.penstock.testing.contract.export.ExportedRecords;
import io.penstock.testing.duckdb.DuckDbFixture;
import io.penstock.testing.export.LogEvents;
import io.penstock.testing.parquet.ParquetFixture;
import io.penstock.testing.postgres.PostgresFixture;
import io.penstock.testing.servers.Lake;
import io.penstock.testing.servers.PostgresServer;
import java.io.IOException;
import java.nio.file.Files;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Types the manual's commands that need no worker. */
class ManualCommandsIT {
  private static final String CSV = "id,total\n1,2.50\n2,7.25\n";

  @AutoClose private final Site site = new Site();
  private final String orders = site.orders;

  @Test
  void checksAndInstallsTheArchives(
      @Shown("sha256sum") String verify,
      @Shown("unzip connector/target/penstock-kafka-connect-0.1.0.zip") String plugin,
      @Shown("unzip cli/") String command,
      @Shown("penstock --help") String help) {
    assertThat(site.run(verify, verify.replace("connector/", "cli/")).lines()).hasSize(3);

    site.run(plugin);
    assertThat(site.path("opt/connect-plugins"))
        .isDirectoryRecursivelyContaining("glob:**/lib/penstock-connector-*.jar");

    site.run(command);
    assertThat(site.run(help)).contains("Usage: penstock", "load", "export");
  }

  @Test
  void loadsAFileAndExportsItsTable(
      @Shown("--key id orders.csv") String load, @Shown("export --url jdbc:duckdb") String export) {
    DuckDbFixture store = site.use(new DuckDbFixture());
    site.write("orders.csv", CSV);

    site.run(load, export);

    assertThat(store.rows(orders, "id")).containsExactly(row(1), row(2));
    assertThat(ExportedRecords.ids(orders)).containsExactly(1L, 2L);
  }

  @Test
  void tunesAndLoads(
      @Shown("export PENSTOCK_PASSWORD=secret") String password,
      @Shown("penstock tune") String tune,
      @Shown("load --url jdbc:postgresql") String load) {
    PostgresFixture store = site.use(new PostgresFixture());
    store.execute("CREATE TABLE " + orders + " (id int PRIMARY KEY, total numeric)");
    site.write("orders.csv", CSV);

    assertThat(site.run(password, tune, load)).contains("Settings", "Loaded 2 rows");

    assertThat(store.rows(orders)).containsExactly(row(1, "2.50"), row(2, "7.25"));
    assertThat(store.rows(orders + "_trial")).isEmpty();
  }

  @Test
  void loadsAPatternAndKeepsTheRejects(@Shown("--rejects bad.csv") String load) {
    DuckDbFixture store = site.use(new DuckDbFixture());
    site.write("exports/2024/a.csv", CSV);
    site.write("exports/2025/01/b.csv", "id,total\n3,1.00\n4,1.00,spare\n");

    assertThat(site.run("gzip -r exports", load + " || echo status $?")).endsWith("status 3\n");

    assertThat(store.rows(orders, "id")).containsExactlyInAnyOrder(row(1), row(2), row(3));
    assertThat(site.path("bad.csv")).content().endsWith("4,1.00,spare\n");
  }

  @Test
  void exportsASnapshotAndThenByACursor(
      @Shown("export PENSTOCK_PASSWORD=secret") String password,
      @Shown("export --url jdbc:postgresql") String snapshot,
      @Shown("--job nightly-orders") String nightly) {
    site.use(new PostgresFixture())
        .execute(
            "CREATE TABLE "
                + orders
                + " (id int PRIMARY KEY, updated_at timestamptz NOT NULL DEFAULT now())",
            "INSERT INTO " + orders + " VALUES (1), (2)");
    site.write(
        "shop.properties",
        site.adapt("connection.url=jdbc:postgresql://db/shop\nconnection.user=reader"));
    site.write("kafka.properties", site.adapt("bootstrap.servers=localhost:9092"));

    site.run(password, snapshot);
    assertThat(ExportedRecords.ids(orders)).containsExactly(1L, 2L);

    site.run(password, nightly);
    assertThat(ExportedRecords.ids(orders)).containsExactly(1L, 1L, 2L, 2L);
  }

  @Test
  void exportsALogWithTheLeastGrantsAndDropsItsSlot(
      @Shown("exporter REPLICATION") String grants,
      @Shown("export PENSTOCK_PASSWORD=secret") String password,
      @Shown("export --log") String export,
      @Shown("penstock slots --url jdbc:postgresql://localhost/shop --user exporter") String list,
      @Shown("--drop orders_log") String drop) {
    PostgresFixture store = site.use(new PostgresFixture(PostgresServer.withLog()));
    store.execute(
        site.adapt(
            "ALTER ROLE orders NOSUPERUSER; CREATE TABLE orders (id int PRIMARY KEY); INSERT INTO orders VALUES (1);"
                + grants.replace("exporter", "orders")));
    String slot = orders + "_log";

    assertThat(site.run(password, export, list, drop))
        .contains("Slot " + slot + " remains", "Dropped slot " + slot + ".")
        .containsPattern(slot + " +idle");

    assertThat(LogEvents.summaries("shop.public." + orders)).containsExactly("r {id:1}");
    assertThat(
            store.query("SELECT 1 FROM pg_replication_slots WHERE database = current_database()"))
        .isEmpty();
  }

  @Test
  void theGuideExportsOnlyNewRowsOnASecondRun(
      @Shown(guide = "export-a-table", value = "CREATE TABLE") String create,
      @Shown(guide = "export-a-table", value = "PASSWORD") String password,
      @Shown(guide = "export-a-table", value = "--cursor id") String export,
      @Shown(guide = "export-a-table", value = "console-consumer") String consume,
      @Shown(guide = "export-a-table", value = "\"item\"") String printed) {
    PostgresFixture store = site.use(new PostgresFixture());
    store.execute(site.adapt(create));
    site.installKafkaScript(
        "kafka-console-consumer.sh", "org.apache.kafka.tools.consumer.ConsoleConsumer");

    assertThat(site.run(password, export, consume)).contains(printed);

    store.execute(site.adapt("INSERT INTO orders (item) VALUES ('pot')"));
    site.run(password, export);
    assertThat(ExportedRecords.ids(orders + "_copy")).containsExactly(1L, 2L, 3L);
  }

  @Test
  void exportsADeclaredTableOfFiles(
      @Shown("partitionBy") String schema, @Shown("export --url file:") String export)
      throws IOException {
    ParquetFixture store = site.use(new ParquetFixture(Lake.Kind.LOCAL));
    Files.writeString(
        Files.createDirectories(store.localPath(orders + "/_schema")).resolve("1.json"), schema);
    site.write("a.csv", "id,at\n7,2024-03-01T10:00:00Z\n");

    site.run("penstock load --url file:///lake --table orders a.csv", export);

    assertThat(store.localPath(orders + "/dt=2024-03-01")).isNotEmptyDirectory();
    assertThat(ExportedRecords.ids(orders)).containsExactly(7L);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "curl https://host/a.csv",
        "curl localhost:1",
        "load --url s3://bucket/lake",
        "load --url jdbc:h2:shop",
        "export --bootstrap-server broker:9092",
        "unzip a.zip -d /srv"
      })
  void anExampleThatWouldLeaveTheSiteIsRefused(String example) {
    assertThatThrownBy(() -> site.adapt(example)).isInstanceOf(AssertionError.class);
  }
}
