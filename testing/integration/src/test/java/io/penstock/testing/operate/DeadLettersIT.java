package io.penstock.testing.operate;

import static io.penstock.testing.fixture.ColumnSpec.Rule.IN_BOX;
import static io.penstock.testing.fixture.ColumnSpec.Rule.KEY;
import static io.penstock.testing.fixture.ColumnType.INT64;
import static io.penstock.testing.fixture.Spelling.row;
import static org.assertj.core.api.Assertions.assertThat;

import io.penstock.testing.driver.LongOnly;
import io.penstock.testing.memory.CommitProtocol;
import io.penstock.testing.memory.MemoryFixture;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Listing and replaying dead letters, on the in-memory store. */
class DeadLettersIT {
  @AutoClose private OperatedSink sink;

  @Test
  void groupsLettersAndLoadsEachOnceWithItsOwnOffset() {
    start(CommitProtocol.SAVEPOINTS).keepingDeadLetters().set("column.at.source", "offset");
    sink.store.createTable("t", INT64.named("id"), INT64.named("at"));
    sink.send(
        "{'id':0}",
        "{'id':'one'}",
        "{'id':2,'late':1}",
        "{'id':'three'}",
        "{'id':4,'late':2}",
        "{'id':5,'late':3}");
    sink.load();
    sink.write(sink.letters().get(1));

    Run listed = sink.run("dead-letters list --json");
    listed.endedWith(3);
    assertThat(listed.rows("dead_letters", "records", "example"))
        .containsExactly("3 " + sink.name + "-0@2", "2 " + sink.name + "-0@1");

    sink.store.addColumn("t", INT64.named("late"));
    assertThat(replay()).isEqualTo("3 0 2 0");
    sink.write(sink.letters().get(1));
    assertThat(replay()).isEqualTo("0 0 2 0");

    assertThat(sink.store.rows("t", "id", "at"))
        .containsExactlyInAnyOrder(row(0, 0), row(2, 2), row(4, 4), row(5, 5));
    assertThat(sink.run("dead-letters list --json").rows("dead_letters", "records", "column"))
        .containsExactly("2 id");
  }

  @LongOnly
  @ParameterizedTest
  @EnumSource(CommitProtocol.class)
  void givesTheModelsTable(CommitProtocol protocol) {
    ReplayModel model = new ReplayModel(start(protocol), Long.getLong("seed", 1), 60);
    model.sendAndLoad(200);
    replay();
    model.sendAndLoad(200);
    model.addColumn();
    replay();
    model.check();
  }

  @Test
  void anOlderLetterThatComesLaterLoadsOnlyIfTheNewerFails() {
    startWithBoxes();
    sink.change(2, "{'box':1}");
    sink.change(2, "{'box':2}");
    sink.change(4, "{'box':1}");
    sink.change(4, "{'box':3}");
    sink.loadWithoutLetters();
    IntStream.of(1, 3, 0, 2).forEach(i -> sink.write(sink.letters().get(i)));
    sink.tamper("{'id':1}\n{'id':2}", "--table=box");

    assertThat(replay()).isEqualTo("2 1 1 0");
    assertThat(sink.store.rows("t")).containsExactlyInAnyOrder(row(2, 2), row(4, 1));
  }

  @Test
  void aLetterThatWasReplayedSupersedesAnOlderOne() {
    startWithBoxes();
    sink.change(2, "{'box':1}");
    sink.change(2, "{'box':2}");
    sink.load();
    sink.tamper("{'id':2}", "--table=box");
    assertThat(replay()).isEqualTo("1 0 1 0");
    sink.tamper("{'id':1}", "--table=box");
    assertThat(replay()).isEqualTo("0 1 0 0");

    assertThat(sink.store.rows("t")).containsExactly(row(2, 2));
    assertThat(sink.run("dead-letters list").endedWith(0)).contains("Dead letters to replay: 0.");
  }

  @Test
  void aLaterRecordOfAnotherPartitionSupersedesALetter() {
    startWithBoxes();
    sink.send(0, "2", "{'box':1}");
    sink.load();
    sink.send(1, "2", null);
    sink.load();
    sink.tamper("{'id':1}", "--table=box");

    assertThat(replay()).isEqualTo("0 1 0 0");
    assertThat(sink.store.rows("t")).isEmpty();
  }

