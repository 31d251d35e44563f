package io.penstock.testing.worker;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.penstock.cli.demo.cluster.Checkout;
import io.penstock.cli.demo.cluster.ConnectRest;
import io.penstock.cli.demo.cluster.ConnectWorker;
import io.penstock.testing.Detour;
import io.penstock.testing.contract.export.ExportedRecords;
import io.penstock.testing.export.BusyWriters;
import io.penstock.testing.export.LogEvents;
import io.penstock.testing.postgres.PostgresFixture;
import io.penstock.testing.servers.KafkaServer;
import io.penstock.testing.servers.PostgresDatabase;
import io.penstock.testing.servers.PostgresServer;
import io.penstock.testing.servers.TcpProxy;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import org.apache.kafka.common.IsolationLevel;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** The source on a real worker with exactly-once support, and the small archive. */
class WorkerExportIT {
  private static ConnectWorker worker;

  private final PostgresFixture store = new PostgresFixture();
  private final String name = "source-" + store.database().name();
  private final ConnectRest rest = worker.rest();
  private final Map<String, String> settings =
      new HashMap<>(
          Map.of(
              "connector.class", "io.penstock.connector.PenstockSourceConnector",
              "exactly.once.support", "required",
              "table.whitelist", "t",
              "topic", name,
              "value.format", "json",
              "poll.interval.ms", "20"));

  @BeforeAll
  static void startWorker() {
    worker =
        KafkaServer.connectCluster(Checkout.archive())
            .heap("256m")
            .set("exactly.once.source.support", "enabled")
            .startWorker();
  }

  @AfterAll
  static void stopWorker() {
    worker.close();
  }

  @AfterEach
  void closeStore() {
    store.close();
  }

  @Test
  void exportsEachRowOnceThroughKillsInTheSnapshotAndWhileFollowing() {
    int rows = 60_000;
    store.execute(
        "CREATE TABLE t (id bigserial PRIMARY KEY, pad text)",
        "INSERT INTO t (pad) SELECT repeat('x', 100) FROM generate_series(1, " + rows + ")");
    PostgresDatabase reader = store.newReader();
    settings.putAll(
        Map.of(
            "mode",
            "incrementing",
            "split.ranges",
            "4",
            "tasks.max",
            "2",
            "batch.max.rows",
            "1000"));

    try (TcpProxy network = new TcpProxy(reader.host(), reader.port())) {
      settings.putAll(reader.at(network.host(), network.port()).settings());
      BusyWriters writers = new BusyWriters(store.database(), "UTC");
      try (writers) {
        network.limitBandwidth(100_000);
        deploy();
        await("the snapshot is under way", () -> committed() > 4000);
        worker.kill();
        assertThat(committed()).isLessThan(rows);
        network.heal();
        worker.restart();
        settings.put("transaction.boundary", "interval");
        settings.put("transaction.boundary.interval.ms", "200");
        rest.deploy(name, settings);

        long seen = store.rows("t", "id").size();
        await(
            "new rows are followed",
            () -> committed() > seen && ExportedRecords.ids(name).size() > seen + 20);
        worker.restart();
      }
      List<Long> all = ExportedRecords.ids(store);
      await("the last row has come", () -> ExportedRecords.ids(name).size() >= all.size());
      rest.stop(name);

      assertThat(ExportedRecords.ids(name)).isEqualTo(all);
    }
  }

  @Test
  void givesStructsToAConverterAndReplaysFromEditedOffsets() {
    store.execute(
        "CREATE TABLE t (id int PRIMARY KEY, price numeric(12,2), at timestamptz)",
        "INSERT INTO t SELECT generate_series(1, 3), 19.99, '2024-03-01 00:00:00.000042Z'");
    settings.putAll(store.database().settings());
    settings.putAll(
        Map.of(
            "value.format", "connect",
            "key.converter", "org.apache.kafka.connect.json.JsonConverter",
            "value.converter", "org.apache.kafka.connect.json.JsonConverter",
            "value.converter.schemas.enable", "false",
            "value.converter.decimal.format", "NUMERIC"));
    deploy();
    awaitRecordsAndStop(3);
    assertThat(ExportedRecords.texts(name))
        .startsWith("{\"id\":1,\"price\":19.99,\"at\":\"2024-03-01T00:00:00.000042Z\"}");

    JsonNode offsets = rest.sourceOffsets(name);
    ObjectNode offset = (ObjectNode) offsets.at("/offsets/0/offset");
    offset.put("done", false).put("after", "two");
    assertThatThrownBy(() -> rest.alterOffsets(name, offsets))
        .hasMessageContaining("its key is not JSON");
    offset.put("after", "[2]");
    rest.alterOffsets(name, offsets);
    rest.resume(name);
    awaitRecordsAndStop(4);

    rest.resetOffsets(name);
    rest.resume(name);
    awaitRecordsAndStop(7);
    assertThat(ExportedRecords.ids(name)).containsExactly(1L, 1L, 2L, 2L, 3L, 3L, 3L);
  }

