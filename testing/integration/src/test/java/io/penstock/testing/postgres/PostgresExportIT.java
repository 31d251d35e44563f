package io.penstock.testing.postgres;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.penstock.exporter.Export;
import io.penstock.exporter.ExportJob;
import io.penstock.exporter.ExportSettings;
import io.penstock.exporter.KeyRange;
import io.penstock.exporter.RangePosition;
import io.penstock.exporter.RunOptions;
import io.penstock.exporter.SplitPlan;
import io.penstock.exporter.record.RecordBatch;
import io.penstock.spi.config.Settings;
import io.penstock.testing.Detour;
import io.penstock.testing.contract.export.ExportScenario;
import io.penstock.testing.contract.export.ExportedRecords;
import io.penstock.testing.driver.Await;
import io.penstock.testing.servers.PostgresDatabase;
import io.penstock.testing.servers.TcpProxy;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Connections, outages, offsets and settings of the source. */
class PostgresExportIT extends ExportScenario<PostgresFixture> {
  /** More than the queue and the sockets hold, so that readers must wait in the middle. */
  private static final int MANY = 60_000;

  private static final String READERS =
      "SELECT count(*) FROM pg_stat_activity WHERE datname = current_database() AND query LIKE 'COPY%' AND state = 'active'";

  PostgresExportIT() {
    super(new PostgresFixture());
  }

  @Test
  void readsSideBySideOnNoMoreConnectionsThanAllowed() {
    fill(MANY);
    source.set("split.ranges", 4).set("max.connections", 3).start();

    Await.until("three ranges are being read", () -> store.values(READERS).equals(List.of("3")));
    Await.stays(() -> assertThat(Integer.valueOf(store.values(READERS).get(0))).isLessThan(4));
    source.awaitExactly(MANY);

    assertIds(1, MANY + 1);
  }

  @Test
  void readsTheLastRangeOfATimeCursorAfterTheOthers() {
    fill(MANY / 3);
    store.execute("ALTER TABLE t ADD at timestamptz NOT NULL DEFAULT '2024-03-01'");
    source.set("mode", "timestamp").set("timestamp.column.name", "at").set("split.ranges", 2);
    source.maxTasks(2).start().awaitExactly(MANY / 3);
    assertThat(source.offsets()).hasSize(2);
    assertThat(ids()).isSorted();
  }

  @Test
  void goesOnFromTheLastRowAfterAnOutage() {
    fill(MANY);
    PostgresDatabase database = store.database();
    try (TcpProxy network = new TcpProxy(database.host(), database.port())) {
      source
          .set(database.at(network.host(), network.port()).settings())
          .set("split.ranges", 2)
          .set("batch.max.rows", 500);
      source.start().runUntil("rows have come", () -> !source.records().isEmpty());
      network.cutAndRefuse();
      Await.until("the reads are broken", () -> store.values(READERS).equals(List.of("0")));
      network.heal();
      source.awaitExactly(MANY);
      assertIds(1, MANY + 1);

      source.resetOffsets();
      source.set("query.retry.attempts", 1).start();
      network.cutAndRefuse();
      assertThatThrownBy(() -> source.awaitExactly(2 * MANY))
          .hasMessageContaining("Gave up after 1 retries");
    }
  }

  @Test
  void failsAtItsFirstStartOnceRetriesRunOut() {
    fill(1);
    try (Detour detour = new Detour(store.settings())) {
      source.set("connection.url", detour.url()).set("connection.timeout.ms", 2000);
      detour.proxy().stall();

      assertThat(source.set("query.retry.attempts", 1).runUntilFailure())
          .contains("Gave up after 1 retries");
    }
  }

  @Test
  void givesUpItsTransactionWhileNobodyTakesItsRecords() throws InterruptedException {
    fill(MANY);
    Map<String, String> settings = new HashMap<>(store.database().settings());
    settings.putAll(Map.of("table.whitelist", "t", "value.format", "json"));
    ExportJob job = new ExportJob(new Settings(ExportSettings.definition(), settings));
    KeyRange whole =
        new KeyRange(
            job.feeds().get(0),
            new SplitPlan(List.of("id"), false, false, List.of(), List.of()),
            0);
    List<Long> ids = new ArrayList<>();

    try (Export export =
        new Export(
            job,
            new RunOptions(false, 1, null, 100, 1 << 16, Duration.ofMillis(300), ""),
            Map.of(whole, RangePosition.START))) {
      for (boolean altered = false; !export.isFinished(); ) {
        RecordBatch batch = export.poll(Duration.ofMillis(50));
        for (int i = 0; batch != null && i < batch.size(); i++) {
          ids.add(ExportedRecords.idOf(new String((byte[]) batch.value(i), UTF_8)));
        }
        if (!altered && batch != null) {
          store.execute("SET lock_timeout = '60s'", "ALTER TABLE t DROP pad");
          altered = true;
        }
      }
    }

    assertThat(ids).isEqualTo(ExportedRecords.ids(store));
  }

