package io.penstock.testing.clickhouse;

import static io.penstock.testing.fixture.Spelling.row;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.penstock.testing.driver.Effort;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Upserts and deletes, as versioned rows of a ReplacingMergeTree. */
class ClickHouseChangesIT extends ClickHouseScenario {
  ClickHouseChangesIT() {
    sink.set("insert.mode", "upsert")
        .set("delete.enabled", true)
        .set("key.format", "json")
        .set("key.converter", "org.apache.kafka.connect.converters.ByteArrayConverter");
  }

  @ParameterizedTest
  @ValueSource(longs = {1, 2})
  void endsLikeThePlainModel(long seed) {
    assumeTrue(Effort.LONG || seed == 1);
    Random random = new Random(seed);
    Map<Integer, List<String>> model = new TreeMap<>();
    sink.set("auto.create", true).set("pk.mode", "record_key").set("partial.updates", false);
    for (int round = 0; round < 4; round++) {
      int changes = random.nextInt(20, 200);
      for (int change = 0; change < changes; change++) {
        int id = round == 0 && change == 0 ? 0 : random.nextInt(40);
        int kind = round == 0 && change == 0 ? 1 : random.nextInt(4);
        String value =
            kind == 0
                ? null
                : kind == 3 ? "{'a':" + change + "}" : "{'a':" + change + ",'b':" + round + "}";
        produceKeyed(id % 2 == 0 ? T0 : T1, "{'id':" + id + "}", value);
        model.put(id, kind == 0 ? null : row(id, change, kind == 3 ? null : round));
      }
      sink.set("block.rows", random.nextInt(10, 100)).set("pipeline.parsers", random.nextInt(1, 4));
      if (round % 2 == 1) {
        loseTheAnswerAndCrash(changes / 2);
      }
      sink.load();
      model.values().removeIf(Objects::isNull);
      assertThat(store.query("SELECT id, a, b FROM t FINAL ORDER BY id"))
          .containsExactlyElementsOf(model.values());
    }
    assertThat(store.values("SHOW CREATE TABLE t").get(0))
        .contains("ReplacingMergeTree(_version, _deleted)", "`id` Int64");
  }

  @ParameterizedTest
  @ValueSource(strings = {"exactly_once", "at_least_once"})
  void aRedeliveredDeleteDoesNotOutrankALaterRow(String guarantee) {
    createReplacing("id UInt32, v String, ver UInt64, gone UInt8", "ver, gone");
    put(1, "'v':'a'");
    produceKeyed("{'id':1}", null);
    put(1, "'v':'b'");
    sink.set("delivery.guarantee", guarantee).load();

    long firstVersion = Long.parseLong(store.values("SELECT ver FROM t FINAL").get(0));
    sink.alterOffset(T0, 1);
    sink.load();

    assertThat(store.values("SELECT v FROM t FINAL")).containsExactly("b");
    assertThat(count("t FINAL WHERE ver > " + firstVersion)).isEqualTo(1);
  }

  @Test
  void onlyAHigherVersionReplacesARow() {
    sink.set("auto.create", true)
        .set("pk.mode", "record_key")
        .set("version.column", "rev")
        .tolerateErrors();
    put(1, "'rev':9,'v':'nine'");
    put(1, "'rev':8,'v':'older'");
    put(1, "'rev':9,'v':'equal'");
    put(2, "'rev':-1,'v':'negative'");
    put(2, "'rev':0,'v':'zero'");
    produceKeyed("{'id':2}", null);

    sink.load();

    assertThat(store.query("SELECT id, v FROM t FINAL ORDER BY id"))
        .containsExactly(row(1, "nine"), row(2, "zero"));
    assertOneDeadLetter("no version");
  }

  @Test
  void letsTheEngineCompareTheUsersOwnVersionColumn() {
    createReplacing("id UInt32, rev DateTime", "rev");
    put(1, "'rev':'2024-03-02T00:00:00Z'");
    put(1, "'rev':'2024-03-01T00:00:00Z'");

    sink.set("delete.enabled", false).set("version.column", "rev").load();

    assertThat(store.values("SELECT toDate(rev, 'UTC') FROM t FINAL"))
        .containsExactly("2024-03-02");
  }

  @Test
  void mirrorsChangeEventsThroughANewColumnAndRejectsAValueLeftOut() {
    sink.set("cdc.format", "debezium")
        .set("cdc.schemaless.values", "plain")
        .set("auto.create", true)
        .set("auto.evolve", true)
        .tolerateErrors();
    sink.set("column.lsn.source", "envelope.source.lsn").set("version.column", "lsn");
    event(1, "r", 1, "'v':'read'");
    event(2, "c", 2, "'v':'a'");
    sink.load();
    event(2, "d", 3, null);
    event(2, "c", 4, "'v':'b','added':7");
    event(2, "d", 3, null);
    event(3, "c", 5, "'v':'gone'");
    event(3, "d", 5, null);
    produceKeyed("{'id':3}", null);
    event(1, "u", 6, "'v':'__debezium_unavailable_value'");

    sink.load();

    assertThat(store.query("SELECT id, v, added FROM t FINAL ORDER BY id"))
        .containsExactly(row(1, "read", null), row(2, "b", 7));
    assertOneDeadLetter("REPLICA IDENTITY FULL");
  }