  @Test
  void waitsForAStoreThatHangsOrIsDownAtItsFirstStart() {
    store.execute("CREATE TABLE t (id int PRIMARY KEY)", "INSERT INTO t VALUES (1), (2)");
    try (Detour detour = new Detour(store.settings())) {
      settings.putAll(store.database().settings());
      settings.put("connection.url", detour.url());
      // Validation needs the store, so the connector gets past it with nothing to export.
      settings.put("filter", "id > 2");
      deploy();
      rest.awaitRunning(name, 1);
      rest.stop(name);
      store.execute("INSERT INTO t VALUES (3)");
      for (Runnable fault :
          List.<Runnable>of(detour.proxy()::stall, detour.proxy()::cutAndRefuse)) {
        rest.stop(name);
        fault.run();
        rest.resume(name);
        await(
            "it runs with no task",
            () -> rest.status(name).at("/connector/state").asText().equals("RUNNING"));
      }
      detour.proxy().heal();

      awaitRecordsAndStop(1);
    }
    assertThat(ExportedRecords.ids(name)).containsExactly(3L);
  }

  @Test
  void refusesToRequireExactlyOnceOfATableWithNoKey() {
    store.execute("CREATE TABLE t (id int)");
    settings.putAll(store.database().settings());

    assertThat(rest.validate(settings)).containsOnlyKeys("exactly.once.support");
  }

  @Test
  void followsALogAndAdvancesItsSlotWhileTheTablesAreQuiet() {
    try (PostgresFixture source = new PostgresFixture(PostgresServer.withLog())) {
      source.execute(
          "CREATE TABLE t (id int PRIMARY KEY)",
          "CREATE TABLE other (id int)",
          "INSERT INTO t VALUES (1)");
      settings.putAll(source.database().settings());
      settings.putAll(Map.of("mode", "log", "log.heartbeat.interval.ms", "100"));
      deploy();
      await("the snapshot has come", () -> committed() > 0);
      source.execute("DELETE FROM t", "INSERT INTO other VALUES (1)");
      String advanced =
          "SELECT 1 FROM pg_replication_slots WHERE database = current_database() AND confirmed_flush_lsn >= '%s'"
              .formatted(source.values("SELECT pg_current_wal_lsn()::text").get(0));
      await(
          "the slot has passed the other table's change", () -> !source.query(advanced).isEmpty());

      rest.stop(name);
      source.execute("INSERT INTO t VALUES (2)");
      rest.resume(name);
      await("the insert has come", () -> LogEvents.summaries(name).size() >= 4);
      rest.stop(name);

      assertThat(LogEvents.summaries(name))
          .containsExactly("r {id:1}", "d {id:1}", "tombstone {id:1}", "c {id:2}");
    }
  }

  @Test
  void namesTheServerSettingThatALogLacks() {
    store.execute("CREATE TABLE t (id int PRIMARY KEY)");
    settings.putAll(store.database().settings());
    settings.put("mode", "log");

    assertThat(rest.validate(settings).toString())
        .contains("ALTER SYSTEM SET wal_level = logical;");
  }

  private void deploy() {
    KafkaServer.shared().createTopic(name, 1);
    rest.deploy(name, settings);
  }

  private long committed() {
    return ExportedRecords.end(name, IsolationLevel.READ_COMMITTED);
  }

  private void awaitRecordsAndStop(int count) {
    await(count + " records have come", () -> ExportedRecords.ids(name).size() >= count);
    rest.stop(name);
  }

  private void await(String what, BooleanSupplier condition) {
    rest.await(name, what, condition);
  }
}
