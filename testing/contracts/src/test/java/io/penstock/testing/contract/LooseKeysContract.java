package io.penstock.testing.contract;

import static io.penstock.testing.driver.DrivenSink.allAtOnce;
import static io.penstock.testing.fixture.ColumnType.INT32;
import static io.penstock.testing.fixture.Spelling.row;
import static org.assertj.core.api.Assertions.assertThat;

import io.penstock.testing.contract.change.KeyedScenario;
import io.penstock.testing.driver.TaskDriver;
import io.penstock.testing.fixture.ExportFixture;
import io.penstock.testing.fixture.StoreFixture;
import io.penstock.testing.fixture.StoreFixture.Capability;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Keys that hold nulls, or that no unique index guards. */
public abstract class LooseKeysContract extends KeyedScenario {
  private final ExportFixture sql;

  public LooseKeysContract(ExportFixture store) {
    super(store);
    sql = store;
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 1000})
  void aNullFindsItsRowOnlyIfTheIndexTakesNullsForEqual(int batch) {
    boolean equal = store.has(Capability.EQUAL_NULLS);
    sql.execute(
        "CREATE TABLE t (sku int, region int, n int, UNIQUE %s (sku, region))"
            .formatted(equal ? "NULLS NOT DISTINCT" : ""));
    produceKeyed("{'sku':1,'region':null}", "{'n':1}");
    produceKeyed("{'sku':1,'region':7}", "{'n':2}");
    produceKeyed("{'sku':2,'region':null}", "{'n':3}");
    produceKeyed("{'sku':1}", "{'n':4}");
    produceKeyed("{'sku':2,'region':null}", null);

    sink.set("pk.mode", "record_key").set("pk.fields", "sku,region").tolerateErrors();
    loadInBatchesOf(batch);

    assertThat(store.rows("t"))
        .containsExactlyInAnyOrderElementsOf(
            equal ? List.of(row(1, null, 4), row(1, 7, 2)) : List.of(row(1, 7, 2)));
    assertThat(sink.deadLetters().offsets()).isEqualTo(equal ? List.of() : List.of(0L, 2L, 3L, 4L));
  }

  @Test
  void twoTasksNeverBothAddAKeyThatNoIndexGuards() {
    store.createTable("t", INT32.named("id"), INT32.named("a"), INT32.named("b"));
    for (int id = 0; id < 300; id++) {
      produce(T0, "{'id':" + id + ",'a':5}");
      produce(T1, "{'id':" + id + ",'b':7}");
    }
    sink.set("pk.mode", "record_value")
        .set("pk.fields", "id")
        .set("tasks.max", 2)
        .set("block.rows", 100)
        .set("commit.rows", 100);

    if (store.limits().contains(StoreFixture.Limit.NO_TABLE_LOCKS)) {
      assertThat(sink.loadUntilFailure()).contains("no unique index", "tasks.max=1");
      sql.execute("CREATE UNIQUE INDEX by_id ON t (id)");
    }
    allAtOnce(List.of(sink.startTask().assign(T0), sink.startTask().assign(T1)), TaskDriver::drain);

    assertThat(store.rows("t", "a", "b")).hasSize(300).containsOnly(row(5, 7));
  }

  @Test
  void stopsBeforeADeleteTakesAVersionAway() {
    createKeyedTable();
    produce("{'id':1,'b':9}");
    sink.set("version.column", "b").tolerateErrors().load();
    produceTombstone(1);
    produce("{'id':1,'b':8}");

    assertThat(sink.loadUntilFailure())
        .contains("t-0@1", "soft.delete.column", "version.delete.enabled=true");

    sink.set("soft.delete.column", "gone");
    store.addColumn("t", INT32.named("gone"));
    sink.load();
    assertThat(store.rows("t", "b", "gone")).containsExactly(row(9, 1));
  }
}
