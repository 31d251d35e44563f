package io.penstock.testing.postgres;

import static io.penstock.testing.driver.DrivenSink.allAtOnce;
import static io.penstock.testing.driver.DrivenSink.inBackground;
import static io.penstock.testing.fixture.Spelling.row;
import static org.assertj.core.api.Assertions.assertThat;

import io.penstock.testing.driver.Await;
import io.penstock.testing.driver.TaskDriver;
import io.penstock.testing.servers.PgBouncer;
import io.penstock.testing.servers.PostgresDatabase;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.connect.data.Decimal;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.apache.kafka.connect.data.Struct;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Upserts and deletes that meet what only PostgreSQL has. */
class PostgresUpsertsIT extends PostgresScenario {
  PostgresUpsertsIT() {
    sink.set("insert.mode", "upsert").set("delete.enabled", true).set("key.format", "json");
  }

  @Test
  void takesStringsForUuidKeysEnumsAndExtensionTypes() {
    store.execute(
        "CREATE EXTENSION ltree",
        "CREATE TABLE t (id uuid PRIMARY KEY, p phase, j jsonb, l ltree)");
    String id = "'id':'00000000-0000-4000-8000-00000000000a'";
    produce(
        "{" + id + ",'p':'done','j':'{\\'k\\':1}','l':'a.b'}",
        "{" + id + ",'p':'lost'}",
        "{" + id + ",'l':'a..b'}");
    sink.set("column.j.json.strings", "parse").tolerateErrors().load();
    assertThat(store.query("SELECT p, j->>'k', l FROM t")).containsExactly(row("done", 1, "a.b"));
    assertThat(sink.deadLetters().offsets()).containsExactly(1L, 2L);

    produceKeyed("{" + id + "}", null);
    sink.load();

    assertThat(store.rows("t")).isEmpty();
  }

  @Test
  void keepsAReplicatedKeyInAnIdentityColumn() {
    store.execute(
        "CREATE TABLE t (id int GENERATED ALWAYS AS IDENTITY PRIMARY KEY, q int NOT NULL DEFAULT 5, dbl int GENERATED ALWAYS AS (q * 2) STORED)");
    produce("{'id':7}", "{'id':9,'q':1}", "{'id':9,'q':8,'dbl':16}");

    sink.load();

    assertThat(store.rows("t")).containsExactlyInAnyOrder(row(7, 5, 10), row(9, 8, 16));
  }

  @ParameterizedTest
  @CsvSource(
      quoteCharacter = '`',
      value = {
        "numeric, 1.0, 1.00",
        "citext, 'ab', 'AB'",
        "char(3), 'a', 'a  '",
        "interval, '1 day', '24 hours'",
        "inet, '10.0.0.1', '10.0.0.1/32'"
      })
  void knowsThatKeysOfDifferentSpellingCanBeEqual(String type, String key, String sameKey) {
    store.execute("CREATE EXTENSION citext", "CREATE TABLE t (k " + type + " PRIMARY KEY, v int)");
    IntStream.range(0, 100)
        .forEach(v -> produce("{'k':" + (v % 3 == 0 ? key : sameKey) + ",'v':" + v + "}"));

    sink.load();

    assertThat(store.rows("t", "v")).containsExactly(row(99));
  }

  @Test
  void showsATriggerEveryChangeInOrder() {
    store.execute(
        "CREATE TABLE t (id int PRIMARY KEY, v int)", "CREATE TABLE seen (n serial, what text)");
    store.createTrigger(
        "AFTER INSERT OR UPDATE OR DELETE",
        "t",
        "INSERT INTO seen (what) VALUES (TG_OP || coalesce(NEW.v, OLD.v)); RETURN NULL;");
    produce("{'id':2,'v':1}", "{'id':1,'v':2}", "{'id':2,'v':3}");
    produceKeyed("{'id':2}", null);

    sink.load();

    assertThat(store.values("SELECT what FROM seen ORDER BY n"))
        .containsExactly("INSERT1", "INSERT2", "UPDATE3", "DELETE3");
  }

  @Test
  void changesAPartitionedTableAsARoleThatDoesNotOwnIt() {
    store.execute(
        "CREATE TABLE t (id int PRIMARY KEY, v int) PARTITION BY RANGE (id)",
        "CREATE TABLE low PARTITION OF t FOR VALUES FROM (0) TO (100)");
    PostgresDatabase role = store.newRole();
    store.execute("GRANT SELECT, INSERT, UPDATE, DELETE ON t TO " + role.user());
    produce("{'id':1,'v':1}", "{'id':500,'v':1}", "{'id':1,'v':2}", "{'id':2}");
    produceKeyed("{'id':2}", null);

    sink.set(role.settings()).set("delivery.guarantee", "at_least_once").tolerateErrors().load();

    assertThat(store.rows("t")).containsExactly(row(1, 2));
    assertThat(sink.deadLetters().offsets()).containsExactly(1L);
  }

