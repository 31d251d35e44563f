package io.penstock.testing.iceberg;

import static org.assertj.core.api.Assertions.assertThat;

import io.penstock.cli.demo.cluster.Loopback;
import io.penstock.testing.contract.SinkScenario;
import io.penstock.testing.driver.LongOnly;
import io.penstock.testing.driver.TaskDriver;
import io.penstock.testing.fixture.ColumnSpec;
import io.penstock.testing.fixture.ColumnType;
import io.penstock.testing.servers.IcebergRestServer;
import io.penstock.testing.servers.Lake;
import io.penstock.testing.servers.S3Server;
import io.penstock.testing.servers.TcpProxy;
import java.io.IOException;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What a task does when its catalog or its storage fails, or is set up wrongly. */
class IcebergCatalogsIT {
  @Nested
  class ThroughAProxy extends SinkScenario<IcebergFixture> {
    /** It is in the request that commits rows, and in no other. */
    private static final String COMMIT = "penstock.offsets.sink";

    private final int port = IcebergRestServer.shared().port();
    private final TcpProxy proxy = new TcpProxy(Loopback.HOST, port);

    ThroughAProxy() {
      super(IcebergFixture.rest(Lake.Kind.LOCAL));
      String uri = store.settings().get(IcebergRestServer.URI);
      sink.set(IcebergRestServer.URI, uri.replace(":" + port, ":" + proxy.port())).tolerateErrors();
      store.createTable("t", ColumnType.INT64.named("n", ColumnSpec.Rule.KEY));
      produceNumbers(T0, 0, 10);
    }

    @AfterEach
    void closeProxy() {
      proxy.close();
      assertThat(sink.deadLetters().all()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"insert", "upsert"})
    void settlesACommitWhoseAnswerIsLost(String mode) {
      TaskDriver task =
          sink.set("insert.mode", mode).set("pk.mode", "record_value").start().drain();
      produceNumbers(T0, mode.equals("upsert") ? 5 : 10, 20);
      CompletableFuture<Void> lost = proxy.dropRepliesAfter(COMMIT).thenRun(proxy::cut);

      task.drain();

      assertThat(lost).isCompleted();
      assertNumbers(0, 20);
    }

    @Test
    void repeatsNothingIfARequestArrivesAfterItWasGivenUp() {
      TaskDriver task = sink.start().drain();
      produceNumbers(T0, 10, 20);
      CompletableFuture<Void> held = proxy.holdAt(COMMIT).thenRun(proxy::hangUpOnHeld);
      task.drain();

      proxy.heal();
      produceNumbers(T0, 20, 30);
      task.drain();

      assertThat(held).isCompleted();
      assertNumbers(0, 30);
    }

    @Test
    void waitsOutAnOutageThatBeginsWithALostAnswer() {
      TaskDriver task = sink.start().drain();
      produceNumbers(T0, 10, 20);
      CompletableFuture<Void> lost = proxy.dropRepliesAfter(COMMIT).thenRun(proxy::cutAndRefuse);
      task.runUntil("the task pauses", () -> lost.isDone() && !task.paused().isEmpty());

      proxy.heal();
      produceNumbers(T0, 20, 30);
      task.drain();

      assertNumbers(0, 30);
    }
  }

  @Nested
  @LongOnly
  class OnS3 extends SinkScenario<IcebergFixture> {
    OnS3() {
      super(IcebergFixture.jdbc(Lake.Kind.S3));
      createNumbersTable();
    }

    @Test
    void waitsOutAnOutageOfTheStorage() {
      try (TcpProxy proxy = new TcpProxy(Loopback.HOST, S3Server.shared().port())) {
        sink.set("s3.endpoint", "http://" + proxy.host() + ":" + proxy.port())
            .set("connection.timeout.ms", 5000)
            .tolerateErrors();
        produceNumbers(T0, 0, 10);
        TaskDriver task = sink.start().drain();
        proxy.cutAndRefuse();
        produceNumbers(T0, 10, 20);
        task.runUntil("the task pauses", () -> !task.paused().isEmpty());

        proxy.heal();
        task.drain();
      }

      assertNumbers(0, 20);
      assertThat(sink.deadLetters().all()).isEmpty();
    }
  }

  @Nested
  @LongOnly
  class InGlue extends SinkScenario<IcebergFixture> {
    private final GlueStandIn glue = new GlueStandIn();

    InGlue() throws IOException {
      super(IcebergFixture.embedded());
      sink.set(glue.settings()).set("auto.create", true).set("column.n.type", "bigint");
      produceNumbers(T0, 0, 10);
    }

    @AfterEach
    void closeGlue() {
      glue.close();
    }

    @Test
    void createsATableAndResumesFromIt() {
      sink.load();
      sink.groupOffsets().clear();
      produceNumbers(T0, 10, 20);
      sink.load();

      try (IcebergFixture reader = new IcebergFixture(store.lake(), glue.settings())) {
        assertThat(reader.rows("t")).hasSize(20).doesNotHaveDuplicates();
      }
    }

    @Test
    void stopsAtANameThatGlueDoesNotAllow() {
      assertThat(sink.set("table.name.format", "Orders-1").loadUntilFailure()).contains("Orders-1");
    }
  }

  @Nested
  class WrongSettings extends SinkScenario<IcebergFixture> {
    WrongSettings() {
      super(IcebergFixture.embedded());
      sink.set("auto.create", true);
      produceNumbers(T0, 0, 1);
    }

    @ParameterizedTest
    @CsvSource(
        delimiter = '|',
        textBlock =
            """
        connection.url | iceberg:s3://bucket/lake | Only a local warehouse
        iceberg.catalog.uri | http://127.0.0.1:1 | Set iceberg.catalog.type
        iceberg.catalog.type | rset | rset
        iceberg.catalog.type | hadoop | can lose commits
        iceberg.catalog.type | hive | HiveCatalog
        iceberg.catalog.type | rest | uri
        iceberg.catalog.type | jdbc | URI
        iceberg.partition.by | week(n) | not a partition field
        iceberg.partition.by | day(n) | cannot be partitioned
        iceberg.partition.by | missing | cannot be partitioned
        iceberg.tables.auto-create-props.format-version | 1 | must be 2 or 3
        iceberg.tables.auto-create-props.write.target-file-size-bytes | big | whole number
        iceberg.tables.auto-create-props.commit.retry.num-retries | many | commit.retry.num-retries
        iceberg.tables.auto-create-props.write.data.path | nosuch://bucket/data | nosuch
        """)
    void stopsWithTheCause(String key, String value, String message) {
      assertThat(sink.set(key, value).loadUntilFailure()).contains(message);
    }
  }
}
