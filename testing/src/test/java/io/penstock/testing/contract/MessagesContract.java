package io.penstock.testing.contract;

import static io.penstock.testing.contract.ColumnSpec.Rule.DEFAULT_5;
import static io.penstock.testing.contract.ColumnSpec.Rule.KEY;
import static io.penstock.testing.contract.ColumnType.INT32;
import static io.penstock.testing.contract.ColumnType.TEXT;
import static io.penstock.testing.contract.Spelling.row;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

/** Messages of several rows. */
abstract class MessagesContract extends SinkScenario<StoreFixture> {
  MessagesContract(StoreFixture store) {
    super(store);
  }

  @Test
  void loadsEachMessageWholeAndOnceOrNotAtAll() {
    createNumbersTable();
    produce(
        "[{'n':0},{'n':1}]", "[{'n':7},{'n':'x'}]", "{'n':2}\n{'n':3}", "[{'n':8},{'n':9", "[]");
    sink.tolerateErrors().load();
    assertThat(sink.deadLetters().offsets()).containsExactly(1L, 3L);
    produce("[{'n':4},{'n':5}]");
    sink.groupOffsets().clear();

    sink.load();

    assertNumbers(0, 6);
  }

  @Test
  void keepsTheLastRowOfAKeyThatAMessageRepeats() {
    sink.set("insert.mode", "upsert");
    if (refusesChanges()) {
      return;
    }
    store.createTable("t", INT32.named("id", KEY), TEXT.named("a"), INT32.named("q", DEFAULT_5));
    produce(
        "[{'id':1,'a':'first'},{'id':2,'a':'only','q':2},{'id':1,'a':'last'}]",
        "[{'id':3,'a':'first','q':1},{'id':4,'a':'only'},{'id':3,'a':'last','q':3}]");

    sink.load();

    assertThat(store.rows("t", "id", "a"))
        .containsExactlyInAnyOrder(row(1, "last"), row(2, "only"), row(3, "last"), row(4, "only"));
  }
}
