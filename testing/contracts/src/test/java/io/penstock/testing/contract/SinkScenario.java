package io.penstock.testing.contract;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.penstock.testing.driver.DrivenSink;
import io.penstock.testing.driver.MemoryLog;
import io.penstock.testing.driver.RunsAlone;
import io.penstock.testing.driver.TaskDriver;
import io.penstock.testing.fixture.ColumnType;
import io.penstock.testing.fixture.StoreFixture;
import java.util.List;
import java.util.stream.LongStream;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaAndValue;
import org.apache.kafka.connect.data.Struct;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.extension.ExtendWith;

/** What a driven test starts with: an empty database, an empty log, and a sink that reads JSON. */
@ExtendWith(RunsAlone.Extension.class)
public abstract class SinkScenario<F extends StoreFixture> {
  protected static final TopicPartition T0 = new TopicPartition("t", 0);
  protected static final TopicPartition T1 = new TopicPartition("t", 1);

  /** A commit interval that no test outlasts. */
  protected static final int NEVER = 3_600_000;

  protected final F store;
  protected final MemoryLog log = new MemoryLog();
  protected final DrivenSink sink;

  protected SinkScenario(F store) {
    this.store = store;
    this.sink = new DrivenSink("sink", log, store.settings());
  }

  @AfterEach
  void closeSinkAndStore() {
    try (store) {
      sink.close();
    }
  }

  /** JSON written with single quotes, which are easier on the eye in Java. */
  protected void produce(String... messages) {
    produce(T0, messages);
  }

  protected void produce(TopicPartition partition, String... messages) {
    for (String message : messages) {
      produceBytes(partition, message.replace('\'', '"').getBytes(UTF_8));
    }
  }

  /** A JSON key and value, of which either may be null. */
  protected void produceKeyed(String key, String value) {
    produceKeyed(T0, key, value);
  }

  protected void produceKeyed(TopicPartition partition, String key, String value) {
    log.append(partition, jsonBytes(key), jsonBytes(value), null);
  }

  protected static SchemaAndValue jsonBytes(String json) {
    return new SchemaAndValue(
        Schema.OPTIONAL_BYTES_SCHEMA,
        json == null ? null : json.replace('\'', '"').getBytes(UTF_8));
  }

  protected void produce(Struct value) {
    log.append(T0, value.schema(), value, null);
  }

  protected void produceVerbatim(String... messages) {
    for (String message : messages) {
      produceBytes(T0, message.getBytes(UTF_8));
    }
  }

  protected void produceBytes(TopicPartition partition, byte[] value) {
    log.append(partition, Schema.OPTIONAL_BYTES_SCHEMA, value, null);
  }

  /** Creates {@code t(n)}, with no key that could hide a repeated row. */
  protected void createNumbersTable() {
    store.createTable("t", ColumnType.INT64.named("n"));
  }

  /** A record for each {@code n} from the first number up to, but not including, the second. */
  protected void produceNumbers(TopicPartition partition, long from, long to) {
    LongStream.range(from, to).forEach(n -> produce(partition, "{'n':" + n + "}"));
  }

  protected List<Long> numbers(String table) {
    return store.rows(table, "n").stream().map(row -> Long.valueOf(row.get(0))).sorted().toList();
  }

  /** Table {@code t} holds each number of the range once, and nothing else. */
  protected void assertNumbers(long from, long to) {
    assertThat(numbers("t")).isEqualTo(range(from, to));
  }

  /** Exactly one record was rejected, for a reason that has these texts in it. */
  protected void assertOneDeadLetter(String... reason) {
    assertThat(sink.deadLetters().reasons()).singleElement().asString().contains(reason);
  }

  protected static List<Long> range(long from, long to) {
    return LongStream.range(from, to).boxed().toList();
  }

  /** Whether the store only adds rows, and so has refused the sink's settings. */
  protected boolean refusesChanges() {
    boolean refuses = store.limits().contains(StoreFixture.Limit.ONLY_APPENDS);
    if (refuses) {
      assertThat(sink.validate().values()).anyMatch(error -> error.contains("can only add rows"));
    }
    return refuses;
  }

  /** Abandons a task that has committed some rows of table t, and holds more. */
  protected void crashBetweenCommits() {
    TaskDriver task =
        sink.set("commit.interval.ms", NEVER).set("commit.rows", 300).set("block.rows", 50).start();
    task.deliver(450);
    task.runUntil("rows are committed", () -> !numbers("t").isEmpty());
    task.abandon();
  }
}