  @Test
  void holdsALetterWhoseNewerChangesMayHaveExpired() {
    startWithBoxes();
    sink.change(2, "{'box':1}");
    sink.change(2, null);
    sink.change(4, "{'box':null}");
    sink.load();
    sink.expireBefore(0, 2);
    sink.tamper("{'id':1}", "--table=box");

    assertThat(sink.run("dead-letters replay").endedWith(3)).contains("gone from the topic");
    assertThat(sink.store.rows("t", "id")).containsExactly(row(4));
    assertThat(sink.run("dead-letters list").endedWith(3)).contains("Dead letters to replay: 1.");
  }

  @Test
  void aNewerVersionSupersedesATombstone() {
    start(CommitProtocol.SAVEPOINTS).upserting().keepingDeadLetters();
    sink.set("table.name.format", "box", "version.column", "v", "version.delete.enabled", "true");
    sink.store.createTable("box", INT64.named("id", KEY), INT64.named("v"));
    sink.store.createTable("t", INT64.named("id", KEY), INT64.named("box", IN_BOX));
    sink.change(2, "{'v':1}");
    sink.load();
    sink.tamper("{'id':1,'box':2}");
    sink.change(2, null);
    sink.change(2, "{'v':2}");
    sink.load();
    sink.store.emptyTable("t");

    assertThat(replay()).isEqualTo("0 1 0 0");
    assertThat(sink.store.rows("box")).containsExactly(row(2, 2));
  }

  @Test
  void holdsALetterIfOnlySomeOfItsRowsHaveNewerChanges() {
    startWithBoxes();
    sink.set("pk.mode", "record_value", "delete.enabled", "false");
    sink.send("[{'id':1,'box':1},{'id':2,'box':1}]", "{'id':2,'box':null}");
    sink.load();
    sink.tamper("{'id':1}", "--table=box");
    assertThat(replay()).isEqualTo("0 0 0 1");

    sink.send("{'id':1,'box':null}");
    sink.load();
    assertThat(replay()).isEqualTo("0 1 0 0");
  }

  @Test
  void holdsALetterIfANewerRecordCanNoLongerBeRead() {
    startWithBoxes();
    sink.set("unknown.fields", "ignore");
    sink.change(2, "{'box':1}");
    sink.change(2, "{'box':null,'note':'newer'}");
    sink.load();
    sink.tamper("{'id':1}", "--table=box");

    sink.set("unknown.fields", "reject");
    assertThat(replay()).isEqualTo("0 0 0 1");
    sink.set("unknown.fields", "ignore");
    assertThat(replay()).isEqualTo("0 1 0 0");
  }

  @Test
  void holdsALetterUntilNewerChangesHaveReplacedAllItsColumns() {
    startWithBoxes();
    sink.store.addColumn("t", INT64.named("a"));
    sink.change(2, "{'box':1,'a':1}");
    sink.change(2, "{'a':2}");
    sink.load();
    sink.tamper("{'id':1}", "--table=box");

    assertThat(sink.run("dead-letters replay").endedWith(3))
        .contains(sink.name + "-0@0", "only some of their rows or columns", "Send a new record");
    assertThat(sink.store.rows("t", "box", "a")).containsExactly(row(null, 2));

    sink.change(2, "{'box':1}");
    sink.load();
    assertThat(replay()).isEqualTo("0 1 0 0");
  }

  @Test
  void holdsALetterWhoseColumnsANewerVersionLacks() {
    startWithBoxes();
    sink.store.addColumn("t", INT64.named("v"));
    sink.set("version.column", "v", "delete.enabled", "false");
    sink.change(2, "{'box':1,'v':1}");
    sink.change(2, "{'v':2}");
    sink.change(4, "{'box':1,'v':10}");
    sink.change(4, "{'box':null,'v':9}");
    sink.load();
    sink.tamper("{'id':1}", "--table=box");
    assertThat(replay()).isEqualTo("1 0 0 1");

    sink.change(2, "{'box':1,'v':3}");
    sink.load();
    assertThat(replay()).isEqualTo("0 1 0 0");
    assertThat(sink.store.rows("t")).containsExactlyInAnyOrder(row(2, 1, 3), row(4, 1, 10));
  }

