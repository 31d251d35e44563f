package io.penstock.testing.contract;

import static org.assertj.core.api.Assertions.assertThat;

import io.penstock.testing.fixture.StoreFixture;
import org.junit.jupiter.api.Test;

/** Messages of several rows. */
public abstract class MessagesContract extends SinkScenario<StoreFixture> {
  public MessagesContract(StoreFixture store) {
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
}
