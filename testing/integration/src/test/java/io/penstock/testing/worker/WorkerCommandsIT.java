package io.penstock.testing.worker;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.penstock.cli.demo.cluster.ConnectCluster;
import io.penstock.cli.demo.cluster.Loopback;
import io.penstock.cli.demo.cluster.Wait;
import io.penstock.testing.driver.DrivenSink;
import io.penstock.testing.driver.LongOnly;
import io.penstock.testing.fixture.ColumnType;
import io.penstock.testing.manual.Shown;
import io.penstock.testing.operate.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.regex.Matcher;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The manual's commands for operating a sink, on a connector that a worker runs. */
class WorkerCommandsIT extends WorkerScenario {
  @TempDir private Path folder;

  @Test
  void takeASinkThroughItsLife(
      @Shown("penstock preview --connector") String preview,
      @Shown(
              "penstock status --connector http://localhost:8083/connectors/orders --bootstrap-server localhost:9092")
          String status,
      @Shown("penstock verify --connector") String verify,
      @Shown("penstock dead-letters list --connector") String list,
      @Shown("penstock dead-letters replay --connector") String replay,
      @Shown("penstock dead-letters discard") String discard,
      @Shown("penstock rewind --connector") String rewind)
      throws IOException {
    // The converter and the transform must run in the command as they do in the worker.
    sink.convertJson()
        .set("value.converter.schemas.enable", false)
        .set("key.converter", ConnectCluster.BYTES_CONVERTER)
        .set("transforms", "rename")
        .set("transforms.rename.type", "org.apache.kafka.connect.transforms.ReplaceField$Value")
        .set("transforms.rename.renames", "number:id")
        .set("name", sink.name)
        .set("auto.create", true)
        .set("insert.mode", "upsert")
        .set("pk.mode", "record_value")
        .set("pk.fields", "id")
        .fill(Deployment.json("{'number':1,'qty':1}", "no json"));
    new ObjectMapper().writeValue(folder.resolve("orders.json").toFile(), sink.settings);
    assertThat(run(preview).endedWith(3))
        .contains(
            "CREATE TABLE \"t\" (\"id\" bigint",
            "PRIMARY KEY",
            "upsert " + sink.name + "-0@0",
            "1 would be rejected");
    assertThat(store.tables()).isEmpty();

    sink.deploy().awaitFailure();
    assertThat(run(status).endedWith(3))
        .containsPattern(
            "FAILED .* com.fasterxml.jackson.core.JsonParseException|FAILED .*Unrecognized token");
    sink.close();

    sink.keepDeadLetters().deploy().await("the table is made", () -> store.tables().contains("t"));
    sink.append(
        Deployment.json("{'number':2,'late':1}", "{'number':3,'late':1}", "{'number':3,'qty':3}"));
    sink.awaitCommitted(5);
    assertThat(run(status + " --json").rows("partitions", "stored", "end", "lag", "expiring"))
        .containsExactly("5 5 0 0");
    assertThat(run(verify).endedWith(0)).contains("No row differs");
    assertThat(run(list + " --json").rows("dead_letters", "records")).containsExactly("2", "1");
    assertThat(run(replay).failure()).contains("must not run during a replay");

    store.addColumn("t", ColumnType.INT64.named("late"));
    sink.stop();
    // The newer record of key 3 sets another column, so it does not supersede that dead letter.
    assertThat(run(replay + " --json").rows("replayed", "loaded", "superseded", "held", "failed"))
        .containsExactly("1 0 1 1");
    assertThat(run(discard.replace("orders-0@5", sink.name + "-0@1")).endedWith(0))
        .contains("discarded: 1. Still listed: 1.");
    store.execute("DELETE FROM t WHERE id = 1");
    assertThat(run(verify).endedWith(3)).containsPattern("missing +id=1");

    WORKER.rest().resume(sink.name);
    WORKER.rest().awaitRunning(sink.name, 1);
    assertThat(run(rewind + " --yes --set=insert.mode=insert").err()).contains("Rows would repeat");
    assertThat(run(rewind + " --yes").endedWith(0)).contains("READ_AGAIN", "connector is resumed");
    sink.await("the row is back", () -> store.rows("t").size() == 3);
  }

