package io.penstock.testing.operate;

import static io.penstock.testing.fixture.ColumnSpec.Rule.DEFAULT_5;
import static io.penstock.testing.fixture.ColumnSpec.Rule.KEY;
import static io.penstock.testing.fixture.ColumnSpec.Rule.NOT_NEGATIVE;
import static io.penstock.testing.fixture.ColumnSpec.Rule.TWICE_ID;
import static io.penstock.testing.fixture.ColumnType.INT64;
import static io.penstock.testing.fixture.ColumnType.TEXT;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.penstock.cli.demo.cluster.Kafka;
import io.penstock.testing.driver.LongOnly;
import io.penstock.testing.fixture.ColumnType;
import io.penstock.testing.memory.CommitProtocol;
import io.penstock.testing.memory.MemoryFixture;
import java.util.List;
import java.util.Random;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What {@code penstock verify} makes of changes, on the in-memory store. */
class VerifyIT {
  @AutoClose
  private final OperatedSink sink = new OperatedSink(new MemoryFixture(CommitProtocol.SAVEPOINTS));

  @Test
  void namesMissingExtraAndDifferentRowsByKey() {
    createKeyedTable();
    sink.upserting();
    LongStream.range(0, 6).forEach(id -> sink.change(id, "{'a':1,'b':'x'}"));
    sink.change(1, "{'a':2}");
    sink.change(2, null);
    sink.load();
    assertThat(sink.run("verify").endedWith(0))
        .contains("Compared with 8 records. No row differs.");

    sink.tamper("{'id':0}", "--mode=delete");
    sink.tamper("{'id':1,'b':'y'}\n{'id':2,'a':1,'b':'x'}\n{'id':9}", "--mode=upsert");

    Run run = sink.run("verify --json");
    run.endedWith(3);
    assertThat(run.rows("differences", "kind", "row", "detail"))
        .containsExactly(
            "missing id=0 its last record is " + sink.name + "-0@0",
            "extra id=2 its last record is " + sink.name + "-0@3",
            "extra id=9 no record has this key",
            "different id=1 b is \"y\" instead of \"x\"; its last record is " + sink.name + "-1@3");
    assertThat(sink.run("verify --json --ignore-columns=b").rows("tables", "different"))
        .containsExactly("0");
  }

  @Test
  void countsTheEqualRowsOfATableWithNoKey() {
    sink.store.createTable(
        "t", INT64.named("id"), INT64.named("five", DEFAULT_5), INT64.named("twice", TWICE_ID));
    sink.send("{'id':1}", "{'id':1}", "{'id':2,'five':6}", "{'id':3}");
    sink.load();
    assertThat(sink.run("verify").endedWith(0))
        .contains("the server fills or reformats them: five, twice.");

    sink.store.emptyTable("t");
    sink.tamper("{'id':1}\n{'id':2}\n{'id':2}\n{'id':3}\n{'id':4}");

    assertThat(differences()).containsExactly("missing id=1", "extra id=4", "repeated id=2");
  }

  @Test
  void findsADifferenceAtTheEndOfATextOfAnyLength() {
    createKeyedTable();
    sink.upserting();
    List<Integer> lengths = List.of(0, 251, 252, 253, 70_000);
    lengths.forEach(length -> sink.change(length, "{'b':'" + "x".repeat(length) + "y','v':1}"));
    sink.load();
    sink.run("verify").endedWith(0);

    sink.tamper(
        lengths.stream()
            .map(length -> "{'id':%d,'b':'%sz'}".formatted(length, "x".repeat(length)))
            .collect(joining("\n")),
        "--mode=upsert");
    assertThat(differences())
        .containsExactlyInAnyOrderElementsOf(
            lengths.stream().map(length -> "different id=" + length).toList());
  }

  @Test
  void comparesDocumentsByTheirContentAndNotTheirSpelling() {
    sink.store.createTable("t", INT64.named("id", KEY), ColumnType.JSON.named("doc"));
    String sent = "{'b':[1,2.50,{'y':null,'x':'\\u00e9'}],'a':0,'a':100,'c':{}}";
    LongStream.range(0, 4).forEach(id -> sink.send("{'id':" + id + ",'doc':" + sent + "}"));
    sink.load();
    sink.tamper(
        """
        {'id':0,'doc':{'c':{},'a':1e2,'b':[1.0,2.5,{'x':'é','y':null}]}}
        {'id':1,'doc':{'c':{},'a':0,'b':[1,2.5,{'x':'é','y':null}]}}
        {'id':2,'doc':{'c':{},'a':100,'b':[2.5,1,{'x':'é','y':null}]}}
        {'id':3,'doc':{'c':{},'a':'100','b':[1,2.5,{'x':'é','y':null}]}}""",
        "--mode=upsert");

    assertThat(differences()).containsExactly("different id=1", "different id=2", "different id=3");
    assertThat(sink.run("preview").endedWith(0))
        .contains("{'a':100,'b':[1,2.5,{'x':'é','y':null}],'c':{}}".replace('\'', '"'));
  }

