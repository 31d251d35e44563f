package io.penstock.testing.manual;

import static io.penstock.testing.fixture.Spelling.row;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.penstock.testing.contract.export.ExportedRecords;
import io.penstock.testing.export.LogEvents;
import io.penstock.testing.postgres.PostgresFixture;
import io.penstock.testing.servers.PostgresServer;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.IsolationLevel;
import org.junit.jupiter.api.Test;

/** Types the manual's calls of Connect's REST API. */
abstract class RestExamples extends DeploymentScenario {
  private final PostgresFixture store = site.use(new PostgresFixture());

  @Test
  void deploysAndReplays(
      @Shown("@config/postgres-json.json") String deploy,
      @Shown("orders-json/status") String status,
      @Shown("orders-json/stop") String stop,
      @Shown("orders-json/offsets") String reset,
      @Shown("orders-json/resume") String resume)
      throws IOException {
    String connector = site.orders + "-json";
    fill(site.orders, "{\"id\":1}", "{\"id\":2}");

    create(deploy, connector);
    awaitLoaded(connector, 2);
    assertThat(store.rows(site.orders)).containsExactlyInAnyOrder(row(1), row(2));
    assertThat(site.run(status)).contains("RUNNING").doesNotContain("FAILED");
    try (InputStream metrics =
        URI.create("http://" + Site.METRICS + "/metrics").toURL().openStream()) {
      assertThat(new String(metrics.readAllBytes(), UTF_8))
          .contains("penstock_sink_rows_total{connector=\"" + connector);
    }

    site.run(stop);
    store.emptyTable(site.orders);
    // Connect refuses until the tasks have stopped.
    REST.await(connector, "it is reset", () -> site.run(reset).contains("reset successfully"));
    site.run(resume);
    awaitLoaded(connector, 2);
    assertThat(store.rows(site.orders)).containsExactlyInAnyOrder(row(1), row(2));
  }

  @Test
  void exportsAndMovesARange(
      @Shown("@config/postgres-export.json") String deploy, @Shown("\"partition\"") String entry)
      throws IOException {
    String connector = site.orders + "-export";
    String topic = "shop-" + site.orders;
    store.execute(
        site.adapt("CREATE TABLE orders (id serial PRIMARY KEY)"),
        site.adapt("ALTER SEQUENCE orders_id_seq RESTART 1042"),
        site.adapt("INSERT INTO orders VALUES (DEFAULT), (DEFAULT)"));

    create(deploy, connector);
    REST.await(
        connector,
        "it has exported",
        () -> REST.sourceOffsets(connector).toString().contains("[1043]"));
    assertThat(ExportedRecords.ids(topic)).containsExactly(1042L, 1043L);

    REST.stop(connector);
    String plan = REST.sourceOffsets(connector).findValue("plan").toString();
    JsonNode moved = new ObjectMapper().readTree(site.adapt(entry).replace("\"...\"", plan));
    REST.alterOffsets(connector, Map.of("offsets", List.of(moved)));
    REST.resume(connector);
    REST.await(connector, "it has exported again", () -> ExportedRecords.ids(topic).size() > 2);
    assertThat(ExportedRecords.ids(topic)).containsExactly(1042L, 1043L, 1043L);
  }

  @Test
  void exportsALogAndShowsItsStatus(
      @Shown("export PENSTOCK_PASSWORD=secret") String password,
      @Shown("@config/postgres-log.json") String deploy,
      @Shown("connectors/orders-log") String status) {
    store.close();
    String connector = site.orders + "-log";
    site.use(new PostgresFixture(PostgresServer.withLog()))
        .execute(
            site.adapt("CREATE TABLE orders (id int PRIMARY KEY); INSERT INTO orders VALUES (1)"));

    create(deploy, connector);
    String topic = "shop.public." + site.orders;
    REST.await(
        connector,
        "it has exported",
        () ->
            ExportedRecords.end(topic, IsolationLevel.READ_COMMITTED) > 0
                && REST.sourceOffsets(connector).toString().contains("commit"));

    assertThat(LogEvents.summaries(topic)).containsExactly("r {id:1}");
    assertThat(site.run(password, status))
        .containsPattern(site.orders + "_log +reading")
        .contains("RUNNING");
  }

  @Test
  void checksAndRestartsAfterAnUpgrade(
      @Shown("@config/postgres-json.json") String deploy,
      @Shown(guide = "upgrade", value = "connector-plugins") String plugins,
      @Shown(guide = "upgrade", value = "expand=status") String statuses,
      @Shown(guide = "upgrade", value = "/restart") String restart) {
    String connector = site.orders + "-json";
    fill(site.orders, "{\"id\":1}");
    create(deploy, connector);
    awaitLoaded(connector, 1);

    assertThat(site.run(plugins)).containsPattern("PenstockSinkConnector[^}]*\"version\":\"\\d");
    assertThat(site.run(statuses)).contains(connector, "RUNNING");
    assertThat(site.run(restart)).contains(connector).doesNotContain("error_code");
  }
}
