package io.penstock.testing.worker;

import static io.penstock.testing.contract.export.ExportedRecords.headers;
import static io.penstock.testing.worker.Deployment.assertNumbers;
import static io.penstock.testing.worker.Deployment.json;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.penstock.cli.demo.cluster.ConnectCluster;
import io.penstock.testing.duckdb.DuckDbFixture;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.internals.RecordHeader;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What a user sees of bad records and bad settings, and what they must not see. */
class WorkerErrorsIT extends WorkerScenario {
  private static final String CANARY = "CANARY";
  private static final List<byte[]> TWO_BAD_RECORDS =
      json("{'n':0}", "{'n': 'x'}", "{'n':1}", "{'n':-1}", "{'n':2}");

  @BeforeEach
  void createTable() {
    store.execute("CREATE TABLE t (n bigint CHECK (n >= 0))");
  }

  @Test
  void failsAtABadRecordAndNamesIt() {
    String failure = sink.fill(TWO_BAD_RECORDS).deploy().awaitFailure();

    assertThat(failure)
        .contains("(topic " + sink.name + ", partition 0, offset 1)", "column \"n\": ");
    assertNumbers(store, 0, 1);
  }

  @Test
  void sendsBadRecordsUnchangedToTheDeadLetterTopic() {
    sink.keepDeadLetters().fill(TWO_BAD_RECORDS).deploy().awaitCommitted(5);

    assertNumbers(store, 0, 3);
    List<ConsumerRecord<byte[], byte[]>> letters = sink.deadLetters();
    assertThat(letters)
        .extracting(ConsumerRecord::value)
        .containsExactly(TWO_BAD_RECORDS.get(1), TWO_BAD_RECORDS.get(3));
    assertThat(headers(letters.get(0))).contains(sink.partition + "@1", "column \"n\": ");
    assertThat(headers(letters.get(1)))
        .contains(sink.partition + "@3", "column \"n\": ", "check constraint");
  }

  /** With these converters, the task makes a record anew for its dead letter. */
  @Test
  void keepsTheKeyTimeAndHeadersOfADeadLetterThatWasReadAsBytes() {
    byte[] notText = {(byte) 0xFF, 0, (byte) 0xC3};
    byte[] refused = TWO_BAD_RECORDS.get(3);
    long time = System.currentTimeMillis() - 1000;
    List<Header> header = List.of(new RecordHeader("trace", "1.50".getBytes(UTF_8)));
    List<ProducerRecord<byte[], byte[]>> bad =
        List.of(
            new ProducerRecord<>(sink.name, 0, time, notText, notText),
            new ProducerRecord<>(sink.name, 0, time + 1, null, refused),
            new ProducerRecord<>(sink.name, 0, time + 2, new byte[0], refused),
            new ProducerRecord<>(sink.name, 0, time + 3, notText, refused, header));
    sink.set("key.converter", ConnectCluster.BYTES_CONVERTER).keepDeadLetters();
    sink.fill(json("{'n':0}")).send(bad);

    sink.deploy().awaitCommitted(5);

    List<ConsumerRecord<byte[], byte[]>> letters = sink.deadLetters();
    assertThat(letters)
        .extracting(ConsumerRecord::key, ConsumerRecord::value, ConsumerRecord::timestamp)
        .containsExactlyElementsOf(
            bad.stream().map(one -> tuple(one.key(), one.value(), one.timestamp())).toList());
    assertThat(letters.get(1).headers().lastHeader("__connect.errors.offset").value())
        .asString()
        .isEqualTo("2");
    assertThat(letters.get(3).headers().lastHeader("trace")).isEqualTo(header.get(0));
  }

  @Test
  void showsNoValueInTheStatusOrTheLog() {
    List<byte[]> records =
        json("{'n':-4111111111111111}", "{'n':'x4111111111111111'}", "{'n':-4111111111111111}");
    sink.keepDeadLetters().set("errors.log.enable", "true").set("errors.max.rows", "2");

    assertThat(sink.fill(records).deploy().awaitFailure())
        .contains("offset 2", "t_n_check")
        .doesNotContain("4111111111111111");

    assertThat(sink.deadLetters())
        .extracting(ConsumerRecord::value)
        .containsExactly(records.get(0), records.get(1));
    assertThat(sink.deadLetters())
        .extracting(letter -> letter.headers().lastHeader("__connect.errors.exception.message"))
        .allSatisfy(reason -> assertThat(reason.value()).asString().contains("4111111111111111"));
    assertThat(WORKER.log())
        .contains(sink.partition + "@0", sink.partition + "@1")
        .doesNotContain("4111111111111111");
  }

  @ParameterizedTest
  @CsvSource({
    "connection.url, postgres://host/shop, jdbc:postgresql:",
    "connection.url, jdbc:unknown:x, No JDBC driver accepts",
    "connection.password, wrong, password authentication failed",
    "table.name.format, absent, auto.create",
    "offsets.table, absent.state, CREATE TABLE",
    "value.format, yaml, json",
    "db.timezone, Mars/Olympus, not a time zone",
    "commit.interval.ms, soon, soon",
    "errors.tolerance, all, errors.drop.allowed",
    "consumer.override.isolation.level, read_uncommitted, isolation.level=read_committed",
    "batch.size, 100, commit.rows"
  })
  void putsEachValidationErrorOnItsKey(String key, String value, String advice) {
    assertThat(WORKER.rest().validate(sink.settings)).isEmpty();

    Map<String, List<String>> errors = WORKER.rest().validate(sink.set(key, value).settings);

    assertThat(errors).containsOnlyKeys(key);
    assertThat(errors.get(key).toString()).contains(advice);
  }

  @Test
  void namesTheFullArchiveForDuckDb() {
    try (DuckDbFixture duckDb = new DuckDbFixture()) {
      Map<String, List<String>> errors =
          WORKER.rest().validate(new Deployment(WORKER, duckDb).settings);

      assertThat(errors.get("connection.url")).singleElement().asString().contains("-full.zip");
    }
  }

  @Test
  void showsNoPasswordInValidation() {
    String url = store.database().url();
    for (String wrong :
        List.of(
            url + "_absent?password=" + CANARY,
            url + "?password=" + CANARY + "%zz",
            url + ";password=" + CANARY,
            url.replace("//", "//user:" + CANARY + "@"),
            "jdbc:unknown:x?password=" + CANARY)) {
      Map<String, List<String>> errors =
          WORKER.rest().validate(sink.set("connection.url", wrong).settings);

      assertThat(errors).isNotEmpty().asString().doesNotContain(CANARY);
    }
    assertThat(WORKER.log().lines()).noneMatch(line -> line.contains(CANARY));
  }

  @Test
  void showsNoPasswordInDeadLettersStatusOrLog() {
    String role = sink.name + "_role";
    store.execute("CREATE ROLE " + role + " SUPERUSER LOGIN PASSWORD '" + CANARY + "'");
    sink.set("connection.url", store.database().url() + "?password=" + CANARY)
        .set("connection.user", role)
        .set("connection.password", CANARY);
    sink.keepDeadLetters().fill(TWO_BAD_RECORDS).deploy().awaitCommitted(5);

    store.execute(
        "ALTER ROLE " + role + " PASSWORD 'changed'",
        "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE usename = '" + role + "'");
    sink.append(json("{'n':3}"));

    assertThat(sink.awaitFailure())
        .contains("password authentication failed")
        .doesNotContain(CANARY);
    assertThat(sink.deadLetters()).hasSize(2).noneMatch(letter -> headers(letter).contains(CANARY));
    assertThat(WORKER.log().lines()).noneMatch(line -> line.contains(CANARY));
  }
}