  @Test
  void exportsEveryRowOfTablesThatInheritOrArePartitioned() {
    store.execute(
        "CREATE TABLE t (id int PRIMARY KEY)",
        "CREATE TABLE heir () INHERITS (t)",
        "INSERT INTO t VALUES (1), (2)",
        "INSERT INTO heir VALUES (1), (2)",
        "CREATE TABLE p (id int PRIMARY KEY) PARTITION BY HASH (id)",
        "CREATE TABLE p0 PARTITION OF p FOR VALUES WITH (MODULUS 2, REMAINDER 0)",
        "CREATE TABLE p1 PARTITION OF p FOR VALUES WITH (MODULUS 2, REMAINDER 1)",
        "INSERT INTO p SELECT generate_series(3, 6)");

    source.crashAt(1);
    source.set("table.whitelist", "t,p").set("split.ranges", 2).start().awaitExactly(8);

    assertThat(ids()).containsExactlyInAnyOrder(1L, 1L, 2L, 2L, 3L, 4L, 5L, 6L);
  }

  @Test
  void neverWrites() {
    fill(1);
    store.execute("CREATE SEQUENCE s");

    assertThat(source.query("SELECT nextval('s') AS id").runUntilFailure()).contains("read-only");
  }

  @Test
  void movesToAnEditedOffsetAndRefusesOneThatMakesNoSense() {
    fill(5);
    source.start().awaitExactly(5);
    Map<String, ?> partition = Map.of("table", "t", "range", "0");
    Map<String, Object> offset = source.offsets().get(partition);
    assertThat(offset)
        .containsEntry("after", "[5]")
        .containsEntry("done", true)
        .containsEntry("version", 1);

    Map.of("version", 2, "after", "5", "done", "no", "plan", "{}")
        .forEach(
            (key, wrong) -> {
              Map<String, Object> edited = new HashMap<>(offset);
              edited.put(key, wrong);
              assertThatThrownBy(() -> source.alterOffset(partition, edited))
                  .hasMessageContaining("is not valid");
            });
    assertThatThrownBy(() -> source.alterOffset(Map.of("table", "t", "range", "3"), offset))
        .hasMessageContaining("no range 3");
    assertThatThrownBy(() -> source.alterOffset(Map.of("table", "t"), offset))
        .hasMessageContaining("a table and a range number");
    source.alterOffset(Map.of("left by", "another connector"), null);

    offset.putAll(Map.of("after", "[3]", "done", false));
    source.alterOffset(partition, offset);
    source.start().awaitExactly(7);
    assertThat(ids()).endsWith(5L, 4L, 5L);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      query | SELECT 1 | table.whitelist | either tables or a query
      topic | a b | topic | not a valid topic name
      timestamp.column.name | at | timestamp.column.name | no effect in mode snapshot
      mode | timestamp | timestamp.column.name | must be a timestamp column
      table.exclude.list | x | table.exclude.list | table.blacklist
      numeric.mapping | best_fit | numeric.mapping | exports decimals exactly
      date.calendar.system | LEGACY | date.calendar.system | proleptic
      value.converter | org.apache.kafka.connect.json.JsonConverter | value.format | ByteArrayConverter
      value.format | avro | schema.registry.url | registry
      connection.password | CANARY | connection.password | authentication failed
      """)
  void putsEachErrorOnItsSetting(String key, String value, String blamed, String message) {
    fill(1);

    Map<String, String> errors = source.set(key, value).validate();

    assertThat(errors).containsOnlyKeys(blamed);
    assertThat(errors.get(blamed)).contains(message).doesNotContain("CANARY");
  }

  @Test
  void connectNeedHoldOnlyTheLastRecordOfEachPollUntilItCommits() {
    createTableWithIds();
    insertIds(0, 300);
    source.set("batch.max.rows", 100).start().awaitExactly(300);

    assertThat(new HashSet<>(source.records()))
        .as("three last records, and one for all others")
        .hasSize(4);
  }

  private void fill(int rows) {
    store.execute(
        "CREATE TABLE t (id int PRIMARY KEY, pad text)",
        "INSERT INTO t SELECT generate_series(1, " + rows + "), repeat('x', 1000)");
  }
}
