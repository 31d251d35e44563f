package io.penstock.testing.faults;

import static org.assertj.core.api.Assertions.assertThat;

import io.penstock.cli.demo.cluster.Wait;
import io.penstock.testing.postgres.PostgresFixture;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.io.DecoderFactory;

/** Exports the log of a database under {@link LogWrites}, and checks the events of its topics. */
final class LogSource implements Subject {
  private static final int SCHEMA_ID_BYTES = 5;

  final PostgresFixture store;

  private final String name;
  private final Destination source;
  private final Rig rig;
  private final LogWrites writes = new LogWrites(FaultsIT.SEED);
  private final Map<Integer, GenericDatumReader<GenericRecord>> readers = new HashMap<>();

  LogSource(String name, Destination source, Rig rig) {
    this.name = name;
    this.source = source;
    this.rig = rig;
    store = (PostgresFixture) source.store();
    store.execute(LogWrites.tables());
    store.disconnect();
    rig.kafka.createTopic(topic("accounts"), 3);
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
            "mode", "log",
            "table.whitelist", "public.*",
            "topic.prefix", name,
            "split.ranges", "4",
            "poll.interval.ms", "300",
            "batch.max.rows", "1000",
            "log.snapshot.turn.ms", "100",
            "producer.override.transaction.timeout.ms", "900000"));
    settings.putAll(source.allSettings());
    settings.remove("postgres.claim.wait.ms");
    return settings;
  }

  @Override
  public int tasks() {
    return 1;
  }

  @Override
  public Optional<Link> link() {
    return source.link();
  }

  @Override
  public boolean needsOneWorker() {
    return false;
  }

  /** Rows that a crash or a lock keeps out are made up for, so that the run has its size. */
  @Override
  public void write(int rows) {
    Wait.until(
        "a transaction commits",
        () -> {
          try (Connection connection = store.database().connect();
              Statement statement = connection.createStatement()) {
            statement.execute(
                "BEGIN; SET LOCAL lock_timeout = '2s';" + writes.next(rows) + "; COMMIT");
            return true;
          } catch (SQLException e) {
            assertThat(e.getSQLState()).as(e.getMessage()).matches("(08|40|55|57).*");
            return false;
          }
        });
  }

  /** The mirror tells. */
  @Override
  public BooleanSupplier caughtUp() {
    return () -> true;
  }

  @Override
  public Audit audit() {
    List<String> violations = new ArrayList<>();
    int events = tables().stream().mapToInt(table -> audit(table, violations)).sum();
    return new Audit(events, 0, violations.subList(0, Math.min(10, violations.size())));
  }

  @Override
  public void close() {
    source.cleanUp().run();
  }

  List<String> tables() {
    return store.values(
        "SELECT relname::text FROM pg_class WHERE relnamespace = 'public'::regnamespace AND relkind IN ('r', 'p') AND NOT relispartition");
  }

  private String topic(String table) {
    return name + ".public." + table;
  }

  /** Returns the number of events. No event may come twice, and no version of a row be skipped. */
  private int audit(String table, List<String> violations) {
    Set<String> seen = new HashSet<>();
    Map<Object, Integer> versions = new HashMap<>();
    rig.readCommitted(
        topic(table),
        record -> {
          if (record.value() == null) {
            return;
          }
          GenericRecord event = read(topic(table), record.value());
          String op = event.get("op").toString();
          GenericRecord row = (GenericRecord) event.get(op.equals("d") ? "before" : "after");
          Object id = row == null ? null : row.get("id");
          // The other tables may be read again, and a row of theirs comes back after its delete.
          Object address =
              table.equals("ledger") ? "" : ((GenericRecord) event.get("source")).get("lsn");
          String what = "%s %s of %s at %s".formatted(op, id, table, address);
          if (!seen.add(what)) {
            violations.add(what + " is repeated");
          }
          if (row == null) {
            versions.clear();
          } else if (op.equals("d")) {
            versions.remove(id);
          } else {
            int version = (Integer) row.get("n");
            Integer earlier = versions.put(id, version);
            // An update whose large value could not be fetched during a snapshot comes as a create.
            boolean isUpdate =
                op.equals("u") || (op.equals("c") && row.toString().contains("unavailable_value"));
            if (earlier != null
                && (isUpdate ? version != earlier + 1 : op.equals("c") || version != earlier)) {
              violations.add("%s has version %s, after %s".formatted(what, version, earlier));
            }
          }
        });
    return seen.size();
  }

  private String schemaOf(String topic, int id) {
    return rig.registry.versions(topic + "-value").stream()
        .filter(version -> version.id() == id)
        .findAny()
        .orElseThrow()
        .schema();
  }

  private GenericRecord read(String topic, byte[] value) {
    var reader =
        readers.computeIfAbsent(
            ByteBuffer.wrap(value).getInt(1),
            id -> new GenericDatumReader<>(new Schema.Parser().parse(schemaOf(topic, id))));
    try {
      return reader.read(
          null,
          DecoderFactory.get()
              .binaryDecoder(value, SCHEMA_ID_BYTES, value.length - SCHEMA_ID_BYTES, null));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
