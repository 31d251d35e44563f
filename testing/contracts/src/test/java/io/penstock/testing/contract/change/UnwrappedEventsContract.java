package io.penstock.testing.contract.change;

import static io.penstock.testing.fixture.Spelling.row;
import static org.assertj.core.api.Assertions.assertThat;

import io.penstock.testing.fixture.StoreFixture;
import io.penstock.testing.fixture.Wire;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Streams behind {@code ExtractNewRecordState} leave the same table as whole events. */
public abstract class UnwrappedEventsContract extends ChangeEventScenario {
  public UnwrappedEventsContract(StoreFixture store) {
    super(store);
  }

  @ParameterizedTest
  @CsvSource({
    "STRUCTS, REWRITE, debezium",
    "AVRO, REWRITE_WITH_TOMBSTONE, auto",
    "JSON_WITH_SCHEMA, TOMBSTONE, auto",
    "PLAIN_JSON, TOMBSTONE, debezium",
    "PLAIN_JSON, REWRITE, auto"
  })
  void keepsUnchangedValuesAndAppliesDeletes(Wire over, Unwrapping mode, String format) {
    use(over);
    unwrapping = mode;
    createKeyedTable();
    write("r", 1, "long", 1);
    write("c", 2, "deleted", 2);
    write("u", 1, UNAVAILABLE, 3);
    delete(2);
    write("c", 3, "after", null);

    sink.set("cdc.format", format).set("insert.mode", "upsert").set("delete.enabled", true).load();

    assertThat(store.rows("t")).containsExactlyInAnyOrder(row(1, "long", 3), row(3, "after", null));
  }
}