  @Test
  void neverResetsAColumnThatARecordLeavesOutUnlessAsked() {
    createReplacing(
        "id Int32, v Nullable(String), q Int32 DEFAULT 5, dbl Int32 MATERIALIZED q * 2, at DateTime DEFAULT now(), ver UInt64, gone UInt8 DEFAULT 0",
        "ver, gone");
    put(2, "'v':'b','q':8,'dbl':16");
    put(2, "'q':9");
    put(2, "'v':'a'");

    assertThat(sink.loadUntilFailure()).contains("t-0@1", "\"v\"", "partial.updates=false");
    sink.alterOffset(T0, 2);
    assertThat(sink.loadUntilFailure()).contains("t-0@2", "\"q\"", "partial.updates=false");
    assertThat(store.query("SELECT id, v, q, dbl FROM t FINAL"))
        .containsExactly(row(2, "b", 8, 16));

    sink.set("partial.updates", false).load();
    assertThat(store.query("SELECT id, v, q, dbl FROM t FINAL"))
        .containsExactly(row(2, "a", 5, 10));
  }

  @Test
  void deletesTheRowsThatRecordsName() {
    createReplacing("id UUID, v Enum8('a' = 1), ver UInt64, gone UInt8", "ver, gone");
    store.execute("INSERT INTO t VALUES ('00000000-0000-4000-8000-00000000000a', 'a', 0, 0)");
    produce("{'id':'00000000-0000-4000-8000-00000000000A'}");

    sink.set("insert.mode", "delete").load();

    assertThat(count("t FINAL")).isZero();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "MergeTree ORDER BY id",
        "ReplacingMergeTree(ver) ORDER BY id",
        "ReplacingMergeTree(ver, gone) ORDER BY (id, v)",
        "ReplacingMergeTree(small, gone) ORDER BY id"
      })
  void refusesATableThatWouldNotReplaceAndDeleteByTheKey(String engine) {
    store.execute(
        "CREATE TABLE t (id Int32, v String, ver UInt64 DEFAULT 0, small UInt32 DEFAULT 0, gone UInt8 DEFAULT 0) ENGINE = "
            + engine
            + ClickHouseFixture.WINDOW);
    put(1, "'v':'a'");

    assertThat(sink.set("pk.mode", "record_key").loadUntilFailure())
        .contains("ReplacingMergeTree(_version, _deleted) ORDER BY (`id`)");
    assertThat(count("t")).isZero();
  }

  @Test
  void refusesWhatNeedsTheStoredRow() {
    for (String setting :
        List.of(
            "insert.mode=update",
            "insert.mode=ignore",
            "insert.mode=insert",
            "partial.updates=true",
            "soft.delete.column=gone",
            "truncate.enabled=true")) {
      String key = setting.substring(0, setting.indexOf('='));
      Map<String, String> errors = sink.set(key, setting.substring(key.length() + 1)).validate();
      sink.unset(key).set("insert.mode", "upsert");

      assertThat(errors.get(key)).as(setting).contains("whole rows");
    }
  }

  @Test
  void refusesRulesThatWouldJudgeADeleteUntilTheySpareIt() {
    createReplacing(
        "id Int32, at DateTime, q Int32, ver UInt64, gone UInt8, CONSTRAINT positive CHECK q > 0",
        "ver, gone");
    store.execute(
        "ALTER TABLE t MODIFY TTL at + INTERVAL 1 DAY SETTINGS materialize_ttl_after_modify = 0");
    put(1, "'at':'2100-01-01T00:00:00Z','q':1");
    put(2, "'at':'2100-01-01T00:00:00Z','q':1");
    produceKeyed("{'id':1}", null);

    assertThat(sink.loadUntilFailure()).contains("column \"q\"", "CHECK `gone` OR");
    store.execute(
        "ALTER TABLE t DROP CONSTRAINT positive",
        "ALTER TABLE t ADD CONSTRAINT positive CHECK gone OR (q > 0)");
    assertThat(sink.loadUntilFailure()).contains("column \"at\"", "WHERE `gone` = 0");
    store.execute(
        "ALTER TABLE t MODIFY TTL at + INTERVAL 1 DAY WHERE gone = 0 SETTINGS materialize_ttl_after_modify = 0");
    sink.load();

    assertThat(store.values("SELECT id FROM t FINAL")).containsExactly("2");
  }

  @Test
  void leavesTheVersionOfARowWithNoKeyToTheServer() {
    store.execute(
        "CREATE TABLE t (id Int32, ver UInt64) ENGINE = ReplacingMergeTree(ver) ORDER BY id + 1"
            + ClickHouseFixture.WINDOW);
    produce("{'before':null,'after':{'id':7},'source':{'lsn':1},'op':'c'}");

    sink.set("cdc.format", "debezium").set("delete.enabled", false).load();

    assertThat(store.query("SELECT id, ver FROM t")).containsExactly(row(7, 0));
  }

  private void createReplacing(String columns, String arguments) {
    store.execute(
        "CREATE TABLE t (%s) ENGINE = ReplacingMergeTree(%s) ORDER BY id%s"
            .formatted(columns, arguments, ClickHouseFixture.WINDOW),
        "SYSTEM STOP MERGES t");
  }

  private void put(int id, String fields) {
    produceKeyed("{'id':" + id + "}", "{'id':" + id + "," + fields + "}");
  }

  private void event(int id, String op, int lsn, String fields) {
    String image =
        fields == null
            ? "'before':{'id':" + id + "},'after':null"
            : "'before':null,'after':{'id':" + id + "," + fields + "}";
    produceKeyed(
        "{'id':" + id + "}", "{%s,'source':{'lsn':%d},'op':'%s'}".formatted(image, lsn, op));
  }
}
