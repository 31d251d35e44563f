package io.penstock.testing.security;

import static org.assertj.core.api.Assertions.assertThat;

import io.penstock.testing.contract.SinkScenario;
import io.penstock.testing.postgres.PostgresFixture;
import org.junit.jupiter.api.Test;

class StateTableRoutingIT extends SinkScenario<PostgresFixture> {
  StateTableRoutingIT() {
    super(new PostgresFixture());
  }

  @Test
  void aRecordThatNamesTheStateTableIsRejected() {
    produce("{'to':'t','n':0}", "{'to':'penstock_offsets','n':1}", "{'to':'t','n':2}");

    sink.set("table.name.format", "${value.to}")
        .set("auto.create", true)
        .set("auto.evolve", true)
        .tolerateErrors()
        .load();

    assertThat(numbers("t")).containsExactly(0L, 2L);
    assertOneDeadLetter("offset 1", "state table");
    assertThat(store.columns("penstock_offsets")).doesNotContain("to", "n");
  }
}
