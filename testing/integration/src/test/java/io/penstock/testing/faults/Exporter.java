package io.penstock.testing.faults;

import io.penstock.cli.demo.cluster.Wait;
import io.penstock.loader.kafka.KafkaClients;
import io.penstock.testing.postgres.PostgresFixture;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.io.DecoderFactory;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;

/** Takes a snapshot of a table and then follows it, while its rows commit out of order. */
final class Exporter implements Subject {
  private static final int SNAPSHOT_ROWS = 20_000;

  /** A write makes two connections, which is dear. */
  private static final int FEWEST_WRITTEN = 100;

  private static final int SCHEMA_ID_BYTES = 5;

  private final String name;
  private final Destination source;
  private final PostgresFixture store;
  private final Rig rig;
  private final Consumer<byte[], byte[]> reader;
  private final Tally records = new Tally();
  private GenericDatumReader<GenericRecord> avro;
  private long highestRead;

  /** Rows that are due and not yet written. */
  private int owed;

  Exporter(String name, Destination source, Rig rig) {
    this.name = name;
    this.source = source;
    this.rig = rig;
    store = (PostgresFixture) source.store();
    store.execute(
        "CREATE TABLE t (id bigserial PRIMARY KEY, label text GENERATED ALWAYS AS ('é' || id::text) STORED)",
        insert(SNAPSHOT_ROWS),
        "ANALYZE t");
    store.disconnect();
    rig.kafka.createTopic(name, 1);
    reader = new KafkaClients(Map.of("bootstrap.servers", rig.kafka.bootstrapServers())).consumer();
    reader.assign(List.of(new TopicPartition(name, 0)));
  }

  @Override
  public String name() {
    return name;
  }

  @Override
  public Map<String, String> settings() {
    Map<String, String> settings = new HashMap<>(rig.connectorSettings());
    settings.putAll(
        Map.of(
            "connector.class", "io.penstock.connector.PenstockSourceConnector",
            "exactly.once.support", "required",
            "table.whitelist", "t",
            "topic", name,
            "key.format", "none",
            "mode", "incrementing",
            "split.ranges", "4",
            "poll.interval.ms", "200",
            "producer.override.batch.size", "262144",
            // Connect fails a task whose transaction times out, as it could on a slow machine.
            "producer.override.transaction.timeout.ms", "900000"));
    settings.putAll(source.allSettings());
    settings.remove("postgres.claim.wait.ms");
    return settings;
  }

  @Override
  public Optional<Link> link() {
    return source.link();
  }

  @Override
  public boolean needsOneWorker() {
    return false;
  }

  /**
   * Half of the rows get their ids first and commit last. The table alone says which are stored.
   */
  @Override
  public void write(int rows) {
    owed += rows;
    if (owed < FEWEST_WRITTEN) {
      return;
    }
    try (Connection late = store.database().connect();
        Connection early = store.database().connect();
        Statement first = late.createStatement();
        Statement second = early.createStatement()) {
      first.execute("BEGIN; " + insert(owed / 2));
      second.execute(insert(owed - owed / 2));
      Wait.sleep(Duration.ofMillis(20));
      first.execute("COMMIT");
      owed = 0;
    } catch (SQLException serverIsRestarting) {
      Wait.sleep(Duration.ofMillis(20));
    }
  }

  @Override
  public BooleanSupplier caughtUp() {
    List<String> extent = store.query("SELECT max(id), count(*) FROM t").get(0);
    long highest = Long.parseLong(extent.get(0));
    int count = Integer.parseInt(extent.get(1));
    store.disconnect();
    return () -> {
      while (highestRead < highest || records.distinct() < count) {
        var polled = reader.poll(Duration.ofMillis(50));
        if (polled.isEmpty()) {
          return false;
        }
        polled.forEach(this::add);
      }
      return true;
    };
  }

  @Override
  public Audit audit() {
    // Whatever follows the last row can only be a repeat, which must not go unseen.
    TopicPartition partition = new TopicPartition(name, 0);
    long end = reader.endOffsets(List.of(partition)).get(partition);
    while (reader.position(partition) < end) {
      reader.poll(Duration.ofMillis(50)).forEach(this::add);
    }
    BitSet stored = new BitSet();
    store.scan("t", row -> stored.set(Integer.parseInt(row.get(0))), "id");
    return new Audit(records.distinct(), 0, records.violations("records", stored));
  }

  @Override
  public void close() {
    reader.close();
    source.cleanUp().run();
  }

  private void add(ConsumerRecord<byte[], byte[]> record) {
    if (avro == null) {
      String schema = rig.registry.versions(name + "-value").get(0).schema();
      avro = new GenericDatumReader<>(new Schema.Parser().parse(schema));
    }
    byte[] value = record.value();
    try {
      GenericRecord row =
          avro.read(
              null,
              DecoderFactory.get()
                  .binaryDecoder(value, SCHEMA_ID_BYTES, value.length - SCHEMA_ID_BYTES, null));
      long id = (Long) row.get("id");
      records.add(id, String.valueOf(row.get("label")).equals("é" + id));
      highestRead = Math.max(highestRead, id);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static String insert(int rows) {
    return "INSERT INTO t SELECT FROM generate_series(1, " + rows + ")";
  }
}
