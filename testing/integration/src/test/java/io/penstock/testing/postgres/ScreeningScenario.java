package io.penstock.testing.postgres;

import static org.assertj.core.api.Assertions.assertThat;

import io.penstock.testing.driver.TaskDriver;
import io.penstock.testing.servers.PostgresDatabase;
import java.util.Base64;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Tables on which a query, or one statement for many rows, could disagree with a constraint. */
abstract class ScreeningScenario extends PostgresScenario {
  ScreeningScenario() {
    store.execute("CREATE SCHEMA elsewhere");
    sink.set("insert.mode", "upsert").set("commit.interval.ms", NEVER).tolerateErrors();
  }

  @ParameterizedTest
  @CsvSource({"elsewhere.citext, elsewhere.citext, us, US", "char(3), text, US, 'US '"})
  void findsAParentAsTheForeignKeyDoes(
      String parentType, String childType, String stored, String sent) {
    store.execute(
        "CREATE EXTENSION citext SCHEMA elsewhere",
        "CREATE TABLE parent (code " + parentType + " PRIMARY KEY)",
        "INSERT INTO parent VALUES ('" + stored + "')",
        "CREATE TABLE t (id int PRIMARY KEY, v " + childType + " REFERENCES parent)");
    produce("{'id':1,'v':null}", "{'id':1,'v':'" + sent + "'}");

    loadWithMore("{'id':#,'v':null}");

    assertThat(sink.deadLetters().all()).isEmpty();
    assertThat(store.values("SELECT v::text FROM t WHERE id = 1")).containsExactly(sent);
  }

  @ParameterizedTest
  @CsvSource({"elsewhere.ltree", "calm"})
  void loadsAUniqueKeyThatABareEqualsSignCannotCompare(String type) {
    store.execute(
        "CREATE EXTENSION ltree SCHEMA elsewhere",
        "CREATE TYPE mood AS ENUM ('a')",
        "CREATE DOMAIN calm AS mood",
        "CREATE TABLE t (id int PRIMARY KEY, u int, v " + type + ", UNIQUE (u, v))");
    produce("{'id':1,'u':1,'v':'a'}", "{'id':2,'u':1,'v':'a'}");

    loadWithMore("{'id':#,'u':#,'v':'a'}");

    assertThat(sink.deadLetters().offsets()).containsExactly(1L);
    assertThat(store.rows("t")).hasSize(61);
  }

  @Test
  void needsNoRightToTheSchemaOfAChecksFunction() {
    PostgresDatabase role = store.newRole();
    store.execute(
        "CREATE FUNCTION elsewhere.ok(int) RETURNS bool IMMUTABLE LANGUAGE sql AS 'SELECT $1 > 0'",
        "CREATE TABLE t (id int PRIMARY KEY, v int CHECK (elsewhere.ok(v)))",
        "GRANT SELECT, INSERT, UPDATE ON t TO " + role.user());
    sink.set(role.settings()).set("delivery.guarantee", "at_least_once");
    produce("{'id':1,'v':0}", "{'id':1,'v':2}");

    loadWithMore("{'id':#,'v':1}");

    assertThat(sink.deadLetters().offsets()).containsExactly(0L);
    assertThat(store.rows("t")).hasSize(61);
  }

  @Test
  void aMirrorWithSuspendedKeysSwapsADeferrableValue() {
    store.execute(
        "CREATE TABLE parent (id int PRIMARY KEY)",
        "CREATE TABLE t (id int PRIMARY KEY, u int UNIQUE DEFERRABLE, p int REFERENCES parent)",
        "INSERT INTO t VALUES (1, 1), (2, 2)");
    sink.set("cdc.format", "debezium");
    String event = "{'op':'u','source':{'connector':'postgresql'},'after':{'id':%s,'u':%s}}";
    produce(event.formatted(1, 2), event.formatted(2, 1));

    loadWithMore(event.formatted("#", "#"));

    assertThat(sink.deadLetters().all()).isEmpty();
    assertThat(store.values("SELECT u FROM t WHERE id < 3 ORDER BY id")).containsExactly("2", "1");
  }

  @Test
  void aValueThatAChildRefersToDoesNotPassToAnotherRow() {
    store.execute(
        "CREATE TABLE t (id int PRIMARY KEY, u int UNIQUE)",
        "INSERT INTO t SELECT id, -id FROM generate_series(1, 200) id",
        "CREATE TABLE child (u int REFERENCES t (u))",
        "INSERT INTO child VALUES (-1)");
    produce("{'id':1,'u':1}", "{'id':2,'u':-1}");

    loadWithMore("{'id':#,'u':#}");

    assertThat(sink.deadLetters().offsets()).containsExactly(0L, 1L);
    assertThat(store.values("SELECT id FROM t JOIN child USING (u)")).containsExactly("1");
  }

