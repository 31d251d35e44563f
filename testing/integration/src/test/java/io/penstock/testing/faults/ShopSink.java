package io.penstock.testing.faults;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.penstock.testing.fixture.SqlFixture;
import io.penstock.testing.fixture.StoreFixture;
import java.time.Duration;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;

/**
 * Applies upserts and deletes to related tables, from a topic of its own, and checks them against
 * {@link ShopModel}.
 */
final class ShopSink implements Subject {
  private static final int PARTITIONS = 4;

  private final String name;
  private final Destination destination;
  private final StoreFixture store;
  private final Rig rig;
  private final Producer<byte[], byte[]> producer;
  private final List<ShopModel> models;

  /** Record n goes to partition n modulo their number. */
  private final BitSet refused = new BitSet();

  private volatile int count;

  ShopSink(String name, Destination destination, Rig rig) {
    this.name = name;
    this.destination = destination;
    this.rig = rig;
    store = destination.store();
    if (store instanceof SqlFixture sql) {
      ShopModel.TABLES.forEach(sql::execute);
      // The harness's own connection would not survive a fault.
      sql.disconnect();
    } else {
      ShopModel.createPlainTables(store);
    }
    rig.kafka.createTopic(name, PARTITIONS);
    rig.kafka.createTopic(deadLetterTopic(), 1);
    producer = EventTopic.patientProducer(rig.kafka);
    models =
        IntStream.range(0, PARTITIONS)
            .mapToObj(
                partition ->
                    new ShopModel(rig.events.seed(), partition, destination.hasConstraints()))
            .toList();
    write(PARTITIONS);
  }

  @Override
  public String name() {
    return name;
  }

  @Override
  public Map<String, String> settings() {
    Map<String, String> settings = rig.sinkSettings(name, deadLetterTopic());
    settings.remove("schema.registry.url");
    settings.putAll(
        Map.of(
            "value.format",
            "json",
            "cdc.format",
            "debezium",
            "cdc.foreign.keys",
            "enforce",
            "table.name.format",
            "${source.table}"));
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
  public void write(int records) {
    int end = count + records;
    for (int n = count; n < end; n++) {
      ShopModel.Event event = models.get(n % PARTITIONS).next();
      refused.set(n, event.refused());
      var unused =
          producer.send(
              new ProducerRecord<>(name, n % PARTITIONS, null, event.json().getBytes(UTF_8)));
    }
    count = end;
  }

  @Override
  public BooleanSupplier caughtUp() {
    int sent = count;
    long[] ends =
        IntStream.range(0, PARTITIONS)
            .mapToLong(partition -> (sent + PARTITIONS - 1 - partition) / PARTITIONS)
            .toArray();
    return rig.hasConsumed(name, name, ends);
  }

  @Override
  public Audit audit() {
    Tally letters = new Tally();
    rig.readCommitted(
        deadLetterTopic(),
        letter ->
            letters.add(
                Long.parseLong(Sink.header(letter, "offset")) * PARTITIONS
                    + Long.parseLong(Sink.header(letter, "partition")),
                true));
    letters.forgiveRepeats();
    List<String> violations = new ArrayList<>(letters.violations("dead letters", refused));
    for (String table : models.get(0).rows().keySet()) {
      Map<List<String>, Integer> surplus = new HashMap<>();
      store.rows(table).forEach(found -> surplus.merge(found, 1, Integer::sum));
      models.forEach(
          model -> model.rows().get(table).forEach(due -> surplus.merge(due, -1, Integer::sum)));
      surplus.values().removeIf(difference -> difference == 0);
      if (!surplus.isEmpty()) {
        violations.add("rows of " + table + " beyond the model's: " + surplus);
      }
    }
    return new Audit(count - letters.distinct(), letters.distinct(), violations);
  }

  /** For showing that an audit notices. */
  void addANote() {
    ((SqlFixture) store).execute("INSERT INTO notes VALUES (0)");
  }

  @Override
  public void close() {
    producer.close(Duration.ZERO);
    destination.cleanUp().run();
  }

  private String deadLetterTopic() {
    return name + "-dead";
  }
}
