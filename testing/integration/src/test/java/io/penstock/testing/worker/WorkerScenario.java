package io.penstock.testing.worker;

import io.penstock.cli.demo.cluster.Checkout;
import io.penstock.cli.demo.cluster.ConnectWorker;
import io.penstock.cli.demo.cluster.Kafka;
import io.penstock.testing.postgres.PostgresFixture;
import io.penstock.testing.servers.KafkaServer;
import org.junit.jupiter.api.AfterEach;

/**
 * A test on the worker that most tests share. It has the small archive and a 256 MB heap, and logs
 * as much as a worker does by default.
 */
abstract class WorkerScenario {
  static final Kafka KAFKA = KafkaServer.shared();
  static final ConnectWorker WORKER =
      KafkaServer.connectCluster(Checkout.archive())
          .heap("256m")
          .logInFull()
          // So nothing but the task's own timer wakes an idle poll.
          .set("offset.flush.interval.ms", "3600000")
          .startWorker();

  final PostgresFixture store = new PostgresFixture();
  final Deployment sink = new Deployment(WORKER, store);

  @AfterEach
  void deleteConnector() {
    try (store) {
      WORKER.checkAlive();
      sink.close();
    }
  }
}