  @Test
  void foldsAwayNoChangeOfCaseThatAChildForbids() {
    store.execute(
        "CREATE EXTENSION citext",
        "CREATE TABLE t (id int PRIMARY KEY, u citext UNIQUE)",
        "INSERT INTO t VALUES (1, 'a')",
        "CREATE TABLE child (u citext REFERENCES t (u) ON UPDATE RESTRICT)",
        "INSERT INTO child VALUES ('a')");
    produce("{'id':1,'u':'A'}", "{'id':1,'u':'a'}");

    loadWithMore("{'id':#,'u':'#'}");

    assertThat(sink.deadLetters().offsets()).containsExactly(0L);
  }

  @Test
  void aChildBeforeItsParentIsRejectedInATableThatCannotBeScreened() {
    store.execute(
        "CREATE TABLE t (id int PRIMARY KEY, p int REFERENCES t)",
        "CREATE UNIQUE INDEX ON t (p) WHERE p < 0");
    produce("{'id':1,'p':2}", "{'id':2,'p':null}");

    loadWithMore("{'id':#,'p':null}");

    assertThat(sink.deadLetters().offsets()).containsExactly(0L);
  }

  @ParameterizedTest
  @CsvSource({
    "CREATE INDEX ON t ((10 / v)), 0",
    "CREATE INDEX ON t (id) WHERE 10 / v > 1, 0",
    "CREATE INDEX ON t ((v::text::bool)), 7",
    "ALTER TABLE part ALTER v SET NOT NULL, null"
  })
  void foldsAwayNoRowThatAnIndexOrAPartitionRefuses(String rule, String bad) {
    store.execute(
        "CREATE TABLE t (id int PRIMARY KEY, v int) PARTITION BY RANGE (id)",
        "CREATE TABLE part PARTITION OF t DEFAULT",
        rule);
    produce("{'id':1,'v':" + bad + "}", "{'id':1,'v':1}");

    loadWithMore("{'id':#,'v':1}");

    assertThat(sink.deadLetters().offsets()).containsExactly(0L);
  }

  @Test
  void foldsAwayNoRowThatFitsNoPartition() {
    store.execute(
        "CREATE TABLE t (id int, v int) PARTITION BY LIST (v)",
        "CREATE TABLE part PARTITION OF t FOR VALUES IN (1)");
    sink.set("pk.mode", "record_value").set("pk.fields", "id");
    produce("{'id':1,'v':2}", "{'id':1,'v':1}");

    loadWithMore("{'id':#,'v':1}");

    assertThat(sink.deadLetters().offsets()).containsExactly(0L);
  }

  @ParameterizedTest
  @ValueSource(strings = {"update", "upsert"})
  void aTriggerThatSkipsAnUpdateSeesItOnce(String mode) {
    store.execute(
        "CREATE TABLE t (id int PRIMARY KEY, v int, w int)",
        "INSERT INTO t VALUES (1, 0)",
        "CREATE TABLE seen (v int)",
        "CREATE FUNCTION skip() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN INSERT INTO seen VALUES (NEW.v); RETURN NULL; END'",
        "CREATE TRIGGER skip BEFORE UPDATE ON t FOR EACH ROW EXECUTE FUNCTION skip()");
    produce("{'id':1,'v':1}", "{'id':1,'v':2}");

    sink.set("insert.mode", mode).load();

    assertThat(store.values("SELECT v FROM seen")).containsExactly("1", "2");
    assertThat(store.values("SELECT v FROM t")).containsExactly("0");
  }

  @Test
  void aRuleThatReplacesAnUpdateSeesItOnce() {
    store.execute(
        "CREATE TABLE t (id int PRIMARY KEY, v int)",
        "INSERT INTO t VALUES (1, 0)",
        "CREATE TABLE seen (v int)",
        "CREATE RULE note AS ON UPDATE TO t DO INSTEAD INSERT INTO seen VALUES (NEW.v)");
    produce("{'id':1,'v':1}", "{'id':1,'v':2}");

    sink.load();

    assertThat(store.values("SELECT v FROM seen")).containsExactly("1", "2");
  }

  @Test
  void aChangeOfCaseReachesAChildThatTheBatchAdds() {
    store.execute(
        "CREATE EXTENSION citext",
        "CREATE TABLE t (id int PRIMARY KEY, u citext UNIQUE)",
        "INSERT INTO t VALUES (1, 'a')",
        "CREATE TABLE child (id int PRIMARY KEY, p citext REFERENCES t (u) ON UPDATE SET NULL)");
    sink.set("table.name.format", "${value.to}").set("unknown.fields", "ignore");
    produce(
        "{'to':'t','id':2,'u':'b'}", "{'to':'child','id':1,'p':'a'}", "{'to':'t','id':1,'u':'A'}");

    loadWithMore("{'to':'t','id':#,'u':'#'}");

    assertThat(store.values("SELECT count(*) FROM child WHERE p IS NULL")).containsExactly("1");
  }