  @Test
  void copiesStraightIntoTheTableWhileKeysAreNew() {
    store.execute(
        "CREATE TABLE t (id int PRIMARY KEY, statement text DEFAULT left(current_query(), 4))");
    sink.set("commit.rows", 1000).set("commit.interval.ms", NEVER);
    IntStream.range(0, 5000).forEach(id -> produce("{'id':" + id + "}"));

    sink.load();

    assertThat(store.values("SELECT statement FROM t WHERE id = 4999")).containsExactly("COPY");
  }

  /** They cannot be tried as inserts, and a change of plan would discard what has been parsed. */
  @Test
  void readsALongRunOfNewKeysThatNoUniqueIndexGuardsOnlyOnce() {
    int keys = 70_000;
    store.execute("CREATE TABLE t (id int)", "CREATE INDEX ON t (id)");
    IntStream.range(0, keys).forEach(id -> produce("{'id':" + id + "}"));
    AtomicInteger read = new AtomicInteger();
    sink.transform(
        record -> {
          read.incrementAndGet();
          return record;
        });

    sink.set("delete.enabled", false)
        .set("pk.mode", "record_value")
        .set("pk.fields", "id")
        .set("commit.rows", 2000)
        .load();

    assertThat(store.values("SELECT count(DISTINCT id) FROM t")).containsExactly("" + keys);
    assertThat(read).hasValue(keys);
  }

  @Test
  void storesAMysqlTimeBeyondADayInAnInterval() {
    store.execute("CREATE TABLE t (id int PRIMARY KEY, spent interval)");
    Schema schema =
        SchemaBuilder.struct()
            .field("id", Schema.INT32_SCHEMA)
            .field("spent", SchemaBuilder.int64().name("io.debezium.time.MicroTime"))
            .build();
    produce(new Struct(schema).put("id", 1).put("spent", -838L * 3_600_000_000L));

    sink.takeConvertedValues().load();

    assertThat(store.values("SELECT spent::text FROM t")).containsExactly("-838:00:00");
  }

  @Test
  void worksBehindPgBouncerInTransactionMode() {
    store.execute("CREATE TABLE t (id int PRIMARY KEY, v int, at timestamp DEFAULT now())");
    try (PgBouncer pooler = new PgBouncer(store.database(), 2)) {
      sink.set(pooler.database().settings()).set("commit.rows", 20).set("block.rows", 20);
      List<TaskDriver> tasks = new ArrayList<>();
      for (int p = 0; p < 4; p++) {
        TopicPartition partition = new TopicPartition("t", p);
        for (int v = 0; v < 1000; v++) {
          produce(partition, "{'id':" + (25 * p + v % 25) + ",'v':" + v + "}");
        }
        produceKeyed(partition, "{'id':" + 25 * p + "}", null);
        tasks.add(sink.set("max.retries", 0).startTask().assign(partition));
      }

      allAtOnce(tasks, task -> task.drain().stop());
    }

    assertThat(store.rows("t", "id", "v"))
        .containsExactlyInAnyOrderElementsOf(
            IntStream.range(0, 100)
                .filter(id -> id % 25 > 0)
                .mapToObj(id -> row(id, 975 + id % 25))
                .toList());
  }

  @Test
  void takesPartialUpdatesOfThousandsOfShapes() {
    store.execute(
        IntStream.range(0, 13)
            .mapToObj(c -> ", c" + c + " text")
            .collect(Collectors.joining("", "CREATE TABLE t (id int PRIMARY KEY", ")")));
    for (int id = 0; id < 1 << 13; id++) {
      int fields = id;
      produce(
          IntStream.range(0, 13)
              .filter(c -> (fields >> c & 1) == 1)
              .mapToObj(c -> ",'c" + c + "':'x'")
              .collect(Collectors.joining("", "{'id':" + id, "}")));
    }

    sink.set("max.retries", 0).set("commit.interval.ms", NEVER).load();

    assertThat(
            store.query(
                "SELECT count(*), count(c0), count(c12), min(id) FILTER (WHERE c12 = 'x') FROM t"))
        .containsExactly(row(8192, 4096, 4096, 4096));
  }

  @Test
  void sendsSmallerBatchesToATableThatTimesOut() {
    store.execute(
        "CREATE TABLE t (id int PRIMARY KEY)",
        "ALTER DATABASE " + store.database().name() + " SET statement_timeout = '1s'");
    store.createTrigger("BEFORE INSERT", "t", "PERFORM pg_sleep(0.005); RETURN NEW;");
    IntStream.range(0, 300).forEach(id -> produce("{'id':" + id + "}"));

    sink.set("commit.interval.ms", 100).load();

    assertThat(store.rows("t")).hasSize(300);
  }

  @Test
  void checksAPartialUpdateAgainstTheStoredRow() {
    store.execute(
        "CREATE TABLE t (id int PRIMARY KEY, lo int, hi int DEFAULT 0, CHECK (lo <= hi))",
        "INSERT INTO t VALUES (1, 1, 10)");
    produce("{'id':1,'lo':5}");

    sink.load();

    assertThat(store.rows("t")).containsExactly(row(1, 5, 10));
  }

