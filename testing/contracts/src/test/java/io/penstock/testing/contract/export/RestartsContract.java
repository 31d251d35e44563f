package io.penstock.testing.contract.export;

import static io.penstock.testing.fixture.ColumnSpec.Rule.NOT_NULL;
import static io.penstock.testing.fixture.ColumnType.INT32;
import static io.penstock.testing.fixture.ColumnType.INT64;
import static org.assertj.core.api.Assertions.assertThat;

import io.penstock.testing.contract.EngineOnly;
import io.penstock.testing.driver.Effort;
import io.penstock.testing.fixture.ExportFixture;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Every record's offset is a place to resume from, or the export says that it is not. */
public abstract class RestartsContract extends ExportScenario<ExportFixture> {
  private static final int ROWS = 400;

  public RestartsContract(ExportFixture store) {
    super(store);
  }

  @ParameterizedTest
  @ValueSource(strings = {"key", "split column", "nothing"})
  void exportsEachRowOnceWhereverItStops(String orderedBy) {
    if (orderedBy.equals("key")) {
      createTableWithIds(INT32.named("part"));
    } else {
      store.createTable("t", INT64.named("id"), INT32.named("part"));
    }
    insert(
        0, ROWS, id -> "{'id':%d,'part':%s}".formatted(id * 7 % ROWS, id % 9 == 0 ? null : id % 4));
    source.set("split.column", orderedBy.equals("split column") ? "part" : "");

    Random random = new Random(orderedBy.length());
    int longestRun = store.isEmulated() && !Effort.LONG ? 300 : 120;
    for (int total = 1; total < ROWS; total += random.nextInt(1, longestRun)) {
      // The first plan holds, whatever the settings say later.
      source.set("split.ranges", random.nextInt(2, 6)).set("batch.max.rows", random.nextInt(5, 90));
      source.maxTasks(random.nextInt(1, 3)).crashAt(total);
    }
    source.start().awaitExactly(ROWS);

    assertIds(0, ROWS);
  }

  @Test
  @EngineOnly
  void resumesByKeyWhateverHappensToExportedRows() {
    createTableWithIds();
    insertIds(0, 20);
    source.crashAt(10);
    store.emptyTable("t");
    insertIds(5, 30);

    source.start().awaitExactly(30);

    assertIds(0, 30);
  }

  @Test
  @EngineOnly
  void refusesToResumeAChangedTableThatHasNoOrder() {
    store.createTable("t", INT64.named("id"));
    insertIds(0, 20);
    source.crashAt(10);
    store.emptyTable("t");
    insertIds(5, 25);

    assertThat(source.runUntilFailure()).contains("Cannot resume", "repeat or skip", "offsets");
    assertThat(source.records()).hasSize(10);
    assertThat(source.declaresExactlyOnce()).isFalse();
  }

  @Test
  @EngineOnly
  void refusesPositionsOfAnotherOrder() {
    createTableWithIds(INT32.named("n", NOT_NULL));
    insert(0, 20, id -> "{'id':%d,'n':%d}".formatted(id, -id));
    source.crashAt(10);

    assertThat(source.set("split.column", "n").runUntilFailure())
        .contains("ordered by id", "ordered by n, id");
  }

  @Test
  @EngineOnly
  void aFinishedSnapshotIdlesUntilItsOffsetsAreReset() {
    createTableWithIds();
    insertIds(0, 5);
    source.start().awaitExactly(5);
    insertIds(5, 6);
    source.start().assertIdle();

    source.resetOffsets();
    source.start().awaitExactly(11);

    assertThat(ids().subList(5, 11)).containsExactly(0L, 1L, 2L, 3L, 4L, 5L);
  }

  @Test
  @EngineOnly
  void bulkModeExportsEverythingAgainAndAgain() {
    createTableWithIds();
    insertIds(0, 2);

    source.set("mode", "bulk").crashAt(3);
    source.crashAt(6);

    assertThat(ids()).containsExactly(0L, 1L, 0L, 1L, 0L, 1L);
    assertThat(source.declaresExactlyOnce()).isFalse();
  }
}
