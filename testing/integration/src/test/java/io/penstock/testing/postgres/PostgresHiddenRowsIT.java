package io.penstock.testing.postgres;

import static io.penstock.testing.fixture.Spelling.row;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Upserts whose rows no index of the table itself can find, or that a policy guards. */
class PostgresHiddenRowsIT extends PostgresScenario {
  PostgresHiddenRowsIT() {
    sink.set("insert.mode", "upsert").set("delete.enabled", true).set("key.format", "json");
  }

  @ParameterizedTest
  @CsvSource({"auto, upsert, 2", "auto, ignore, 1", "jdbc, upsert, 2"})
  void findsARowThatATriggerHasSentToAChild(String storeName, String mode, int expected) {
    store.execute(
        "CREATE TABLE t (id int PRIMARY KEY, v int)",
        "CREATE TABLE child (PRIMARY KEY (id)) INHERITS (t)");
    store.createTrigger("BEFORE INSERT", "t", "INSERT INTO child VALUES (NEW.*); RETURN NULL;");
    for (int v = 1; v <= 2; v++) {
      for (int id = 0; id < 600; id++) {
        produce("{'id':%d,'v':%d}".formatted(id, v));
      }
    }
    produceKeyed("{'id':0}", null);

    sink.set("store", storeName)
        .set("insert.mode", mode)
        .set("commit.rows", 600)
        .set("block.rows", 600)
        .load();

    assertThat(store.rows("t", "v")).hasSize(599).containsOnly(row(expected));
    assertThat(store.rows("child")).hasSize(599);
  }

  @Test
  void addsNoSecondRowToTheParentOfAChildThatHasTheKey() {
    store.execute(
        "CREATE TABLE t (id int PRIMARY KEY, v int)",
        "CREATE TABLE child () INHERITS (t)",
        "INSERT INTO child VALUES (1, 1)");
    produce("{'id':1,'v':2}", "{'id':2,'v':2}");

    sink.load();

    assertThat(store.rows("t")).containsExactlyInAnyOrder(row(1, 2), row(2, 2));
  }

  @Test
  void takesSetsOfKeysWithNullsInAnyPlace() {
    store.execute(
        "CREATE TABLE t (a int, b int, v int CHECK (v > 0), own int DEFAULT 0, UNIQUE NULLS NOT DISTINCT (a, b))");
    for (int v = 1; v <= 2; v++) {
      for (int n = 0; n < 100; n++) {
        produce(
            "{'a':%d,'b':null,'v':%d}".formatted(n, v),
            "{'a':null,'b':%d,'v':%d,'own':1}".formatted(n, v));
      }
      produce("{'a':null,'b':null,'v':" + v + "}");
    }

    sink.set("pk.mode", "record_value").set("pk.fields", "a,b").load();

    assertThat(store.rows("t", "v")).hasSize(201).containsOnly(row(2));
  }

  @Test
  void rejectsAnUpsertThatAPolicyWouldDrop() {
    store.execute(
        "CREATE TABLE t (id int PRIMARY KEY, v int)",
        "INSERT INTO t VALUES (1, 0), (2, 0)",
        "ALTER TABLE t ENABLE ROW LEVEL SECURITY",
        "CREATE POLICY reads ON t FOR SELECT USING (true)",
        "CREATE POLICY updates ON t FOR UPDATE USING (id = 2)");
    var role = store.newRole();
    store.execute("GRANT ALL ON t TO " + role.user());
    produce("{'id':1,'v':1}", "{'id':2,'v':1}");

    sink.set(role.settings()).set("delivery.guarantee", "at_least_once").tolerateErrors().load();

    assertThat(store.rows("t")).containsExactlyInAnyOrder(row(1, 0), row(2, 1));
    assertOneDeadLetter("t-0@0", "policy does not allow an update");
  }

  @ParameterizedTest
  @CsvSource({"auto, v", "jdbc, v", "jdbc, t"})
  void refusesAnUnloggedTableEvenBehindAView(String storeName, String table) {
    store.execute("CREATE UNLOGGED TABLE t (id int PRIMARY KEY)", "CREATE VIEW v AS TABLE t");
    produce("{'id':1}");

    assertThat(sink.set("store", storeName).set("table.name.format", table).loadUntilFailure())
        .contains("unlogged", "at_least_once");
  }
}
