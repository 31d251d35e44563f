package io.penstock.testing.worker;

import static org.assertj.core.api.Assertions.assertThat;

import io.penstock.cli.demo.cluster.Checkout;
import io.penstock.cli.demo.cluster.ConnectCluster;
import io.penstock.cli.demo.cluster.ConnectWorker;
import io.penstock.testing.driver.LongOnly;
import io.penstock.testing.fixture.ColumnType;
import io.penstock.testing.iceberg.IcebergFixture;
import io.penstock.testing.operate.Run;
import io.penstock.testing.servers.KafkaServer;
import io.penstock.testing.servers.Lake;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** {@code penstock rewind} on a worker's connector whose positions are in an Iceberg table. */
@LongOnly
class IcebergRewindIT {
  @Test
  void loadsRemovedRowsAgainAndRepeatsNone() {
    try (ConnectCluster cluster = KafkaServer.connectCluster(Checkout.fullArchive());
        IcebergFixture store = IcebergFixture.rest(Lake.Kind.LOCAL)) {
      ConnectWorker worker = cluster.startWorker();
      store.createTable("t", ColumnType.INT64.named("id"), ColumnType.INT64.named("qty"));
      try (Deployment sink = new Deployment(worker, store)) {
        String connector = worker.rest().url() + "/connectors/" + sink.name;
        sink.set("insert.mode", "upsert")
            .set("pk.mode", "record_value")
            .set("pk.fields", "id")
            .set("commit.interval.ms", 200)
            .fill(Deployment.json("{'id':1,'qty':1}", "{'id':2,'qty':2}", "{'id':1,'qty':3}"))
            .deploy()
            .awaitCommitted(3);
        store.emptyTable("t");
        assertThat(run(connector, "verify").endedWith(3)).containsPattern("missing +id=1");

        assertThat(run(connector, "rewind", "--to=1h", "--yes", "--set=insert.mode=insert").err())
            .contains("Rows would repeat");
        assertThat(run(connector, "rewind", "--to=1h", "--yes").endedWith(0))
            .contains("READ_AGAIN", "connector is resumed");
        sink.append(Deployment.json("{'id':3,'qty':4}"));
        sink.awaitCommitted(4);

        assertThat(store.rows("t", "id", "qty"))
            .containsExactlyInAnyOrder(List.of("1", "3"), List.of("2", "2"), List.of("3", "4"));
        assertThat(run(connector, "verify").endedWith(0)).contains("No row differs");
      }
    }
  }

  private static Run run(String connector, String... command) {
    String brokers = KafkaServer.shared().bootstrapServers();
    return Run.of(
        Stream.concat(
                Stream.of(command),
                Stream.of("--connector=" + connector, "--bootstrap-server=" + brokers))
            .toList());
  }
}