  @Test
  void givesARowThatIsMadeAgainItsNewIdentity() {
    store.execute(
        "CREATE TABLE t (sku text PRIMARY KEY, id int GENERATED ALWAYS AS IDENTITY)",
        "INSERT INTO t VALUES ('a')");
    produceKeyed("{'sku':'a'}", null);
    produce("{'sku':'a','id':7}");

    sink.load();

    assertThat(store.rows("t")).containsExactly(row("a", 7));
  }

  @Test
  void widensNoColumnThatAViewOrACollationIsOn() {
    store.execute(
        "CREATE TABLE t (id int PRIMARY KEY, p numeric(4,2), s varchar(1) COLLATE \"C\")",
        "CREATE VIEW v AS SELECT p FROM t");
    Schema schema =
        SchemaBuilder.struct()
            .field("id", Schema.INT64_SCHEMA)
            .field("p", Decimal.schema(3))
            .field("s", Schema.STRING_SCHEMA)
            .build();
    produce(new Struct(schema).put("id", 1L << 40).put("p", new BigDecimal("1.234")).put("s", "a"));
    produce(new Struct(schema).put("id", 2L).put("p", new BigDecimal("1.000")).put("s", "ab"));

    sink.takeConvertedValues().set("auto.evolve", true).tolerateErrors().load();

    assertThat(store.rows("t")).containsExactly(row(1L << 40, "1.23", "a"));
  }

  @Test
  void triesAgainAfterADeadlock() throws SQLException {
    store.execute(
        "CREATE TABLE t (id int PRIMARY KEY, v int)", "INSERT INTO t VALUES (1, 0), (2, 0)");
    produce("{'id':1,'v':1}", "{'id':2,'v':1}");
    CompletableFuture<Void> loading;
    // The sink looks for a deadlock sooner than its rival, and so is the victim.
    try (Connection rival =
            holdLocksOf("SET deadlock_timeout = '1min'; UPDATE t SET v = 9 WHERE id = 2");
        Statement statement = rival.createStatement()) {
      store.execute("ALTER DATABASE " + store.database().name() + " SET deadlock_timeout = '3s'");
      loading = inBackground(sink.tolerateErrors()::load);
      Await.until("the sink waits", () -> store.sinkBackendHas("wait_event_type = 'Lock'"));
      statement.execute("UPDATE t SET v = 9 WHERE id = 1");
      rival.commit();
    }

    loading.join();

    assertThat(store.rows("t")).containsExactlyInAnyOrder(row(1, 1), row(2, 1));
    assertThat(sink.deadLetters().all()).isEmpty();
  }

  @Test
  void loadsInterleavedSchemaVersionsInFewStatements() {
    store.execute(
        "CREATE TABLE t (id int, note text, at timestamptz DEFAULT statement_timestamp())");
    Schema old = SchemaBuilder.struct().field("id", Schema.INT32_SCHEMA).build();
    Schema next =
        SchemaBuilder.struct()
            .field("id", Schema.INT32_SCHEMA)
            .field("note", Schema.OPTIONAL_STRING_SCHEMA)
            .build();
    IntStream.range(0, 20_000)
        .forEach(id -> produce(new Struct(id % 2 == 0 ? old : next).put("id", id)));

    sink.takeConvertedValues()
        .set("insert.mode", "insert")
        .set("delete.enabled", false)
        .set("commit.interval.ms", NEVER)
        .load();

    assertThat(store.query("SELECT count(*), count(DISTINCT at) < 50 FROM t"))
        .containsExactly(row(20_000, true));
  }

  /** By then the sink no longer holds the records that it has parsed. */
  @ParameterizedTest
  @ValueSource(strings = {"exactly_once", "at_least_once"})
  void rereadsForAnOldKeyOrANewFieldAfterALongCalmRun(String guarantee) {
    store.execute("CREATE TABLE t (id int PRIMARY KEY, v int)");
    sink.set("delivery.guarantee", guarantee)
        .set("auto.evolve", true)
        .set("commit.interval.ms", 200);
    IntStream.range(0, 51_000).forEach(id -> produce("{'id':" + id + ",'v':0}"));
    TaskDriver task = sink.start().drain();
    produce("{'id':-1,'v':1}", "{'id':5,'v':1}");
    task.drain();
    IntStream.range(51_000, 153_000).forEach(id -> produce("{'id':" + id + ",'v':0}"));
    task.drain();
    produce("{'id':-2,'v':1}", "{'id':6,'added':1}");
    IntStream.range(0, 3000).forEach(id -> produce("{'id':7,'v':1}"));

    task.drain();

    assertThat(store.query("SELECT count(*), sum(v), count(added) FROM t"))
        .containsExactly(row(153_002, 4, 1));
  }
}
