package io.penstock.testing.contract.change;

import static io.penstock.testing.fixture.Spelling.row;
import static org.assertj.core.api.Assertions.assertThat;

import io.penstock.testing.fixture.StoreFixture;
import io.penstock.testing.fixture.Wire;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A change log holds each event as a row, in any store. */
public abstract class ChangeLogContract extends ChangeEventScenario {
  public ChangeLogContract(StoreFixture store) {
    super(store);
    sink.unset("cdc.format").set("cdc.changelog", true).set("auto.create", true);
  }

  @ParameterizedTest
  @EnumSource(names = {"AVRO", "PLAIN_JSON"})
  void addsEachEventWithItsOperationAndPosition(Wire over) {
    use(over);
    position = 70;
    write("r", 1, "long", 1);
    write("u", 1, UNAVAILABLE, 2);
    delete(1);
    send(null, "t", null, null);
    write("c", 1, "again", 3);

    sink.set("cdc.schemaless.values", "plain").load();

    assertThat(
            store.rows("t", "__offset", "__op", "__source_position", "id", "a", "b", "__unchanged"))
        .containsExactlyInAnyOrder(
            row(0, "r", 70, 1, "long", 1, null),
            row(1, "u", 71, 1, null, 2, "a"),
            row(2, "d", 72, 1, null, null, null),
            row(4, "t", 73, null, null, null, null),
            row(5, "c", 74, 1, "again", 3, null));
  }
}
