package io.penstock.testing.postgres;

import static io.penstock.testing.fixture.Spelling.row;
import static org.assertj.core.api.Assertions.assertThat;

import io.penstock.testing.contract.MirrorScenario;
import io.penstock.testing.servers.PgBouncer;
import io.penstock.testing.servers.PostgresDatabase;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Mirrors that meet PostgreSQL's grants, triggers, partitions and types. */
class PostgresMirrorsIT extends MirrorScenario<PostgresFixture> {
  PostgresMirrorsIT() {
    super(new PostgresFixture());
    store.execute(
        "CREATE TABLE orders (id int PRIMARY KEY)",
        "CREATE TABLE items (id int PRIMARY KEY, order_id int REFERENCES orders ON DELETE CASCADE)",
        "CREATE TABLE plain (id int PRIMARY KEY)");
  }

  @ParameterizedTest
  @CsvSource({"auto, GRANT SET.*?;", "auto, ALTER ROLE.*?;", "jdbc, GRANT SET.*?;"})
  void needsAGrantOnlyForForeignKeysAndPrintsIt(String storeName, String remedy) {
    PostgresDatabase role = store.newRole();
    store.execute(
        "GRANT SELECT, INSERT, UPDATE, DELETE ON ALL TABLES IN SCHEMA public TO " + role.user());
    sink.set(role.settings())
        .set("store", storeName)
        .set("delivery.guarantee", "at_least_once")
        .set("table.name.format", "${source.table}");
    create("plain", 1, "{'id':1}");
    create("items", 1, "{'id':1,'order_id':7}");

    assertThat(sink.set("topics", "shop.public.plain").validate()).isEmpty();
    catchUp("plain");
    String refusal = sink.set("topics", "shop.public.items").validate().get("cdc.foreign.keys");
    store.execute(refusal.replaceFirst("(?s).*?(" + remedy + ").*", "$1"));
    assertThat(sink.validate()).isEmpty();
    catchUp("items");

    assertThat(store.rows("plain")).containsExactly(row(1));
    assertThat(store.rows("items")).containsExactly(row(1, 7));
  }

  @ParameterizedTest
  @ValueSource(strings = {"auto", "jdbc"})
  void silencesNoTriggerOfAnotherTableOrOfTheUsersSql(String storeName) {
    store.execute("CREATE TABLE seen (id int)");
    store.createTrigger("AFTER INSERT", "plain", "INSERT INTO seen VALUES (NEW.id); RETURN NULL;");
    create("items", 1, "{'id':1,'order_id':7}");
    create("items", 2, "{'id':2,'order_id':'bad'}");
    create("plain", 1, "{'id':1}");

    sink.set("store", storeName)
        .set("commit.sql", "INSERT INTO plain VALUES (0) ON CONFLICT DO NOTHING")
        .tolerateErrors()
        .load();

    assertThat(store.rows("seen")).containsExactlyInAnyOrder(row(0), row(1));
    assertThat(store.rows("items")).containsExactly(row(1, 7));
  }

  @ParameterizedTest
  @ValueSource(strings = {"auto", "jdbc"})
  void refusesToSilenceATriggerThatRoutesRowsToChildren(String storeName) {
    store.execute("CREATE TABLE new_items () INHERITS (items)");
    store.createTrigger(
        "BEFORE INSERT", "items", "INSERT INTO new_items VALUES (NEW.*); RETURN NULL;");
    create("items", 1, "{'id':1,'order_id':7}");

    String refusal = sink.set("store", storeName).loadUntilFailure();
    assertThat(refusal).contains("ENABLE ALWAYS TRIGGER");
    store.execute(refusal.replaceFirst("(?s).*?(ALTER TABLE.*?;).*", "$1"));
    sink.load();

    assertThat(store.query("SELECT tableoid::regclass::text, id FROM items"))
        .containsExactly(row("new_items", 1));
  }

  @Test
  void copiesAndTruncatesBehindPgBouncerAndLeavesItsConnectionAsItWas() throws SQLException {
    IntStream.range(0, 3000).forEach(id -> create("items", id, "{'id':" + id + ",'order_id':7}"));
    create("orders", 7, "{'id':7}");
    event("orders", "t", null, null, null);

    try (PgBouncer pooler = new PgBouncer(store.database(), 1)) {
      sink.set(pooler.database().settings())
          .set("truncate.enabled", true)
          .set("tasks.max", 1)
          .set("commit.rows", 600)
          .set("block.rows", 600);
      catchUp("items");
      catchUp("orders");
      try (Connection shared = pooler.database().connect();
          ResultSet role = shared.createStatement().executeQuery("SHOW session_replication_role")) {
        assertThat(role.next() ? role.getString(1) : null).isEqualTo("origin");
      }
    }

    assertThat(store.rows("items")).hasSize(3000);
    assertThat(store.rows("orders")).isEmpty();
  }

