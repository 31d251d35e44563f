package io.penstock.testing.export;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.penstock.testing.driver.LongOnly;
import io.penstock.testing.servers.PostgresDatabase;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The events for each kind of table, replica identity and schema change. */
class LogChangesIT extends DrivenLogScenario {
  private static final String LARGE = "x".repeat(3000);

  @Test
  void resumesAfterAnyRecordOfATransaction() {
    store.execute(TABLE, "CREATE TABLE u (id int PRIMARY KEY)");
    log.run();
    store.execute(
        "BEGIN; INSERT INTO t VALUES (1, 'a'); UPDATE t SET id = 2; TRUNCATE t, u; COMMIT",
        "INSERT INTO u VALUES (1)");

    while (!log.runFor(1).isEmpty()) {
      assertThat(log.events).hasSizeLessThan(8);
    }

    assertThat(log.events)
        .containsExactly(
            "c {id:1,v:a}",
            "d {id:1,v:null}",
            "tombstone {id:1}",
            "c {id:2,v:a}",
            "t",
            "u t",
            "u c {id:1}");
  }

  @Test
  void carriesAsMuchOfTheOldRowAsTheReplicaIdentityHas() {
    store.execute(
        "CREATE TABLE keyless (id int, v text); ALTER TABLE keyless REPLICA IDENTITY FULL",
        "CREATE TABLE indexed (id int NOT NULL UNIQUE, v text); ALTER TABLE indexed REPLICA IDENTITY USING INDEX indexed_id_key",
        TABLE + "; ALTER TABLE t REPLICA IDENTITY FULL");
    List<String> tables = List.of("keyless", "indexed", "t");
    tables.forEach(table -> store.execute("INSERT INTO " + table + " VALUES (1, 'a')"));
    log.run();
    tables.forEach(
        table -> store.execute("UPDATE %1$s SET v = 'b'; DELETE FROM %1$s".formatted(table)));

    assertThat(log.run())
        .containsExactly(
            "keyless u {id:1,v:a} {id:1,v:b}",
            "keyless d {id:1,v:b}",
            "indexed u {id:1,v:b}",
            "indexed d {id:1,v:null}",
            "indexed tombstone {id:1}",
            "u {id:1,v:a} {id:1,v:b}",
            "d {id:1,v:b}",
            "tombstone {id:1}");
  }

  @Test
  void keysRecordsByAnIdentityIndexButNotByADeferrableKey() {
    store.execute(
        "CREATE TABLE indexed (id int NOT NULL UNIQUE, v text); ALTER TABLE indexed REPLICA IDENTITY USING INDEX indexed_id_key",
        "CREATE TABLE t (id int PRIMARY KEY DEFERRABLE); ALTER TABLE t REPLICA IDENTITY FULL",
        "INSERT INTO indexed VALUES (1, 'a'); INSERT INTO t VALUES (1), (2)");
    log.set("tables.i.match", "indexed").set("tables.i.fields.whitelist", "v");
    assertThat(log.run()).contains("indexed r {v:a}");
    assertThat(log.keys).containsExactly("{id:1}");

    store.execute("UPDATE t SET id = id + 1");
    assertThat(log.run()).containsExactly("u {id:1} {id:2}", "u {id:2} {id:3}");
  }

  @Test
  void fetchesAnUnchangedLargeValueWhenTheKeyChanges() {
    createWithLargeValues();
    log.run();
    store.execute("UPDATE t SET n = 1", "UPDATE t SET id = 2", "ALTER TABLE t DROP w");

    assertThat(shortened(log.run()))
        .containsExactly(
            "u {id:1,n:1,w:unknown,v:unknown}",
            "d {id:1,n:null,w:null,v:null}",
            "tombstone {id:1}",
            "c {id:2,n:1,w:unknown,v:large}");
  }

  /** The log then marks a partition's old key as a whole row. */
  @Test
  @LongOnly
  void fetchesItTooIfOnlyTheParentOfAPartitionHasAFullIdentity() {
    store.execute(
        "CREATE TABLE t (id int PRIMARY KEY, v text) PARTITION BY RANGE (id)",
        "CREATE TABLE part PARTITION OF t DEFAULT; ALTER TABLE t ALTER v SET STORAGE EXTERNAL",
        "ALTER TABLE t REPLICA IDENTITY FULL; INSERT INTO t VALUES (1, '" + LARGE + "')");
    log.run();
    store.execute("UPDATE t SET id = 2");

    assertThat(shortened(log.run())).endsWith("c {id:2,v:large}");
  }

  @Test
  @LongOnly
  void fetchesItTooAfterColumnsHaveBeenRenamed() {
    createWithLargeValues();
    log.run();
    store.execute(
        "UPDATE t SET id = 2", "ALTER TABLE t RENAME id TO k", "ALTER TABLE t RENAME v TO body");

    assertThat(shortened(log.run())).endsWith("c {id:2,n:0,w:large,v:large}");
  }