  @LongOnly
  @ParameterizedTest
  @ValueSource(
      strings = {
        "insert.mode=upsert",
        "insert.mode=update",
        "insert.mode=ignore",
        "partial.updates=false",
        "soft.delete.column=gone",
        "version.column=v soft.delete.column=gone",
        "version.column=v version.delete.enabled=true"
      })
  void agreesWithTheSinkOnRandomChangesAndFindsOneAlteredRow(String settings) {
    createKeyedTable();
    sink.upserting().keepingDeadLetters();
    Random random = new Random(settings.hashCode());
    sink.set(settings.split("[ =]"));
    for (int i = 0; i < 600; i++) {
      String fields =
          (random.nextBoolean() ? ",'a':" + (random.nextInt(20) - 1) : "")
              + (random.nextBoolean() ? ",'b':'x" + i + "'" : "");
      sink.change(
          random.nextInt(40),
          random.nextInt(6) == 0 ? null : "{'v':" + random.nextInt(200) + fields + "}");
      if (i == 500) {
        sink.load();
      }
    }
    sink.run("verify").endedWith(0);
    sink.load();
    sink.run("verify").endedWith(0);

    sink.tamper("{'id':7,'b':'altered'}", "--mode=upsert");
    assertThat(differences()).singleElement().asString().endsWith(" id=7");
  }

  @Test
  void doesNotJudgeWhatExpiredRecordsMayHaveWritten() {
    createKeyedTable();
    sink.upserting();
    sink.change(0, "{'a':1,'b':'x'}");
    sink.change(2, "{'a':1,'b':'x'}");
    sink.change(2, "{'a':2}");
    sink.change(4, "{'b':'x'}");
    sink.load();
    sink.expireBefore(0, 2);
    assertThat(sink.run("verify").endedWith(0))
        .contains("have expired", "records that are gone: 1.");

    sink.tamper("{'id':2,'a':3}", "--mode=upsert");
    assertThat(differences()).containsExactly("different id=2");
    assertThat(sink.run("verify --since=0s").endedWith(0)).contains("no table was compared");
  }

  @Test
  void doesNotJudgeAKeyWhoseRecordsHaveNoOrder() {
    createKeyedTable();
    sink.upserting();
    for (int id = 0; id < 2; id++) {
      sink.send(id, "" + id, "{'a':1}");
      sink.load();
      sink.send(1 - id, "" + id, "{'a':2}");
      sink.load();
    }
    assertThat(sink.run("verify").endedWith(0)).contains("several partitions");
  }

  @Test
  void missesARowThatNoOrderOfItsRecordsDeletes() {
    createKeyedTable();
    sink.upserting();
    sink.send(0, "1", "{'a':1}");
    sink.send(1, "1", "{'a':2}");
    sink.load();
    sink.store.emptyTable("t");
    assertThat(differences()).containsExactly("missing id=1");
  }

  @Test
  void doesNotCallTheRowsThatItOnlyUpdatesExtra() {
    createKeyedTable();
    sink.tamper("{'id':1,'a':1,'b':'x'}\n{'id':2,'a':1}");
    sink.upserting().set("insert.mode", "update").change(1, "{'a':2}");
    sink.load();
    assertThat(sink.run("verify").endedWith(0)).contains("another writer", "adds rows: 1.");

    sink.tamper("{'id':1,'a':3}", "--mode=upsert");
    assertThat(differences()).containsExactly("different id=1");
  }

  @Test
  void doesNotJudgeATruncatedTableThatSeveralTopicsFeed() {
    sink.store.createTable("t", INT64.named("id", KEY));
    String event =
        "{'op':'%s','before':null,'after':%s,'source':{'connector':'postgresql','table':'t'}}"
            .replace('\'', '"');
    List<String> events = List.of(event.formatted("t", "null"), event.formatted("c", "{\"id\":1}"));
    for (int i = 0; i < events.size(); i++) {
      byte[] value = events.get(i).getBytes(UTF_8);
      OperatedSink.KAFKA.createFilledTopic(sink.name + "-" + i, 1, 1, offset -> value);
      Run.of(
              List.of(
                  "load",
                  "--url=" + sink.settings.get("connection.url"),
                  "--table=t",
                  "--format=json",
                  "--set=cdc.format=debezium",
                  "--set=truncate.enabled=true",
                  "--set=offsets.name=" + sink.name,
                  "kafka://" + OperatedSink.KAFKA.bootstrapServers() + "/" + sink.name + "-" + i))
          .endedWith(0);
    }
    sink.set("topics", sink.name + "-0," + sink.name + "-1")
        .set("cdc.format", "debezium", "truncate.enabled", "true");

    Run run = sink.run("verify --json");
    assertThat(run.endedWith(0)).contains("cannot be judged").doesNotContain("No row differs");
    assertThat(run.rows("tables", "extra", "not_judged")).containsExactly("0 1");
  }