  @Test
  void asksWhereUnwrappedRowsComeFromBeforeItSuspendsACascade() {
    produceKeyed(topicOf("items"), "{'id':1}", "{'id':1,'order_id':7,'__deleted':'false'}");

    assertThat(sink.loadUntilFailure())
        .contains("do not say which database", "cdc.foreign.keys=suspend");
    sink.set("cdc.foreign.keys", "suspend").load();

    assertThat(store.rows("items")).containsExactly(row(1, 7));
  }

  @Test
  void suspendsAKeyWithNoActionForAnySource() {
    store.execute("ALTER TABLE plain ADD parent int REFERENCES plain");
    connector = "mysql";
    create("plain", 1, "{'id':1,'parent':2}");

    sink.load();

    assertThat(store.rows("plain")).containsExactly(row(1, 2));
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void movesRowsBetweenPartitionsAndKeepsColumnsOfItsOwn(boolean unwrapped) {
    store.execute(
        "CREATE TABLE t (id int, due date, own text, PRIMARY KEY (id, due)) PARTITION BY RANGE (due)",
        "CREATE TABLE early PARTITION OF t FOR VALUES FROM ('2026-01-01') TO ('2027-01-01')",
        "CREATE TABLE late PARTITION OF t FOR VALUES FROM ('2027-01-01') TO ('2028-01-01')",
        "INSERT INTO t SELECT id, '2026-05-05', 'kept' FROM generate_series(0, 100) id");
    for (int id = 1; id <= 100; id++) {
      String key = "{'id':" + id + "}";
      String row = "{'id':" + id + ",'due':'2027-05-05'";
      if (unwrapped) {
        produceKeyed(key, row + ",'__deleted':'false'}");
      } else {
        event("t", "u", key, row.replace("2027", "2026") + "}", row + "}");
      }
    }
    produceKeyed("{'id':0}", null);

    sink.load();

    assertThat(store.rows("t", "due", "own")).hasSize(100).containsOnly(row("2027-05-05", "kept"));
  }

  @ParameterizedTest
  @CsvSource(
      quoteCharacter = '`',
      delimiter = '|',
      value = {
        "point | '(1.5,2)' | '(1.5,3)'",
        "box | '(1,1),(0,0)' | '(6,6),(5,5)'",
        "json | {'a':1,'b':2} | {'b':2,'a':1}",
        "xml | '<a/>' | '<b/>'",
        "numeric | 1.0 | 1.00",
        "float8 | 0.0 | -0.0",
        "real | 'NaN' | 1.1",
        "interval | '1 day' | '24 hours'",
        "citext | 'ab' | 'AB'",
        "char(3) | 'a' | 'b'",
        "mood | 'new' | 'done'"
      })
  void deletesTheVeryRowOfATableWithNoKey(String type, String kept, String deleted) {
    store.execute("CREATE EXTENSION citext", "CREATE DOMAIN mood AS phase");
    for (String storeName : List.of("auto", "jdbc")) {
      store.execute("CREATE TABLE %s (own serial PRIMARY KEY, v %s)".formatted(storeName, type));
      for (String value : List.of(kept, deleted, deleted)) {
        event(storeName, "c", null, null, "{'v':" + value + "}");
      }
      event(storeName, "d", null, "{'v':" + deleted + "}", null);
      event(storeName, "u", null, "{'v':" + deleted + "}", "{'v':null}");

      sink.set("store", storeName);
      catchUp(storeName);

      assertThat(store.query("SELECT own, v IS NULL FROM " + storeName))
          .containsExactlyInAnyOrder(row(1, false), row(4, true));
    }
  }

  @Test
  void tellsApartTheRowsAtOnePlaceInTwoPartitions() {
    store.execute(
        "CREATE TABLE t (n int) PARTITION BY LIST (n)",
        "CREATE TABLE one PARTITION OF t FOR VALUES IN (1)",
        "CREATE TABLE two PARTITION OF t FOR VALUES IN (2)",
        "INSERT INTO t VALUES (1), (2)");
    event("t", "d", null, "{'n':2}", null);

    sink.load();

    assertThat(store.rows("t")).containsExactly(row(1));
  }
}
