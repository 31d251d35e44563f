package io.penstock.testing.duckdb;

import static io.penstock.testing.fixture.Spelling.row;
import static org.assertj.core.api.Assertions.assertThat;

import io.penstock.testing.contract.SinkScenario;
import io.penstock.testing.driver.Await;
import io.penstock.testing.driver.TaskDriver;
import org.junit.jupiter.api.Test;

/** A transaction sees the table as it was at its start, but a unique index knows all keys. */
class DuckDbRacesIT extends SinkScenario<DuckDbFixture> {
  DuckDbRacesIT() {
    super(new DuckDbFixture());
  }

  @Test
  void anUpsertReachesARowThatIsCommittedAfterItsTransactionBegan() {
    store.execute("CREATE TABLE t (id int PRIMARY KEY, a int, b int)");
    produce("{'id':1,'a':5}");
    TaskDriver task = sink.set("insert.mode", "upsert").set("commit.interval.ms", 600_000).start();
    task.deliver(1);
    Await.stays(() -> task.poll(1));
    store.execute("INSERT INTO t (id, b) VALUES (1, 7)");

    task.revoke(T0);

    assertThat(store.rows("t")).containsExactly(row(1, 5, 7));
  }
}