  @Test
  void keysTheChangesThatCameBeforeTheKeysColumnWasRenamed() {
    store.execute(TABLE, "ALTER TABLE t REPLICA IDENTITY FULL");
    log.run();
    store.execute(
        "INSERT INTO t VALUES (1)", "ALTER TABLE t RENAME id TO n", "INSERT INTO t VALUES (2)");
    log.run();

    assertThat(log.keys).containsExactly("{id:1}", "{n:2}");
  }

  @Test
  void withdrawsTheOldKeysOfATableWhoseKeysWereRewritten() {
    store.execute(TABLE, "INSERT INTO t VALUES (1, 'a')");
    log.run();
    store.execute("ALTER TABLE t ALTER id TYPE bigint");
    assertThat(log.run()).containsExactly("r {id:1,v:a}");

    store.execute("ALTER TABLE t ALTER id TYPE text USING 'k' || id");
    assertThat(log.run()).containsExactly("t", "r {id:k1,v:a}");
  }

  @Test
  @LongOnly
  void withdrawsThemTooIfAnIdentityIndexIsTheKey() {
    store.execute(
        "CREATE TABLE t (id int NOT NULL UNIQUE); ALTER TABLE t REPLICA IDENTITY USING INDEX t_id_key",
        "INSERT INTO t VALUES (1)");
    log.run();
    store.execute("ALTER TABLE t ALTER id TYPE int USING id + 1");

    assertThat(log.run()).containsExactly("t", "r {id:2}");
  }

  @Test
  @LongOnly
  void withdrawsThemTooIfTheUserChoseTheKey() {
    store.execute(TABLE, "ALTER TABLE t REPLICA IDENTITY FULL; INSERT INTO t VALUES (1, 'a')");
    log.set("key.columns", "v").run();
    store.execute("ALTER TABLE t ALTER v TYPE text USING upper(v)");

    assertThat(log.run()).containsExactly("t", "r {id:1,v:A}");
  }

  @Test
  @LongOnly
  void getsPastValuesThatCanNoLongerBeReadAsItsErrorSays() {
    store.execute(
        TABLE, "CREATE TYPE pair AS (a int, b int); CREATE TABLE u (id int PRIMARY KEY, p pair)");
    log.run();
    store.execute("INSERT INTO u VALUES (1, (1, 2))", "ALTER TYPE pair ADD ATTRIBUTE c int");
    assertThatThrownBy(log::run).hasMessageContainingAll("public.u", "for one run");

    log.set("table.whitelist", "t").run();
    assertThat(log.set("table.whitelist", "t,u").run())
        .containsExactly("u t", "u r {id:1,p:(1,2,)}");
  }

  @Test
  @LongOnly
  void getsPastAnArrayWithOtherSubscriptsAsItsErrorsSay() {
    String renumber = "UPDATE u SET a = a[:]";
    store.execute(
        TABLE,
        "CREATE TABLE u (id int PRIMARY KEY, a int[]); INSERT INTO u VALUES (1, '[0:1]={7,8}')");
    assertThatThrownBy(log.set("table.whitelist", "u")::run)
        .hasMessageContainingAll("public.u", "column \"a\"", "slice [:]", "Fix the rows");
    store.execute(renumber);
    assertThat(log.run()).containsExactly("u r {id:1,a:[7,8]}");

    store.execute("UPDATE u SET a[0] = 6");
    assertThatThrownBy(log::run)
        .hasMessageContainingAll(
            "public.u", "column \"a\"", "slice [:]", "Fix any rows", "for one run");
    store.execute(renumber);
    log.set("table.whitelist", "t").run();
    assertThat(log.set("table.whitelist", "t,u").run())
        .containsExactly("u t", "u r {id:1,a:[6,7,8]}");
  }

  @Test
  void writesWholePlainRowsAndTombstones() {
    createWithLargeValues();
    log.set("log.envelope", "none").run();
    store.execute("UPDATE t SET n = 1");
    assertThat(shortened(log.run())).containsExactly("{id:1,n:1,w:large,v:large}");

    store.execute("DELETE FROM t", "TRUNCATE t", "INSERT INTO t VALUES (2)");
    assertThatThrownBy(log::run).hasMessageContaining("log.truncates=skip");
    assertThat(log.events).endsWith("tombstone {id:1}");
    assertThat(log.set("log.truncates", "skip").run())
        .containsExactly("{id:2,n:null,w:null,v:null}");
  }

