package io.penstock.testing.contract.export;

import static io.penstock.testing.fixture.ColumnSpec.Rule.NOT_NULL;
import static io.penstock.testing.fixture.ColumnType.INSTANT;
import static io.penstock.testing.fixture.ColumnType.INT64;
import static io.penstock.testing.fixture.ColumnType.TEXT;
import static io.penstock.testing.fixture.ColumnType.TIMESTAMP;
import static org.assertj.core.api.Assertions.assertThat;

import io.penstock.testing.contract.EngineOnly;
import io.penstock.testing.contract.Essential;
import io.penstock.testing.contract.NeedsSql;
import io.penstock.testing.driver.DrivenSource;
import io.penstock.testing.fixture.ColumnSpec;
import io.penstock.testing.fixture.ColumnType;
import io.penstock.testing.fixture.ExportFixture;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A cursor exports what is there and then what comes, with no gap and no repeat. */
public abstract class FollowingContract extends ExportScenario<ExportFixture> {
  private static final String DELAY = "timestamp.delay.interval.ms";
  private static final int HOUR = 3_600_000;

  public FollowingContract(ExportFixture store) {
    super(store);
    source.set(DELAY, 1);
  }

  @Test
  @Essential
  void goesFromTheSnapshotToNewRowsWithNoGap() {
    createTableWithIds();
    insertIds(-5, 300);
    source.set("mode", "incrementing").set("split.ranges", 4).set("batch.max.rows", 10).maxTasks(2);
    source.crashAt(100);
    insertIds(300, 310);
    source.start();
    insertIds(310, 320);
    source.awaitExactly(325);
    insertIds(320, 330);
    source.awaitExactly(335).start().assertIdle();

    assertIds(-5, 330);
  }

  @Test
  @NeedsSql
  void followsTheTablesThatComeToMatchAPatternAndOutlivesDroppedOnes() {
    createTableWithIds();
    store.createTable("t_gone", INT64.named("id", ColumnSpec.Rule.KEY));
    insertIds(0, 2);
    source.set("mode", "incrementing").set("table.whitelist", "t*");
    source.set("table.poll.interval.ms", 3_600_000).start().awaitExactly(2);
    store.execute("DROP TABLE t_gone");
    source.assertIdle();
    insertIds(2, 3);
    source.awaitExactly(3);

    source.set("table.poll.interval.ms", 20).start();
    store.createTable("t_new", INT64.named("id", ColumnSpec.Rule.KEY));
    Transfer.insert(store, "t_new", List.of("{\"id\":3}"));
    source.awaitExactly(4);

    assertIds(0, 4);
  }

  @Test
  @EngineOnly
  void beginsAfterAGivenCounter() {
    createTableWithIds();
    insertIds(0, 20);

    source
        .set("mode", "incrementing")
        .set("cursor.start", 9)
        .set("split.ranges", 2)
        .start()
        .awaitExactly(10);

    assertIds(10, 20);
  }

  @ParameterizedTest
  @EnumSource(names = {"TIMESTAMP", "INSTANT"})
  @Essential
  void beginsAfterAGivenTime(ColumnType type) {
    createTableWithIds(type.named("at", NOT_NULL));
    insert(0, 6, id -> "{'id':%d,'at':'2024-03-01T00:00:00.00000%dZ'}".formatted(id, id));

    followTimes().set("cursor.start", "2024-03-01T09:00:00.0000029+09:00").start().awaitExactly(3);

    assertIds(3, 6);
    assertThat(source.set("cursor.start", "yesterday").validate().get("cursor.start"))
        .contains("ISO 8601");
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void resumesInsideARunOfEqualTimes(boolean keyed) {
    ColumnSpec[] columns = {
      ColumnType.UUID.named("k", NOT_NULL), TIMESTAMP.named("at", NOT_NULL), INT64.named("id")
    };
    if (keyed) {
      store.createKeyedTable("t", List.of("k"), columns);
    } else {
      store.createTable("t", columns);
    }
    insert(
        0,
        250,
        id ->
            "{'id':%d,'k':'%s','at':'2024-03-01T00:00:00.000042'}"
                .formatted(id, UUID.nameUUIDFromBytes(new byte[] {(byte) id})));

    followTimes().set("batch.max.rows", 100).crashAt(100);
    source.start().awaitExactly(250).start().assertIdle();

    assertIds(0, 250);
  }

  @Test
  @EngineOnly
  void exportsEachVersionOfARowInOrder() {
    createTableWithIds(INSTANT.named("at", NOT_NULL));
    insert(0, 3, id -> "{'id':%d,'at':'2024-03-01T00:00:00Z'}".formatted(id));
    followTimes().set("mode", "timestamp+incrementing").set("incrementing.column.name", "id");
    source.start().awaitExactly(3);

    store.emptyTable("t");
    insert(
        "{'id':1,'at':'2024-03-01T00:00:00.000001Z'}",
        "{'id':0,'at':'2024-03-01T00:00:00.000002Z'}");
    source.awaitExactly(5);

    assertThat(ids()).containsExactly(0L, 1L, 2L, 1L, 0L);
  }

  @Test
  void makesUpNoBoundsAndRefusesACursorThatMayBeNull() {
    createTableWithIds(TIMESTAMP.named("at"));
    insert(
        "{'id':-5,'at':'1965-01-01T00:00'}",
        "{'id':0,'at':'1970-01-01T00:00'}",
        "{'id':1}",
        "{'id':2,'at':'2024-03-01T00:00'}");

    assertThat(followTimes().validate().get("validate.non.null")).contains("may hold null");
    assertThat(source.runUntilFailure()).contains("may hold null");

    source.set("validate.non.null", false).start().awaitExactly(4);
    assertThat(ids()).containsExactlyInAnyOrder(-5L, 0L, 1L, 2L);
  }

  @Test
  void startsOnAnEmptyTableAndPicksUpANewColumn() {
    createTableWithIds();
    source.set("mode", "incrementing").start().assertIdle();

    insertIds(1, 2);
    source.awaitExactly(1);
    store.addColumn("t", TEXT.named("s"));
    insert("{'id':2,'s':'new'}");
    source.awaitExactly(2);

    assertThat(json()).containsExactly("{'id':1}", "{'id':2,'s':'new'}");
  }

  @Test
  @EngineOnly
  void holdsACounterBackForTheDelay() {
    createTableWithIds();
    insertIds(2, 3);
    source.set("mode", "incrementing").set(DELAY, HOUR).start().assertIdle();

    insertIds(1, 2);
    source.set(DELAY, 50).start().awaitExactly(2);

    assertThat(ids()).containsExactly(1L, 2L);
  }

  @Test
  void holdsBackTimesThatAreWithinTheDelayOrInTheFuture() {
    createTableWithIds(INSTANT.named("at", NOT_NULL));
    insert(minutesAgo(0, 120), minutesAgo(2, 10), minutesAgo(9, -600));
    followTimes().set("db.timezone", "UTC").set(DELAY, HOUR).start().awaitExactly(1).assertIdle();

    insert(minutesAgo(1, 20));
    source.set(DELAY, 50).start().awaitExactly(3).assertIdle();

    assertThat(ids()).containsExactly(0L, 1L, 2L);
  }

  private DrivenSource followTimes() {
    return source.set("mode", "timestamp").set("timestamp.column.name", "at");
  }

  private static String minutesAgo(int id, long minutes) {
    return "{'id':%d,'at':'%s'}"
        .formatted(id, Instant.ofEpochSecond(Instant.now().getEpochSecond() - 60 * minutes));
  }
}
