package io.penstock.testing.duckdb;

import static io.penstock.testing.fixture.ColumnType.INT32;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.penstock.cli.demo.cluster.KafkaJvm;
import io.penstock.testing.contract.SinkScenario;
import io.penstock.testing.driver.TaskDriver;
import io.penstock.testing.fixture.ColumnSpec.Rule;
import java.io.IOException;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import org.junit.jupiter.api.Test;

/** One process at a time may write a database file. */
class DuckDbFileIT extends SinkScenario<DuckDbFixture> {
  DuckDbFileIT() {
    super(new DuckDbFixture());
  }

  @Test
  void releasesTheFileAfterALoadHasFailed() throws IOException {
    store.createTable("t", INT32.named("n", Rule.UNIQUE));
    store.disconnect();
    produce(T0, "{'n':0}", "{'n':1}", "{'n':0}");
    TaskDriver idle = sink.startTask().assign(T1).drain();

    assertThat(sink.startTask().assign(T0).awaitFailure()).contains("t-0@2");
    idle.stop();

    release(openInAnotherProcess());
    assertNumbers(0, 2);
  }

  @Test
  void explainsThatAnotherProcessHoldsTheFile() throws IOException {
    Process other = openInAnotherProcess();
    try {
      assertThat(sink.set("auto.create", true).validate().get("connection.url"))
          .contains("Another process holds", "single writer");
    } finally {
      release(other);
    }
    assertThat(sink.validate()).isEmpty();
  }

  private Process openInAnotherProcess() throws IOException {
    Process process =
        new ProcessBuilder(
                KafkaJvm.java().toString(),
                "-cp",
                System.getProperty("java.class.path"),
                Holder.class.getName(),
                store.settings().get("connection.url"))
            .redirectErrorStream(true)
            .start();
    assertThat(process.inputReader(UTF_8).readLine()).isEqualTo("open");
    return process;
  }

  private static void release(Process holder) throws IOException {
    holder.getOutputStream().close();
    assertThat(holder.onExit().join().exitValue()).isZero();
  }

  /** Holds a database open until its input ends. */
  static final class Holder {
    private Holder() {}

    public static void main(String[] arguments) throws IOException, SQLException {
      Connection connection = DriverManager.getConnection(arguments[0]);
      System.out.println("open");
      System.in.transferTo(System.out);
      connection.close();
    }
  }
}
