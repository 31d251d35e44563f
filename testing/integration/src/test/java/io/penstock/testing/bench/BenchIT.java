package io.penstock.testing.bench;

import static org.assertj.core.api.Assertions.assertThat;

import io.penstock.cli.demo.cluster.Checkout;
import io.penstock.cli.demo.cluster.ChildProcess;
import io.penstock.testing.driver.LongOnly;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@LongOnly
class BenchIT {
  @Test
  void comparesPenstockWithAPeerAndTheLimit(@TempDir Path folder) {
    String script = Checkout.resolve("bin/bench").toString();
    List<String> command =
        List.of(
            "env",
            "JDK_JAVA_OPTIONS=-XX:TieredStopAtLevel=1",
            script,
            "--cases=avro,debezium,copy,export,copy-to,parquet,parquet-avro,log-large,debezium-log-large",
            "--rows=10000",
            "--rounds=1",
            "--warm-ups=0");
    ChildProcess bench = ChildProcess.start("bin/bench", command, folder.resolve("log"), "TERM");
    bench.awaitSuccess();

    for (String name :
        List.of(
            "avro",
            "debezium",
            "copy",
            "export",
            "copy-to",
            "parquet",
            "parquet-avro",
            "log-large",
            "debezium-log-large")) {
      assertThat(bench.log()).containsPattern(name + " \\| +[1-9][\\d,]+ \\|");
    }
    assertThat(bench.log()).containsPattern("avro \\| +debezium \\| +[\\d.]+ \\| +6.0, ");
  }
}