  @ParameterizedTest
  @ValueSource(strings = {"(v)", "(lower(v))", "(id) INCLUDE (v)", "(w, v)"})
  void foldsAwayNoRowThatIsTooLargeForAnIndex(String index) {
    store.execute(
        "CREATE TABLE t (id int PRIMARY KEY, v text, w text)", "CREATE INDEX ON t " + index);
    produce("{'id':1,'w':'','v':'" + noise(9000) + "'}", "{'id':1,'w':'','v':'a'}");

    loadWithMore("{'id':#,'w':'','v':'a'}");

    assertThat(sink.deadLetters().offsets()).containsExactly(0L);
  }

  @Test
  void foldsAwayNoValueThatIsTooLargeBesideAStoredOne() {
    store.execute(
        "CREATE TABLE t (id int PRIMARY KEY, v text, w text)",
        "CREATE INDEX ON t (v, w)",
        "INSERT INTO t VALUES (1, '', '" + noise(1800) + "')");
    produce("{'id':1,'v':'" + noise(1500) + "'}", "{'id':1,'v':'a'}");

    sink.load();

    assertThat(sink.deadLetters().offsets()).containsExactly(0L);
  }

  @Test
  void stillFoldsLargeValuesThatNoIndexHolds() {
    store.execute("CREATE TABLE t (id int PRIMARY KEY, v text, w text UNIQUE)");

    loadWithMore("{'id':1,'w':'#','v':'" + "a".repeat(3000) + "'}");

    assertThat(store.values("SELECT ctid::text || w FROM t")).containsExactly("(0,1)159");
  }

  @Test
  void aDeleteHidesNoKeyThatFitsNoPartition() {
    store.execute(
        "CREATE TABLE t (id int PRIMARY KEY, v int) PARTITION BY RANGE (id)",
        "CREATE TABLE part PARTITION OF t FOR VALUES FROM (0) TO (9)");
    sink.set("pk.mode", "record_key")
        .set("delete.enabled", true)
        .set("key.format", "json")
        .set("key.converter", "org.apache.kafka.connect.converters.ByteArrayConverter");
    produceKeyed("{'id':9}", "{'v':1}");
    produceKeyed("{'id':9}", null);

    sink.load();

    assertThat(sink.deadLetters().offsets()).containsExactly(0L);
  }

  @ParameterizedTest
  @ValueSource(strings = {"SELECT 1", "CREATE UNIQUE INDEX ON t (p) WHERE p < 0"})
  void aPlainInsertOfAChildBeforeItsParentIsRejected(String more) {
    store.execute("CREATE TABLE t (id int PRIMARY KEY, p int REFERENCES t)", more);
    sink.set("insert.mode", "insert");
    produce("{'id':1,'p':2}", "{'id':2,'p':null}", "{'id':3,'p':2}", "{'id':4,'p':4}");

    loadWithMore("{'id':#,'p':3}");

    assertThat(sink.deadLetters().offsets()).containsExactly(0L);
    assertThat(store.rows("t")).hasSize(63);
  }

  @Test
  void aChildBeforeItsParentIsRejectedAfterManyNewKeys() {
    store.execute("CREATE TABLE t (id int PRIMARY KEY, p int REFERENCES t)");
    IntStream.range(1000, 1600).forEach(id -> produce("{'id':" + id + ",'p':null}"));
    TaskDriver task = sink.start().drain();

    produce("{'id':1,'p':2}", "{'id':2,'p':null}");
    IntStream.range(2000, 2600).forEach(id -> produce("{'id':" + id + ",'p':null}"));
    task.drain().stop();

    assertThat(sink.deadLetters().offsets()).containsExactly(600L);
  }

  @Test
  void aSequenceNumbersNewRowsAsTheyCame() {
    store.execute("CREATE TABLE t (id int PRIMARY KEY, v int, serial serial)");
    produce("{'id':999,'v':1}");

    loadWithMore("{'id':#,'v':1}");

    assertThat(store.values("SELECT id FROM t ORDER BY serial LIMIT 2"))
        .containsExactly("999", "100");
  }

  @Test
  void aStoredOrphanIsUpdatedAnyNumberOfTimes() {
    store.execute(
        "CREATE TABLE parent (id int PRIMARY KEY)",
        "CREATE TABLE t (id int PRIMARY KEY, p int, v int , w int)",
        "INSERT INTO t VALUES (1, 7, 0, 0)",
        "ALTER TABLE t ADD FOREIGN KEY (p) REFERENCES parent NOT VALID");
    produce("{'id':1,'v':1}", "{'id':1,'w':2}", "{'id':1,'p':8}", "{'id':1,'p':7,'v':3}");

    sink.load();

    assertThat(sink.deadLetters().offsets()).containsExactly(2L);
    assertThat(store.values("SELECT t::text FROM t")).containsExactly("(1,7,3,2)");
  }

  /** Text that does not compress. */
  private static String noise(int length) {
    byte[] bytes = new byte[length * 3 / 4];
    new Random(length).nextBytes(bytes);
    return Base64.getEncoder().encodeToString(bytes);
  }

  /**
   * Adds enough records, with a new number for each #, to be screened and sent as one statement.
   */
  void loadWithMore(String record) {
    IntStream.range(100, 160).forEach(id -> produce(record.replace("#", String.valueOf(id))));
    sink.load();
  }
}