  @Test
  void givesEachChangeTheColumnsOfItsTime() {
    store.execute(TABLE);
    log.set("log.rewrites", "skip").run();
    store.execute(
        "INSERT INTO t VALUES (1, '7')",
        "ALTER TABLE t ADD p phase; INSERT INTO t VALUES (2, '8', 'new')",
        "ALTER TABLE t ALTER v TYPE int USING v::int + 1; INSERT INTO t VALUES (3, 9, 'done')",
        "ALTER TABLE t DROP p; DROP TYPE phase; ALTER TABLE t RENAME v TO w; INSERT INTO t VALUES (4, 10)",
        "DROP TABLE t");

    assertThat(log.run())
        .containsExactly(
            "c {id:1,v:7}", "c {id:2,v:8,p:new}", "c {id:3,v:9,p:done}", "c {id:4,w:10}");
  }

  @Test
  void readsATableAgainOnlyIfItGotValuesThatAreNotInTheLog() {
    store.execute(TABLE, "INSERT INTO t VALUES (1, '7')");
    log.run();
    store.execute("ALTER TABLE t ADD a int, ALTER v SET DEFAULT 'x'");
    assertThat(log.run()).isEmpty();
    store.execute("VACUUM FULL t");
    assertThat(log.run()).isEmpty();

    store.execute("ALTER TABLE t DROP a, ADD b int DEFAULT 5");
    assertThat(log.run()).containsExactly("r {id:1,v:7,b:5}");
    store.execute("ALTER TABLE t ALTER b TYPE int USING b * 2");
    assertThat(log.run()).containsExactly("r {id:1,v:7,b:10}");
    assertThat(log.run()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({"text, t", "int, t", "text, part"})
  void startsOverAfterATableWasUnloggedForAWhile(String type, String unlogged) {
    String table = "CREATE TABLE t (id int PRIMARY KEY, v " + type + ")";
    store.execute(
        unlogged.equals("t")
            ? table
            : table + " PARTITION BY RANGE (id); CREATE TABLE part PARTITION OF t DEFAULT",
        "INSERT INTO t VALUES (1, '1')",
        "CREATE PUBLICATION whole FOR ALL TABLES WITH (publish_via_partition_root)");
    log.set("table.whitelist", "t").set("log.publication", "whole").set("log.rewrites", "skip");
    log.run();
    store.execute(
        "ALTER TABLE " + unlogged + " SET UNLOGGED",
        "UPDATE t SET id = 2",
        "ALTER TABLE " + unlogged + " SET LOGGED");

    assertThat(log.run()).containsExactly("t", "r {id:2,v:1}");
    assertThat(log.run()).isEmpty();
  }

  @Test
  @LongOnly
  void startsOverTooIfANewPartitionWasFilledWhileItWasUnlogged() {
    store.execute(
        TABLE + " PARTITION BY LIST (id)",
        "CREATE PUBLICATION whole FOR ALL TABLES WITH (publish_via_partition_root)");
    log.set("table.whitelist", "t").set("log.publication", "whole").run();
    store.execute("CREATE TABLE one PARTITION OF t FOR VALUES IN (1)");
    assertThat(log.run()).isEmpty();
    store.execute(
        "CREATE UNLOGGED TABLE two PARTITION OF t FOR VALUES IN (2)",
        "INSERT INTO t VALUES (2, 'b')",
        "ALTER TABLE two SET LOGGED");

    assertThat(log.run()).containsExactly("t", "r {id:2,v:b}");
  }

  @Test
  @LongOnly
  void tellsOtherStatementsFromThatUnderAPublicationOfASchema() {
    assumePostgres15(store);
    store.execute(
        TABLE,
        "CREATE TABLE u (id int PRIMARY KEY)",
        "CREATE PUBLICATION whole FOR TABLES IN SCHEMA public");
    log.set("log.publication", "whole").run();
    store.execute(
        "TRUNCATE t", "INSERT INTO t VALUES (1, 'a')", "VACUUM FULL t", "ALTER TABLE u ADD v text");
    assertThat(log.run()).containsExactly("t", "c {id:1,v:a}");

    store.execute("ALTER TABLE t SET UNLOGGED", "DELETE FROM t", "ALTER TABLE t SET LOGGED");
    assertThat(log.run()).containsExactly("t");
  }

  @Test
  void exportsPartitionsAsTheirParentAndHeirsAsThemselves() {
    store.execute(
        TABLE + " PARTITION BY RANGE (id)",
        "CREATE TABLE low PARTITION OF t FOR VALUES FROM (0) TO (10) PARTITION BY HASH (id)",
        "CREATE TABLE leaf PARTITION OF low FOR VALUES WITH (MODULUS 1, REMAINDER 0)",
        "CREATE TABLE parent (id int PRIMARY KEY); CREATE TABLE heir (n int, PRIMARY KEY (id)) INHERITS (parent)",
        "INSERT INTO t VALUES (1, 'a'); INSERT INTO parent VALUES (1); INSERT INTO heir VALUES (2, 2)");
    log.set("table.whitelist", "t,parent");
    assertThat(log.run())
        .containsExactlyInAnyOrder("r {id:1,v:a}", "parent r {id:1}", "heir r {id:2,n:2}");

    store.execute(
        "CREATE TABLE high PARTITION OF t FOR VALUES FROM (10) TO (20)",
        "CREATE TABLE empty (v text, id int NOT NULL)",
        "ALTER TABLE t ATTACH PARTITION empty FOR VALUES FROM (20) TO (30)",
        "UPDATE t SET id = 11",
        "INSERT INTO t VALUES (21, 'b')",
        "DELETE FROM parent WHERE id = 2");
    assertThat(log.run())
        .containsExactly(
            "d {id:1,v:null}",
            "tombstone {id:1}",
            "c {id:11,v:a}",
            "c {id:21,v:b}",
            "heir d {id:2,n:null}",
            "heir tombstone {id:2}");
  }

  @ParameterizedTest
  @ValueSource(strings = {";", "; COMMIT;"})
  void exportsTheRowsOfAnAttachedPartition(String separator) {
    store.execute(TABLE + " PARTITION BY LIST (id)");
    log.set("table.whitelist", "t").run();

    store.execute(
        String.join(
            separator,
            "CREATE TABLE one (LIKE t)",
            "INSERT INTO one VALUES (1, '?')",
            "ALTER TABLE t ATTACH PARTITION one FOR VALUES IN (1)"));

    assertThat(log.run()).containsExactly("r {id:1,v:?}");
  }

  @Test
  void spellsValuesTheSameWhateverTheRoleHasSet() {
    String role = "ALTER ROLE CURRENT_USER IN DATABASE " + store.database().name() + " SET ";
    String insert = "INSERT INTO t VALUES (%s, ('26 hours', 'a', '2020-01-02', 'pg_class'))";
    store.execute(
        "CREATE TYPE mix AS (i interval, b bytea, d date, r regclass)",
        "CREATE TABLE t (id int PRIMARY KEY, v mix)",
        insert.formatted(1),
        role + "IntervalStyle = iso_8601",
        role + "bytea_output = escape",
        role + "DateStyle = German",
        role + "quote_all_identifiers = on");
    log.run();
    store.execute(insert.formatted(2));
    log.run();

    assertThat(log.events)
        .hasSize(2)
        .allSatisfy(
            event -> assertThat(event).contains("(26:00:00,", "x61", ",2020-01-02,pg_class)"));
  }

  @Test
  void takesAnyNames() {
    String table = "\"a.'b\".\"c\"\"? %s\"";
    store.execute(
        "CREATE SCHEMA \"a.'b\"",
        "CREATE TABLE " + table + " (\"k?'\" int PRIMARY KEY, n int, \"v%\" text)",
        "ALTER TABLE " + table + " ALTER \"v%\" SET STORAGE EXTERNAL",
        "INSERT INTO " + table + " VALUES (1, 0, '" + LARGE + "')",
        "CREATE PUBLICATION \"it's, \"\"ours\"\"\" FOR ALL TABLES");
    log.set("table.whitelist", "*.*").set("log.publication", "it's, \"ours\"").run();
    store.execute("UPDATE " + table + " SET \"k?'\" = 2");

    assertThat(shortened(log.run())).hasSize(3).endsWith("a._b.c____s c {k?':2,n:0,v%:large}");
  }

  @Test
  @LongOnly
  void readsADatabaseInAnotherEncoding() {
    String name = store.database().name() + "_latin";
    store.execute("CREATE DATABASE " + name + " ENCODING 'LATIN1' LOCALE 'C' TEMPLATE template0");
    PostgresDatabase usual = store.database();
    PostgresDatabase latin =
        new PostgresDatabase(usual.host(), usual.port(), name, usual.user(), usual.password());
    latin.execute("CREATE TABLE t (é text PRIMARY KEY); INSERT INTO t VALUES ('ä')");
    DrivenLog other = new DrivenLog(latin);
    other.run();
    latin.execute("INSERT INTO t VALUES ('ö')");
    other.run();

    assertThat(other.events).containsExactly("r {é:ä}", "c {é:ö}");
  }

  private void createWithLargeValues() {
    store.execute(
        "CREATE TABLE t (id int PRIMARY KEY, n int, w text, v text)",
        "ALTER TABLE t ALTER v SET STORAGE EXTERNAL, ALTER w SET STORAGE EXTERNAL",
        "INSERT INTO t VALUES (1, 0, '%1$s', '%1$s')".formatted(LARGE));
  }

  private static List<String> shortened(List<String> events) {
    return events.stream()
        .map(
            event ->
                event.replace(LARGE, "large").replace("__debezium_unavailable_value", "unknown"))
        .toList();
  }
}
