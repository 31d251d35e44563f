package io.penstock.testing.operate;

import static org.assertj.core.api.Assertions.assertThat;

import io.penstock.cli.Penstock;
import io.penstock.cli.demo.cluster.Kafka;
import io.penstock.operations.Status;
import io.penstock.operations.sink.Sink;
import io.penstock.testing.memory.CommitProtocol;
import io.penstock.testing.memory.MemoryFixture;
import io.penstock.testing.postgres.PostgresFixture;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.Writer;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

class StatusIT {
  @Test
  void countsExpiredAndExpiringRecordsAndTheRateBetweenLooks() {
    try (OperatedSink sink = new OperatedSink(new MemoryFixture(CommitProtocol.SAVEPOINTS))) {
      sink.set("auto.create", "true").send("{'id':0}");
      sink.load();
      sink.send("{'id':1}", "{'id':2}", "{'id':3}");
      sink.expireBefore(0, 3);
      // Topics keep records for seven days.
      long old = Instant.now().minus(Duration.ofHours(160)).toEpochMilli();
      try (Producer<byte[], byte[]> producer = OperatedSink.KAFKA.producer(Map.of())) {
        Kafka.await(producer.send(new ProducerRecord<>(sink.name, 1, old, null, new byte[1])));
      }

      Run run = sink.run("status --json");
      run.endedWith(3);
      assertThat(run.rows("partitions", "stored", "end", "lag", "expiring", "expired"))
          .containsExactly("1 4 1 0 2", "null 1 1 1 0");

      try (Sink opened = sink.open()) {
        Status status = new Status(opened);
        assertThat(status.look().json()).doesNotContain("rates");
        assertThat(status.look().json())
            .contains("\"loaded_per_second\":0", "\"lag\":2,\"seconds_left\":null");
      }
    }
  }

  @Test
  @Timeout(120)
  void watchesThroughAnOutageOfConnectUntilItsOutputIsClosed() throws IOException {
    try (OperatedSink sink = new OperatedSink(new MemoryFixture(CommitProtocol.SAVEPOINTS));
        ConnectStandIn connect = new ConnectStandIn(sink.set("auto.create", "true"))) {
      sink.send("{'id':0}");
      sink.run("status --watch=0").endedWith(2);
      List<Run> reports = new ArrayList<>();
      PrintWriter out =
          new PrintWriter(Writer.nullWriter()) {
            @Override
            public void println(String report) {
              reports.add(new Run(0, report, ""));
              if (reports.size() == 1) {
                sink.load();
                connect.stop();
              } else {
                setError();
              }
            }
          };
      List<String> watch = connect.arguments("status", "--json", "--watch", "1");
      assertThat(Penstock.commandLine().setOut(out).execute(watch.toArray(String[]::new)))
          .isEqualTo(3);

      assertThat(reports).hasSize(2);
      assertThat(reports.get(0).rows("partitions", "lag")).containsExactly("1", "0");
      assertThat(reports.get(0).rows("tasks", "state")).containsExactly("STOPPED");
      assertThat(reports.get(1).rows("rates", "arriving_per_second", "lag", "seconds_left"))
          .containsExactly("0 0 0");
      assertThat(reports.get(1).out()).contains("Cannot reach Connect");
    }
  }

  @Test
  void aRoleThatMayOnlyReadOffsetsGetsItsStatusAndOneLineFromVerify() {
    PostgresFixture store = new PostgresFixture();
    try (OperatedSink sink = new OperatedSink(store)) {
      sink.set("auto.create", "true").send("{'id':0}");
      sink.load();
      store.execute(
          "CREATE ROLE " + sink.name + " LOGIN PASSWORD 'hunter2'",
          "GRANT SELECT ON penstock_offsets TO " + sink.name);
      sink.set("connection.user", sink.name, "connection.password", "hunter2");

      assertThat(sink.run("status --json").rows("partitions", "stored"))
          .containsExactly("1", "null");
      assertThat(sink.run("verify").failure())
          .containsIgnoringCase("table")
          .doesNotContain("hunter2");
      sink.set("connection.password", "hunter3");
      assertThat(sink.run("status").failure())
          .contains("password authentication")
          .doesNotContain("hunter3");
    }
  }
}
