package io.penstock.testing.manual;

import io.penstock.cli.demo.cluster.ChildProcess;
import io.prometheus.jmx.JavaAgent;
import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Nested;

/** Sets up a worker as the page on installing says, and runs on it all examples that need one. */
class ManualWorkerIT {
  private static Site host;
  private static ChildProcess worker;

  @BeforeAll
  static void startTheWorker(
      @Shown("-full.zip -d") String install,
      @Shown("export PENSTOCK_PASSWORD=secret") String password,
      @Shown("KAFKA_OPTS") String agent,
      @Shown("connect-distributed.sh") String start)
      throws IOException, URISyntaxException {
    host = new Site();
    Files.createSymbolicLink(
        host.path("opt/jmx_prometheus_javaagent.jar"),
        Path.of(JavaAgent.class.getProtectionDomain().getCodeSource().getLocation().toURI()));
    host.installKafkaScript(
        "connect-distributed.sh", "org.apache.kafka.connect.cli.ConnectDistributed");
    host.run(install);
    worker = host.start(password, agent, "export PENSTOCK_REGISTRY_LOGIN=a:b", "exec " + start);
    worker.awaitReady(DeploymentScenario.REST::isHealthy);
  }

  @AfterAll
  static void stopTheWorker() {
    if (worker != null) {
      worker.close();
    }
    host.close();
  }

  @Nested
  class Rest extends RestExamples {}

  @Nested
  class Settings extends SettingsExamples {}

  @Nested
  class Guides extends GuideExamples {}

  @Nested
  class IcebergGuide extends IcebergGuideExamples {}

  @Nested
  class Config extends ConfigExamples {}
}
