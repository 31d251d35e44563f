package io.penstock.testing.worker;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.penstock.cli.demo.cluster.ConnectCluster;
import io.penstock.cli.demo.cluster.ConnectRest;
import io.penstock.testing.contract.export.ExportedRecords;
import io.penstock.testing.driver.DrivenSink;
import io.penstock.testing.driver.Effort;
import io.penstock.testing.driver.MemoryLog;
import io.penstock.testing.fixture.SqlFixture;
import io.penstock.testing.manual.Page;
import io.penstock.testing.manual.Shown;
import io.penstock.testing.mariadb.MariaDbFixture;
import io.penstock.testing.postgres.PostgresFixture;
import io.penstock.testing.servers.KafkaServer;
import io.penstock.testing.servers.PostgresServer;
import io.penstock.testing.servers.Shop;
import java.io.IOException;
import java.net.URLClassLoader;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaAndValue;
import org.apache.kafka.connect.header.ConnectHeaders;
import org.apache.kafka.connect.json.JsonConverter;
import org.apache.kafka.connect.sink.SinkRecord;
import org.apache.kafka.connect.storage.SimpleHeaderConverter;
import org.apache.kafka.connect.transforms.Transformation;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Debezium's real source captures a seeded {@link Shop}, whole and unwrapped. Its records then
 * reach a sink with backlogs on random topics, and the mirror must end equal to the source.
 */
class ShopMirrorIT {
  private static final long SEED = Long.getLong("seed", 1);
  private static final int ROUNDS = 8;

  /** Whole events, and those that the source has unwrapped in two of its delete modes. */
  private static final List<String> STREAMS = List.of("whole", "rewrite", "tombstone");

  /** A table outside the shop, whose one row shows that all before it has been sent. */
  private static final String LAST = "last_write";

  private static final JsonConverter CONVERTER = new JsonConverter();

  private static String sinkRecipe;
  private static PostgresServer server;
  private static PostgresFixture source;

  @BeforeAll
  static void captureTheShop(
      @Shown(DebeziumSource.RECIPE) String recipe,
      @Shown("transforms=unwrap") String unwrapping,
      @Shown("cdc.format=debezium") String ofSink,
      @Shown("truncate.enabled=true") String truncates,
      @Shown("tables.customers.match") String renaming)
      throws IOException {
    sinkRecipe = String.join("\n", ofSink, truncates, renaming);
    CONVERTER.configure(Map.of("replace.null.with.default", false), false);
    server = PostgresServer.start(List.of("wal_level=logical", "fsync=off"));
    source = new PostgresFixture(server);
    Shop shop = new Shop(SEED, 25);
    execute(source, Shop.sourceSchema());
    execute(source, shop.inserts(20));
    source.execute("CREATE TABLE " + LAST + " (id int PRIMARY KEY)");
    try (ConnectCluster cluster =
        new ConnectCluster(KafkaServer.shared().bootstrapServers(), DebeziumSource.plugins())) {
      ConnectRest rest = cluster.startWorker().rest();
      for (String stream : STREAMS) {
        Map<String, String> settings =
            DebeziumSource.settings(recipe, stream, source.database(), 1);
        if (!stream.equals("whole")) {
          settings.putAll(Page.settings(unwrapping.replace("=rewrite", "=" + stream)));
        }
        rest.deploy(stream, settings);
      }
      // Once a snapshot has begun, later writes come as changes.
      awaitRecords(rest, "visits");
      execute(source, shop.writes(1000));
      execute(source, Shop.schemaChanges());
      execute(source, shop.writes(1000));
      execute(source, shop.inserts(5));
      source.execute("INSERT INTO " + LAST + " VALUES (1)");
      awaitRecords(rest, LAST);
    }
  }

  @AfterAll
  static void stopTheSource() {
    source.close();
    server.stop();
  }

  @ParameterizedTest
  @CsvSource({
    "whole, POSTGRES",
    "whole, MARIADB",
    "rewrite, POSTGRES",
    "rewrite, MARIADB",
    "tombstone, POSTGRES",
    "tombstone, MARIADB"
  })
  void endsEqualToTheSourceWhateverTheBacklogs(String stream, Shop.Dialect dialect) {
    assumeTrue(Effort.LONG || stream.equals("whole") || dialect == Shop.Dialect.POSTGRES);
    assertMirrors(stream, dialect, sink -> {});
  }

