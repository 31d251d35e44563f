package io.penstock.testing.faults;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.penstock.cli.demo.cluster.Kafka;
import io.penstock.testing.clickhouse.ClickHouseFixture;
import io.penstock.testing.fixture.Backup;
import io.penstock.testing.fixture.ColumnSpec;
import io.penstock.testing.fixture.ColumnType;
import io.penstock.testing.fixture.SqlFixture;
import io.penstock.testing.iceberg.IcebergFixture;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import org.apache.iceberg.DataFile;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;

/** Loads the events into a table with no key, where nothing can hide a repeated row. */
final class Sink implements Subject {
  static final Duration STATE_CHECK_INTERVAL = Duration.ofSeconds(1);

  private static final int SCHEMA_ID_BYTES = 5;
  private static final String LARGE_LETTER_BYTES = Integer.toString(2 << 20);

  private final String name;
  private final Destination destination;
  private final Rig rig;
  private boolean allowsLargeLetters;

  Sink(String name, Destination destination, Rig rig) {
    this.name = name;
    this.destination = destination;
    this.rig = rig;
    destination
        .store()
        .createTable(
            "t",
            ColumnType.INT64.named("n"),
            ColumnType.TEXT.named("label"),
            ColumnType.INT32.named("amount", ColumnSpec.Rule.NOT_NEGATIVE));
    disconnect();
    NewTopic letters =
        new NewTopic(deadLetterTopic(), 1, (short) 1)
            .configs(Map.of("max.message.bytes", LARGE_LETTER_BYTES));
    Kafka.await(rig.kafka.admin().createTopics(List.of(letters)).all());
  }

  @Override
  public String name() {
    return name;
  }

  @Override
  public Map<String, String> settings() {
    Map<String, String> settings = rig.sinkSettings(EventTopic.NAME, deadLetterTopic());
    settings.put("table.name.format", "t");
    settings.put("offsets.check.interval.ms", "" + STATE_CHECK_INTERVAL.toMillis());
    // Otherwise a task would create the topic again as soon as it is deleted.
    settings.put("consumer.override.allow.auto.create.topics", "false");
    if (allowsLargeLetters) {
      settings.put("producer.override.max.request.size", LARGE_LETTER_BYTES);
    }
    settings.putAll(destination.allSettings());
    return settings;
  }

  @Override
  public Optional<Link> link() {
    return destination.link();
  }

  @Override
  public boolean needsOneWorker() {
    return destination.needsOneWorker();
  }

  @Override
  public BooleanSupplier caughtUp() {
    return rig.hasConsumed(name, EventTopic.NAME, rig.topic.ends());
  }

  @Override
  public Audit audit() {
    int count = rig.topic.flush();
    Tally rows = new Tally();
    destination
        .store()
        .scan(
            "t",
            row -> {
              long n = Long.parseLong(row.get(0));
              rows.add(n, row.equals(rig.events.row(n)));
            },
            "n",
            "label",
            "amount");
    Tally letters = new Tally();
    rig.readCommitted(deadLetterTopic(), letter -> add(letter, letters));
    letters.forgiveRepeats();

    BitSet rejected = rig.events.rejected(count, destination.hasConstraints());
    BitSet loaded = (BitSet) rejected.clone();
    loaded.flip(0, count);
    List<String> violations = new ArrayList<>(rows.violations("rows", loaded));
    violations.addAll(letters.violations("dead letters", rejected));
    return new Audit(rows.distinct(), letters.distinct(), violations);
  }

  void allowLargeLetters(boolean allowed) {
    allowsLargeLetters = allowed;
  }

  Backup backUp() {
    return destination.store().backup();
  }

  long countRows() {
    if (destination.store() instanceof IcebergFixture iceberg) {
      return iceberg.files("t").stream().mapToLong(DataFile::recordCount).sum();
    }
    List<String> count =
        destination.store() instanceof SqlFixture sql
            ? sql.values("SELECT count(*) FROM " + sql.source("t"))
            : ((ClickHouseFixture) destination.store()).values("SELECT count(*) FROM t");
    return Long.parseLong(count.get(0));
  }

  /** The harness's own connection would not survive a fault, and would lock a file. */
  void disconnect() {
    if (destination.store() instanceof SqlFixture sql) {
      sql.disconnect();
    }
  }

  /** For showing that an audit notices. */
  void loseARowAndAllDeadLetters() {
    ((SqlFixture) destination.store()).execute("DELETE FROM t WHERE n = (SELECT max(n) FROM t)");
    Kafka.await(
        rig.kafka
            .admin()
            .deleteRecords(
                Map.of(new TopicPartition(deadLetterTopic(), 0), RecordsToDelete.beforeOffset(-1)))
            .all());
  }

  @Override
  public void close() {
    destination.cleanUp().run();
  }

  private void add(ConsumerRecord<byte[], byte[]> letter, Tally letters) {
    long n =
        EventTopic.numberAt(
            letter.key(),
            Integer.parseInt(header(letter, "partition")),
            Long.parseLong(header(letter, "offset")));
    byte[] body = Arrays.copyOfRange(letter.value(), SCHEMA_ID_BYTES, letter.value().length);
    letters.add(n, Arrays.equals(body, rig.events.body(n)));
  }

  static String header(ConsumerRecord<byte[], byte[]> letter, String key) {
    return new String(letter.headers().lastHeader("__connect.errors." + key).value(), UTF_8);
  }

  private String deadLetterTopic() {
    return name + "-dead";
  }
}