  @Test
  void holdsALetterWhoseNewerChangeMayHaveExpiredFromAnotherPartition() {
    startWithBoxes();
    sink.send(0, "2", "{'box':1}");
    sink.load();
    sink.send(1, "2", null);
    sink.send(1, "3", "{'box':null}");
    sink.load();
    sink.expireBefore(1, 1);
    sink.tamper("{'id':1}", "--table=box");

    assertThat(sink.run("dead-letters replay").endedWith(3)).contains("-1 that may have changed");
    assertThat(sink.store.rows("t", "id")).containsExactly(row(3));
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2})
  void loadsALetterThatIsNewerThanAllExpiredRecords(int expired) {
    startWithBoxes();
    sink.change(1, "{'box':null}");
    sink.change(3, "{'box':null}");
    sink.load();
    sink.expireBefore(1, expired);
    sink.change(2, "{'box':1}");
    sink.load();
    sink.tamper("{'id':1}", "--table=box");
    assertThat(replay()).isEqualTo("1 0 0 0");
  }

  @Test
  void holdsALetterWhoseNewerDeleteWasCompactedAwayInAnotherPartition() {
    startWithBoxes();
    sink.sendAt(hoursAgo(2), 1, "3", "{'box':null}");
    sink.sendAt(hoursAgo(1), 0, "2", "{'box':1}");
    sink.load();
    sink.send(1, "2", null);
    sink.load();
    sink.compactAway(1, 1);
    sink.load();
    sink.tamper("{'id':1}", "--table=box");

    assertThat(sink.run("dead-letters replay").endedWith(3)).contains("-1 that", "compacted away");
    assertThat(sink.store.rows("t", "id")).containsExactlyInAnyOrder(row(3), row(1001));
  }

  @Test
  void loadsAYoungLetterOfACompactedTopicUnlessAnotherPartitionHasItsKey() {
    startWithBoxes();
    sink.change(2, "{'box':1}");
    sink.change(4, "{'box':1}");
    sink.load();
    sink.send(1, "3", "{'box':null}");
    sink.send(1, "2", "{'box':null}");
    sink.load();
    // It displaces the loaded change, and is not loaded itself.
    sink.send(1, "2", "{'box':1}");
    sink.compactAway(1, 1);
    sink.tamper("{'id':1}", "--table=box");
    sink.configure(sink.name, "delete.retention.ms=86400000");

    sink.set(
            "transforms",
            "keys",
            "transforms.keys.type",
            "org.apache.kafka.connect.transforms.ExtractField$Key")
        .set(
            "transforms.keys.field",
            "id",
            "transforms.keys.predicate",
            "never",
            "predicates",
            "never")
        .set("predicates.never.type", "org.apache.kafka.connect.transforms.predicates.HasHeaderKey")
        .set("predicates.never.name", "none");
    assertThat(replay()).as("if a transform may change keys").isEqualTo("0 0 0 2");
    sink.set("transforms", "");
    assertThat(replay()).isEqualTo("1 0 0 1");
    assertThat(sink.store.rows("t"))
        .containsExactlyInAnyOrder(row(2, null), row(3, null), row(4, 1));
  }

  @Test
  void holdsALetterThatIsPastRetentionIfTimestampsOfAnotherPartitionGoBack() {
    startWithBoxes();
    // Topics keep records for seven days, but a segment stays for as long as its newest record.
    sink.sendAt(hoursAgo(200), 0, "2", "{'box':1}");
    sink.send(0, "4", "{'box':null}");
    sink.load();
    sink.sendAt(hoursAgo(190), 1, "2", null);
    sink.sendAt(hoursAgo(210), 1, "3", "{'box':null}");
    sink.send(1, "5", "{'box':null}");
    sink.load();
    sink.expireBefore(1, 1);
    sink.tamper("{'id':1}", "--table=box");

    assertThat(replay()).isEqualTo("0 0 0 1");
  }

  @Test
  void ordersALetterByItsRecordsTimestampAndNotItsOwn() {
    startWithBoxes();
    sink.configure(sink.deadLetterTopic, "message.timestamp.type=LogAppendTime");
    sink.sendAt(hoursAgo(2), 0, "2", "{'box':1}");
    sink.sendAt(hoursAgo(1), 1, "2", "{'box':null}");
    sink.load();
    sink.tamper("{'id':1}", "--table=box");

    assertThat(replay()).isEqualTo("0 1 0 0");
    assertThat(sink.store.rows("t")).containsExactly(row(2, null));
  }

  @Test
  void holdsAnInsertWhoseOnlyDeleteHasExpired() {
    startWithBoxes();
    sink.set("insert.mode", "insert");
    sink.change(2, "{'box':1}");
    sink.load();
    sink.send(1, "2", null);
    sink.send(1, "3", "{'box':null}");
    sink.load();
    sink.expireBefore(1, 1);
    sink.tamper("{'id':1}", "--table=box");

    assertThat(replay()).isEqualTo("0 0 0 1");
  }

  @Test
  void discardsLettersForGoodAndLoadsNoOlderOneOverThem() {
    startWithBoxes();
    sink.change(2, "{'box':1}");
    sink.change(2, "{'box':2}");
    sink.change(4, "{'box':1}");
    sink.change(4, "{'box':'none'}");
    sink.load();
    String discard = "dead-letters discard %1$s-0@1 %1$s-0@3".formatted(sink.name);
    sink.run("dead-letters discard").endedWith(2);
    sink.run(discard + " --all").endedWith(2);
    assertThat(sink.run(discard + " other-0@1").failure()).contains("for other-0@1, so none");
    assertThat(sink.run(discard).endedWith(0)).contains("discarded: 2. Still listed: 2.");
    sink.write(sink.letters().get(1));
    sink.tamper("{'id':1}\n{'id':2}", "--table=box");

    assertThat(sink.run("dead-letters replay").endedWith(3))
        .contains(sink.name + "-0@0", "were discarded: 1.");
    assertThat(sink.run("dead-letters discard --all").endedWith(0)).contains("discarded: 1.");
    sink.run("dead-letters list").endedWith(0);
    assertThat(replay()).isEqualTo("0 0 0 0");
    assertThat(sink.store.rows("t")).containsExactly(row(4, 1));
    sink.run("verify").endedWith(0);
  }

  @Test
  void holdsALetterIfATransformNowDropsANewerRecordOfItsKey() {
    startWithBoxes();
    sink.change(2, "{'box':1}");
    sink.change(4, "{'box':1}");
    sink.change(2, null);
    sink.load();
    sink.tamper("{'id':1}", "--table=box");
    sink.set("transforms", "drop", "transforms.drop.predicate", "gone")
        .set("transforms.drop.type", "org.apache.kafka.connect.transforms.Filter")
        .set("predicates", "gone")
        .set(
            "predicates.gone.type",
            "org.apache.kafka.connect.transforms.predicates.RecordIsTombstone");

    assertThat(replay()).isEqualTo("1 0 0 1");
    assertThat(sink.store.rows("t")).containsExactly(row(4, 1));
  }

  @Test
  void notesTheLettersOfAnotherConnector() {
    startWithBoxes();
    sink.change(2, "{'box':1}");
    sink.load();
    sink.set("name", "renamed", "offsets.name", sink.name);
    for (String command : List.of("dead-letters list", "dead-letters replay", "verify")) {
      assertThat(sink.run(command).out()).contains("connector " + sink.name + " wrote them: 1.");
    }
  }

  @Test
  void loadRefusesADeadLetterTopicInAModeThatChangesRows() {
    startWithBoxes();
    sink.change(2, "{'id':2,'box':1}");
    sink.load();
    sink.tamper("{'id':1}", "--table=box");
    List<String> load =
        List.of(
            "load",
            "--url=" + sink.settings.get("connection.url"),
            "--table=t",
            "--format=json",
            "kafka://" + OperatedSink.KAFKA.bootstrapServers() + "/" + sink.deadLetterTopic);

    assertThat(Run.of(Stream.concat(load.stream(), Stream.of("--mode=upsert")).toList()).failure())
        .contains("penstock dead-letters replay");
    assertThat(sink.store.rows("t")).isEmpty();
    Run.of(load).endedWith(0);
  }

  @Test
  void saysWhatIsMissing() {
    start(CommitProtocol.SAVEPOINTS);
    assertThat(sink.run("dead-letters list").failure())
        .contains("no errors.deadletterqueue.topic.name");
    sink.set("errors.deadletterqueue.topic.name", sink.deadLetterTopic);
    assertThat(sink.run("dead-letters replay").failure()).contains("There is no topic");
    OperatedSink.KAFKA.createFilledTopic(sink.deadLetterTopic, 1, 1, i -> new byte[1]);
    assertThat(sink.run("dead-letters replay").endedWith(3))
        .contains("context.headers.enable=true");
  }

  private OperatedSink start(CommitProtocol protocol) {
    sink = new OperatedSink(new MemoryFixture(protocol));
    return sink;
  }

  private void startWithBoxes() {
    start(CommitProtocol.SAVEPOINTS).upserting().keepingDeadLetters();
    sink.store.createTable("box", INT64.named("id", KEY));
    sink.store.createTable("t", INT64.named("id", KEY), INT64.named("box", IN_BOX));
  }

  private static long hoursAgo(int hours) {
    return Instant.now().minus(Duration.ofHours(hours)).toEpochMilli();
  }

  /** How many were loaded, superseded, failed and held. */
  private String replay() {
    return sink.run("dead-letters replay --json")
        .rows("replayed", "loaded", "superseded", "failed", "held")
        .get(0);
  }
}