  @ParameterizedTest
  @ValueSource(strings = {"tombstone", "delete-to-tombstone", "rewrite-with-tombstone"})
  void doesSoWithTheTransformInTheSink(String deleteMode) throws Exception {
    assumeTrue(Effort.LONG || deleteMode.equals("tombstone"));
    try (URLClassLoader debezium = DebeziumSource.classes();
        Transformation<SinkRecord> unwrap = DebeziumSource.unwrapping(debezium, deleteMode)) {
      assertMirrors(
          "whole",
          Shop.Dialect.POSTGRES,
          sink -> {
            sink.takeConvertedValues().set("value.converter.replace.null.with.default", false);
            sink.transform(
                raw -> {
                  SinkRecord record = converted(raw);
                  return record.topic().matches(".*(carts|visits)") ? record : unwrap.apply(record);
                });
          });
    }
  }

  private static void assertMirrors(
      String stream, Shop.Dialect dialect, Consumer<DrivenSink> adaptSink) {
    MemoryLog log = new MemoryLog();
    try (SqlFixture mirror =
            dialect == Shop.Dialect.POSTGRES ? new PostgresFixture() : new MariaDbFixture();
        DrivenSink sink = new DrivenSink("mirror", log, mirror.settings())) {
      execute(mirror, Shop.mirrorSchema(dialect));
      mirror.execute("ALTER TABLE customers RENAME COLUMN name TO full_name");
      adaptSink.accept(sink.set(Page.settings(sinkRecipe.replace("shop", stream))));

      loadWithBacklogs(stream, log, sink, new Random(SEED + (stream + dialect).hashCode()));

      for (String table : Shop.TABLES) {
        assertThat(mirror.columns(table)).isEqualTo(source.columns(table));
        assertThat(rows(mirror, table, dialect))
            .as("table %s with -Dseed=%s", table, SEED)
            .isNotEmpty()
            .containsExactlyInAnyOrderElementsOf(rows(source, table, Shop.Dialect.POSTGRES));
      }
    }
  }

  private static SinkRecord converted(SinkRecord raw) {
    SchemaAndValue key = CONVERTER.toConnectData(raw.topic(), (byte[]) raw.key());
    SchemaAndValue value = CONVERTER.toConnectData(raw.topic(), (byte[]) raw.value());
    return raw.newRecord(
        raw.topic(),
        raw.kafkaPartition(),
        key.schema(),
        key.value(),
        value.schema(),
        value.value(),
        raw.timestamp());
  }

  /** In each round about half of the topics stand still, and the others advance by any amount. */
  private static void loadWithBacklogs(
      String stream, MemoryLog log, DrivenSink sink, Random random) {
    List<Deque<ConsumerRecord<byte[], byte[]>>> backlogs = new ArrayList<>();
    for (String table : Shop.TABLES) {
      Deque<ConsumerRecord<byte[], byte[]>> backlog = new ArrayDeque<>();
      ExportedRecords.read(topicOf(stream, table), backlog::add);
      backlogs.add(backlog);
    }
    for (int round = 1; round <= ROUNDS; round++) {
      Collections.shuffle(backlogs, random);
      boolean isLast = round == ROUNDS;
      for (var backlog : backlogs.subList(0, isLast ? backlogs.size() : backlogs.size() / 2)) {
        int count = isLast ? backlog.size() : random.nextInt(backlog.size() / 2 + 1);
        for (int i = 0; i < count; i++) {
          append(backlog.remove(), log);
        }
      }
      sink.set("block.rows", 1 + random.nextInt(200)).load();
    }
  }

  private static void append(ConsumerRecord<byte[], byte[]> record, MemoryLog log) {
    ConnectHeaders headers = new ConnectHeaders();
    SimpleHeaderConverter converter = new SimpleHeaderConverter();
    record
        .headers()
        .forEach(h -> headers.add(h.key(), converter.toConnectHeader("", h.key(), h.value())));
    log.append(
        new TopicPartition(record.topic(), record.partition()),
        new SchemaAndValue(Schema.OPTIONAL_BYTES_SCHEMA, record.key()),
        new SchemaAndValue(Schema.OPTIONAL_BYTES_SCHEMA, record.value()),
        headers);
  }

  private static List<List<String>> rows(SqlFixture store, String table, Shop.Dialect dialect) {
    if (!table.equals("addresses")) {
      return store.rows(table);
    }
    String place =
        dialect == Shop.Dialect.POSTGRES ? "place[0], place[1]" : "ST_X(place), ST_Y(place)";
    return store.query("SELECT id, customer, " + place + " FROM addresses");
  }

  private static void awaitRecords(ConnectRest rest, String table) {
    for (String stream : STREAMS) {
      String topic = topicOf(stream, table);
      rest.await(
          stream,
          topic + " has records",
          () -> ExportedRecords.end(topic, IsolationLevel.READ_COMMITTED) > 0);
    }
  }

  private static String topicOf(String stream, String table) {
    return stream + ".public." + table;
  }

  private static void execute(SqlFixture store, List<String> statements) {
    store.execute(statements.toArray(String[]::new));
  }
}
