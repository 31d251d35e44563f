package io.penstock.testing.manual;

import static io.penstock.testing.fixture.Spelling.row;
import static org.assertj.core.api.Assertions.assertThat;

import io.penstock.testing.driver.LongOnly;
import io.penstock.testing.iceberg.IcebergFixture;
import io.penstock.testing.servers.IcebergRestServer;
import io.penstock.testing.servers.Lake;
import io.penstock.testing.servers.Spark;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Follows the guide to Iceberg step by step. */
abstract class IcebergGuideExamples extends DeploymentScenario {
  private static final String GUIDE = "lake-in-iceberg";

  private final String orders = site.orders;

  @Test
  @LongOnly
  void aTableThatSparkQueriesAndMaintains(
      @Shown(guide = GUIDE, value = "shipped\"") String changes,
      @Shown(guide = GUIDE, value = "console-producer") String send,
      @Shown(guide = GUIDE, value = "connector.class") String connector,
      @Shown(guide = GUIDE, value = "curl") String curl,
      @Shown(guide = GUIDE, value = "SparkCatalog") String catalog,
      @Shown(guide = GUIDE, value = "SELECT") String query,
      @Shown(guide = GUIDE, value = "rewrite_data_files") String compact,
      @Shown(guide = GUIDE, value = "expire_snapshots") String expire) {
    IcebergFixture store = site.use(IcebergFixture.embedded());
    site.installKafkaScript("kafka-console-producer.sh", "org.apache.kafka.tools.ConsoleProducer");
    fill(orders);
    Spark spark = Spark.shared();
    String folder = store.lake().url().substring("file://".length());
    List<List<String>> latest = List.of(row(1, "shipped", "2.50"), row(2, "placed", "19.90"));

    site.write("changes.jsonl", changes);
    site.run(send);
    site.write("connector.json", site.adapt(connector));
    create(curl, orders + "-iceberg");
    awaitLoaded(orders + "-iceberg", 3);
    Page.settings(catalog.replace("/tmp/lake", folder)).forEach(spark::set);
    assertThat(spark.sql(site.adapt(query))).isEqualTo(latest);

    site.run(send);
    spark.sql(site.adapt(compact));
    spark.sql(site.adapt(expire));
    awaitLoaded(orders + "-iceberg", 6);
    assertThat(spark.sql(site.adapt(query))).isEqualTo(latest);
  }

  @Test
  @LongOnly
  void aRestCatalogOnS3(
      @Shown(guide = GUIDE, value = "shipped\"") String changes,
      @Shown(guide = GUIDE, value = "connector.class") String connector,
      @Shown(guide = GUIDE, value = "type=rest") String production)
      throws IOException {
    IcebergFixture store = site.use(IcebergFixture.rest(Lake.Kind.S3));
    fill(orders, changes.split("\n"));
    Map<String, String> settings = Page.connectorSettings(site.adapt(connector));
    // The stand-ins' addresses and credentials take the place of those shown.
    settings.putAll(store.settings());
    Map<String, String> shown = Page.settings(production);
    assertThat(settings).containsKeys(shown.keySet().toArray(String[]::new));
    shown.keySet().removeAll(List.of("connection.url", IcebergRestServer.URI));
    settings.putAll(shown);

    deploy(orders, settings);

    awaitLoaded(orders, 3);
    assertThat(store.rows(orders, "id", "status"))
        .containsExactlyInAnyOrder(row(1, "shipped"), row(2, "placed"));
  }
}