  @Test
  void aWrongAddressGetsOneLine() {
    String status = "penstock status --bootstrap-server localhost:9092 --connector ";
    assertThat(run(status + "http://me:hunter2@localhost:8083/connectors/nobody").failure())
        .contains("404", "nobody")
        .doesNotContain("hunter2");
    assertThat(run(status + "http://me:hunter2@localhost:8083").failure())
        .contains("/connectors/NAME")
        .doesNotContain("hunter2");
    assertThat(
            run(status + "http://" + Loopback.HOST + ":" + Loopback.freePort() + "/connectors/a")
                .failure())
        .contains("Cannot reach Connect");
  }

  @Test
  void convertsAFile(@Shown("penstock convert --connector") String convert) throws IOException {
    Files.writeString(
        folder.resolve("jdbc-sink.json"),
        "{\"connector.class\":\"io.confluent.connect.jdbc.JdbcSinkConnector\"}");
    assertThat(run(convert.replaceFirst(" >.*", "")).endedWith(0))
        .contains("PenstockSinkConnector");
  }

  @LongOnly
  @ParameterizedTest
  @ValueSource(strings = {"insert", "upsert"})
  void verifyReportsNothingFalseUnderLiveTraffic(String mode) {
    boolean upserts = mode.equals("upsert");
    store.execute(
        "CREATE TABLE t (id bigint %s, a bigint CHECK (a %% 97 <> 0), b bigint)"
            .formatted(upserts ? "PRIMARY KEY" : ""));
    KAFKA.createTopic(sink.name, 4);
    sink.keepDeadLetters().set("tasks.max", 2).set("insert.mode", mode).set("key.format", "json");
    if (upserts) {
      sink.set("pk.mode", "record_key").set("pk.fields", "id").set("delete.enabled", true);
    }
    sink.deploy();
    AtomicBoolean goesOn = new AtomicBoolean(true);
    CompletableFuture<Void> traffic = DrivenSink.inBackground(() -> produce(upserts, goesOn));
    try {
      sink.await("rows are loaded", () -> KAFKA.committedBy(sink.name) > 0);
      for (int i = 0; i < 10; i++) {
        assertThat(
                run("penstock verify --bootstrap-server localhost:9092 --connector http://localhost:8083/connectors/orders")
                    .endedWith(0))
            .contains("No row differs")
            .doesNotContain("records that are gone", "several partitions");
      }
    } finally {
      goesOn.set(false);
      traffic.join();
    }
  }

  private void produce(boolean deletes, AtomicBoolean goesOn) {
    Random random = new Random(1);
    try (Producer<byte[], byte[]> producer = KAFKA.producer(Map.of())) {
      for (long i = 0; goesOn.get(); i++) {
        int id = random.nextInt(500);
        String value = "{\"id\":%s,\"%s\":%s}".formatted(id, random.nextBoolean() ? "a" : "b", i);
        var unused =
            producer.send(
                new ProducerRecord<>(
                    sink.name,
                    ("" + id).getBytes(UTF_8),
                    deletes && i % 7 == 0 ? null : value.getBytes(UTF_8)));
        if (i % 10 == 0) {
          Wait.sleep(Duration.ofMillis(10));
        }
      }
    }
  }

  private Run run(String example) {
    String command =
        example
            .replace("localhost:8083", WORKER.rest().url().replace("http://", ""))
            .replace("localhost:9092", KAFKA.bootstrapServers())
            .replace("connectors/orders", "connectors/" + sink.name)
            .replaceAll("[\\w-]+\\.json", Matcher.quoteReplacement(folder + "/") + "$0");
    return Run.of(Stream.of(command.split(" +")).skip(1).toList());
  }
}
