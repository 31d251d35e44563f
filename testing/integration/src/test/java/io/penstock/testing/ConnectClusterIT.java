package io.penstock.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.penstock.cli.demo.cluster.Checkout;
import io.penstock.cli.demo.cluster.ConnectCluster;
import io.penstock.cli.demo.cluster.ConnectWorker;
import io.penstock.testing.driver.LongOnly;
import io.penstock.testing.servers.KafkaServer;
import java.io.IOException;
import java.nio.file.Files;
import org.junit.jupiter.api.Test;

class ConnectClusterIT {
  @Test
  void workersHaveNeitherPenstockNorItsLibrariesOnTheClassPath() throws IOException {
    assertThat(Files.readString(Checkout.kafkaClassPathFile(), UTF_8))
        .contains("connect-runtime")
        .doesNotContain("penstock-engine", "postgresql", "duckdb", "avro");
  }

  @Test
  @LongOnly
  void aFrozenWorkerCanBeKilled() {
    try (ConnectCluster cluster = KafkaServer.connectCluster(Checkout.archive())) {
      ConnectWorker worker = cluster.startWorker();
      worker.freeze();
      worker.kill();
      assertThatThrownBy(worker::checkAlive).hasMessageContaining("status 137");
    }
  }
}