  @Test
  void findsThatAColumnIsGone() {
    sink.set("auto.create", "true", "auto.evolve", "true");
    sink.send("{'id':1,'total':5}");
    sink.load();
    sink.store.dropTable("t");
    sink.store.createTable("t", INT64.named("id"));
    sink.tamper("{'id':1}");
    assertThat(sink.run("verify").endedWith(3)).contains("Table t has no column total");
  }

  @Test
  void doesNotPassIfItsSettingsRejectEveryRecord() {
    createKeyedTable();
    sink.send("{'id':1}");
    sink.load();
    assertThat(sink.run("verify --set=value.format=csv").endedWith(3))
        .contains("no table was compared");
  }

  @Test
  void followsChangeEventsWithNoKey() {
    sink.store.createTable("t", INT64.named("id"));
    sink.set("cdc.format", "debezium");
    String event =
        "{'op':'%s','before':%s,'after':%s,'source':{'connector':'postgresql','table':'t'}}";
    sink.send(
        event.formatted("c", null, "{'id':1}"),
        event.formatted("c", null, "{'id':1}"),
        event.formatted("u", "{'id':1}", "{'id':2}"),
        event.formatted("c", null, "{'id':3}"),
        event.formatted("d", "{'id':3}", null));
    sink.load();
    sink.run("verify").endedWith(0);

    sink.tamper("{'id':3}");
    assertThat(differences()).containsExactly("extra id=3");
  }

  @Test
  void goesOnIfTheSinkStandsAtARecordThatStopsIt() {
    createKeyedTable();
    sink.upserting().set("version.column", "v");
    sink.change(1, "{'v':1}");
    sink.load();
    sink.change(1, null);
    assertThat(sink.run("verify").endedWith(0)).contains("cannot get past", "No row differs");
  }

  @Test
  void aMistakeGetsOneLineAndChangesNothing() {
    createKeyedTable();
    sink.upserting().change(1, "{'a':1}");
    sink.load();
    assertThat(sink.run("verify --set=topics=nowhere").failure())
        .contains("There is no topic nowhere.");
    assertThat(Kafka.await(OperatedSink.KAFKA.admin().listTopics().names()))
        .doesNotContain("nowhere");
    assertThat(sink.run("verify --url=postgres://u:secret@db").failure())
        .contains("must start with")
        .doesNotContain("secret");
    assertThat(sink.run("verify --set=insert.mode=merge").failure()).contains("insert.mode");
    assertThat(sink.run("verify --set=value.converter=com.acme.Converter").failure())
        .contains("com.acme.Converter is not on the class path", "--plugin-path");
    assertThat(sink.run("verify --set=key.format=connect").failure())
        .contains("--set key.converter=CLASS");
    assertThat(sink.run("verify --set=scratch.dir=no-such-folder").failure())
        .contains("no-such-folder");
    sink.set("connection.password", "${file:/run/secrets:db}");
    assertThat(sink.run("verify").failure()).contains("PENSTOCK_PASSWORD");
  }

  @Test
  void aRecordCannotSteerTheTerminal() {
    sink.set("auto.create", "true");
    sink.send("{'a\\u001b[2J':'\\u009b2J\\u202e'}");
    for (String command : List.of("preview", "preview --json")) {
      assertThat(sink.run(command).endedWith(0)).doesNotContain("\u001b", "\u009b", "\u202e");
    }
    assertThat(sink.run("verify --set=topics=a\u001b[2J").failure()).doesNotContain("\u001b");
  }

  private void createKeyedTable() {
    sink.store.createTable(
        "t",
        INT64.named("id", KEY),
        INT64.named("a", NOT_NEGATIVE),
        TEXT.named("b"),
        INT64.named("v"),
        ColumnType.BOOLEAN.named("gone"));
  }

  private List<String> differences() {
    Run run = sink.run("verify --json");
    run.endedWith(3);
    return run.rows("differences", "kind", "row");
  }
}
