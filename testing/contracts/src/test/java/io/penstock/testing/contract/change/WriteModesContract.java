package io.penstock.testing.contract.change;

import static io.penstock.testing.fixture.ColumnSpec.Rule.DEFAULT_5;
import static io.penstock.testing.fixture.ColumnSpec.Rule.KEY;
import static io.penstock.testing.fixture.ColumnSpec.Rule.NOT_NEGATIVE;
import static io.penstock.testing.fixture.ColumnSpec.Rule.NOT_NULL;
import static io.penstock.testing.fixture.ColumnSpec.Rule.TWICE_ID;
import static io.penstock.testing.fixture.ColumnType.BOOLEAN;
import static io.penstock.testing.fixture.ColumnType.INT32;
import static io.penstock.testing.fixture.ColumnType.JSON;
import static io.penstock.testing.fixture.ColumnType.TEXT;
import static io.penstock.testing.fixture.Spelling.row;
import static org.assertj.core.api.Assertions.assertThat;

import io.penstock.testing.fixture.StoreFixture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What each mode does to a row, in one batch and in many. */
public abstract class WriteModesContract extends KeyedScenario {
  protected WriteModesContract(StoreFixture store) {
    super(store);
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 100})
  void upsertTouchesOnlyTheFieldsPresent(int batch) {
    createKeyedTable();
    produce(
        "{'id':1,'a':'x','b':1}",
        "{'id':1,'b':2}",
        "{'id':2,'b':3}",
        "{'id':2,'a':'y'}",
        "{'id':2,'b':null}",
        "{'id':1}");

    loadInBatchesOf(batch);

    assertThat(store.rows("t")).containsExactlyInAnyOrder(row(1, "x", 2), row(2, "y", null));
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 100})
  void upsertCanNullTheFieldsAbsent(int batch) {
    createKeyedTable();
    produce("{'id':1,'a':'x','b':1}", "{'id':1,'b':2}");

    sink.set("partial.updates", false);
    loadInBatchesOf(batch);

    assertThat(store.rows("t")).containsExactly(row(1, null, 2));
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 100})
  void partialUpsertNeedsRequiredValuesOnlyForANewRow(int batch) {
    store.createTable("t", INT32.named("id", KEY), TEXT.named("a", NOT_NULL), INT32.named("b"));
    produce("{'id':1,'a':'x'}", "{'id':1,'b':2}", "{'id':2,'b':3}", "{'id':2,'a':'y'}");

    sink.tolerateErrors();
    loadInBatchesOf(batch);

    assertThat(store.rows("t")).containsExactlyInAnyOrder(row(1, "x", 2), row(2, "y", null));
    assertThat(sink.deadLetters().offsets()).containsExactly(2L);
  }

  @Test
  void upsertLeavesDefaultsAndComputedColumnsToTheStore() {
    store.createTable(
        "t", INT32.named("id", KEY), INT32.named("q", DEFAULT_5), INT32.named("twice", TWICE_ID));
    produce("{'id':1}", "{'id':2,'q':8,'twice':4}", "{'id':2}");

    sink.load();

    boolean computes = !store.limits().contains(StoreFixture.Limit.NO_GENERATED_COLUMNS);
    assertThat(store.rows("t"))
        .containsExactlyInAnyOrder(row(1, 5, computes ? 2 : null), row(2, 8, 4));
  }

  @Test
  void updateNeverAddsARow() {
    createKeyedTable();
    produce("{'id':1,'a':'x','b':1}");
    sink.load();
    produce("{'id':1,'b':2}", "{'id':2,'b':3}");

    sink.set("insert.mode", "update").load();

    assertThat(store.rows("t")).containsExactly(row(1, "x", 2));
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 100})
  void ignoreKeepsTheFirstRowOfAKey(int batch) {
    createKeyedTable();
    produce("{'id':1,'a':'first'}", "{'id':1,'a':'second','b':1}", "{'id':2,'a':'gone'}");
    produceTombstone(2);
    produce("{'id':2,'a':'back'}");

    sink.set("insert.mode", "ignore");
    loadInBatchesOf(batch);

    assertThat(store.rows("t"))
        .containsExactlyInAnyOrder(row(1, "first", null), row(2, "back", null));
  }

  @Test
  void deleteModeRemovesTheRowsThatRecordsName() {
    createKeyedTable();
    produce("{'id':1}", "{'id':2}");
    sink.load();
    produce("{'id':1,'a':'whatever'}", "{'id':9}");

    sink.set("insert.mode", "delete").load();

    assertThat(store.rows("t", "id")).containsExactly(row(2));
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 100})
  void tombstonesKeepTheirPlaceInTheOrder(int batch) {
    createKeyedTable();
    produce("{'id':1,'a':'a','b':1}");
    produceTombstone(1);
    produce("{'id':1,'a':'b'}", "{'id':2,'a':'c'}");
    produceTombstone(2);
    produceTombstone(9);

    loadInBatchesOf(batch);

    assertThat(store.rows("t")).containsExactly(row(1, "b", null));
  }

  @Test
  void tombstonesAloneWorkAfterARestart() {
    createKeyedTable();
    produce("{'id':1}", "{'id':2}");
    sink.load();
    produceTombstone(1);

    sink.load();

    assertThat(store.rows("t", "id")).containsExactly(row(2));
  }

  @Test
  void aTombstoneIsABadRecordUnlessDeletesAreEnabled() {
    createKeyedTable();
    produce("{'id':1}");
    produceTombstone(1);

    assertThat(sink.set("delete.enabled", false).loadUntilFailure())
        .contains("t-0@1", "delete.enabled");
    assertThat(store.rows("t", "id")).containsExactly(row(1));
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 100})
  void softDeleteMarksTheRowAndAWriteClearsTheMark(int batch) {
    store.createTable("t", INT32.named("id", KEY), TEXT.named("a"), BOOLEAN.named("gone"));
    produce("{'id':1,'a':'x'}", "{'id':2,'a':'y'}");
    produceTombstone(1);
    produceTombstone(2);
    produceTombstone(9);
    produce("{'id':2,'a':'z'}");

    sink.set("soft.delete.column", "gone");
    loadInBatchesOf(batch);

    assertThat(store.rows("t")).containsExactlyInAnyOrder(row(1, "x", true), row(2, "z", false));
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aVersionedSoftDeleteOfAnAbsentKeyLeavesAMarkerOrIsRejected(boolean needsValue) {
    store.createTable(
        "t",
        INT32.named("id", KEY),
        needsValue ? INT32.named("n", NOT_NULL) : INT32.named("n"),
        INT32.named("rev"),
        BOOLEAN.named("gone"));
    sink.set("version.column", "rev").set("soft.delete.column", "gone").tolerateErrors();
    produce("{'id':1,'n':1,'rev':5}", "{'id':2,'n':2,'rev':5}");
    sink.load();
    produce("{'id':1,'rev':5}", "{'id':2,'rev':4}", "{'id':3,'rev':5}");

    sink.set("insert.mode", "delete").load();

    if (needsValue) {
      assertThat(store.rows("t"))
          .containsExactlyInAnyOrder(row(1, 1, 5, true), row(2, 2, 5, false));
      assertOneDeadLetter("t-0@4", "no row with this key");
    } else {
      produce("{'id':3,'n':3,'rev':4}");
      sink.set("insert.mode", "upsert").load();
      assertThat(store.rows("t"))
          .containsExactlyInAnyOrder(
              row(1, 1, 5, true), row(2, 2, 5, false), row(3, null, 5, true));
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 100})
  void anOlderVersionNeverWins(int batch) {
    createKeyedTable();
    produce(
        "{'id':1,'a':'nine','b':9}",
        "{'id':1,'a':'eight','b':8}",
        "{'id':1,'a':'again','b':9}",
        "{'id':2,'a':'one','b':1}",
        "{'id':2,'a':'two','b':2}",
        "{'id':2,'a':'none'}");

    sink.set("version.column", "b").tolerateErrors();
    loadInBatchesOf(batch);

    assertThat(store.rows("t")).containsExactlyInAnyOrder(row(1, "nine", 9), row(2, "two", 2));
    assertOneDeadLetter("t-0@5", "version");
  }

  @Test
  void aBadChangeIsRejectedEvenIfALaterOneReplacesIt() {
    store.createTable("t", INT32.named("id", KEY), INT32.named("n", NOT_NEGATIVE), TEXT.named("a"));
    produce("{'id':1,'n':1,'a':'good'}", "{'id':1,'n':-1,'a':'bad'}", "{'id':1,'n':2}");

    sink.tolerateErrors().load();

    assertThat(store.rows("t")).containsExactly(row(1, 2, "good"));
    assertThat(sink.deadLetters().offsets()).containsExactly(1L);
  }

  @Test
  void aLongRunOfNewKeysMayEndInOldOnes() {
    createKeyedTable();
    IntStream.range(0, 6000).forEach(id -> produce("{'id':" + id + ",'a':'new'}"));
    produce("{'id':7,'b':7}");
    produceTombstone(5999);
    IntStream.range(5999, 8000).forEach(id -> produce("{'id':" + id + ",'b':1}"));

    loadInBatchesOf(1000);

    assertThat(store.rows("t"))
        .hasSize(8000)
        .contains(row(7, "new", 7), row(5998, "new", null), row(5999, null, 1));
  }

  @Test
  void anUpdateWithNoUnknownFieldsLeavesThoseGathered() {
    store.createTable("t", INT32.named("id", KEY), INT32.named("n"), JSON.named("unknown_fields"));
    produce("{'id':1,'n':1,'x':7}", "{'id':1,'n':2}");

    sink.set("unknown.fields", "column").load();

    assertThat(store.rows("t")).containsExactly(row(1, 2, "{\"x\":7}"));
  }
}
